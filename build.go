package wordeq

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// BuildBasis returns a model with no words, built from the most frequent of a source.
func BuildBasis(ctx context.Context, source vectors.Source, o Options) (*model.Model, Seconds, error) {
	o, err := o.complete()
	if err != nil {
		return nil, nil, err
	}
	seconds := Seconds{}
	m, err := o.buildBasis(ctx, &queue{source: source}, seconds)
	return m, seconds, err
}

// buildBasis leaves the words that it reads in the queue.
func (o Options) buildBasis(ctx context.Context, q *queue, seconds Seconds) (*model.Model, error) {
	start := time.Now()
	words, rows, err := o.topWords(ctx, q)
	if err != nil {
		return nil, err
	}
	start = seconds.Since("read", start)
	b, err := basis.Build(ctx, words, rows, basis.Options{
		Size: o.Size, NoGrammar: o.NoGrammar, Lexicon: o.Lexicon,
		Notice: o.Notice, Progress: func(share float64) { o.Progress("basis", share) },
	})
	if err != nil {
		return nil, err
	}
	seconds.Since("basis", start)
	meta := model.Meta{Version: model.Version, Axes: b.Axes, Top: len(words), Select: "paper", Lexicon: o.lexiconName(), TypicalLength: b.TypicalLength}
	return &model.Model{Meta: meta, Labels: b.Labels, Atoms: b.Atoms, Mean: b.Mean, Codes: matrix.Sparse{Cols: len(b.Labels)}}, nil
}

func (o Options) lexiconName() string {
	switch {
	case o.NoGrammar:
		return "none"
	case o.Lexicon != nil:
		return "custom"
	}
	return "english"
}

// topWords returns the most frequent words. Files nearly always start with them.
func (o Options) topWords(ctx context.Context, q *queue) (words []string, rows [][]float32, err error) {
	progress := func(share float64) { o.Progress("read", share) }
	if err := q.fill(ctx, max(o.Top, o.Top+1), progress); err != nil {
		return nil, nil, err
	}
	words, rows = q.peek()
	// A few hundred words cannot show their order, so judge by all that have been read.
	top, more := min(o.Top, len(words)), len(words) > o.Top
	switch {
	case basis.ByFrequency(words):
		return words[:top], rows[:top], nil
	case o.lexiconName() != "english":
		if more {
			o.Notice(fmt.Sprintf("the words do not seem to be in order of frequency, yet the basis comes from the first %d; sort them or raise --top", top))
		}
		return words[:top], rows[:top], nil
	}
	if err := q.fill(ctx, math.MaxInt, progress); err != nil {
		return nil, nil, err
	}
	if more {
		o.Notice(fmt.Sprintf("the words do not seem to be in order of frequency, so the top %d go by their frequency in English", top))
	}
	allWords, allRows := q.peek()
	for k, i := range basis.RankEnglish(allWords)[:top] {
		words[k], rows[k] = allWords[i], allRows[i]
	}
	return words[:top], rows[:top], nil
}
