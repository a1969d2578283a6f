package wordeq

import (
	"context"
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
	q, seconds := &queue{source: source}, Seconds{}
	defer q.close()
	m, err := o.buildBasis(ctx, q, seconds)
	return m, seconds, err
}

// buildBasis leaves the words that it reads in the queue.
func (o Options) buildBasis(ctx context.Context, q *queue, seconds Seconds) (*model.Model, error) {
	start := time.Now()
	numbered := vectors.FactsOf(q.source).Numbered
	if numbered && o.lexiconName() == "english" {
		o.Notice("the rows have no names, so they go by their numbers, with no grammar; --words names them")
		o.NoGrammar = true
	}
	words, rows, err := o.topWords(ctx, q)
	if err != nil {
		return nil, err
	}
	recipe := basis.Options{
		Size: o.Size, NoGrammar: o.NoGrammar, Lexicon: o.Lexicon, Select: o.Select, Words: o.BasisWords, Axes: o.Axes,
		Notice: o.Notice, Progress: func(share float64) { o.Progress("basis", share) },
	}
	if recipe.Named, err = q.find(ctx, recipe.Names()); err != nil {
		return nil, err
	}
	start = seconds.Since("read", start)
	b, err := basis.Build(ctx, blankRepeats(words), rows, recipe)
	if err != nil {
		return nil, err
	}
	seconds.Since("basis", start)
	meta := model.Meta{
		Version: 1, Axes: b.Axes, Top: len(words), Select: basis.Selections[o.Select],
		Lexicon: o.lexiconName(), TypicalLength: b.TypicalLength, Numbered: numbered,
	}
	if o.BasisWords != nil {
		meta.Select = "list"
	}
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

// blankRepeats lets only a name's first row be an atom, so that no two columns share a label.
func blankRepeats(words []string) []string {
	seen := make(map[string]bool, len(words))
	for i, word := range words {
		if seen[word] {
			words[i] = ""
		}
		seen[word] = true
	}
	return words
}
