package coding

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/dictionary"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/internal/topics"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
)

const (
	// With fewer words an atom, a learned dictionary would just store them.
	leastWordsAnAtom = 4
	// Learned atoms move by far more in a round than this gap could hide.
	learningTolerance = 1e-3
)

// ErrUnnamedRows is the warning that a matrix came with no words.
var ErrUnnamedRows = errors.New("the rows have no names, so they go by their numbers, with no grammar")

// Top is the most frequent words of a queue, from which a basis is built.
type Top struct {
	Words   []string
	Vectors [][]float32 // raw

	queue *stream.Queue
	warn  func(error)
	tried *Encoder // the last basis that was built, as its trial loaded it on the CPU
}

// ReadTop leaves the words that it reads in the queue.
func ReadTop(ctx context.Context, q *stream.Queue, r stream.Ranking) (*Top, error) {
	go basis.LoadEnglish() // reading a compressed file leaves a core idle
	words, rows, err := q.TopWords(ctx, r)
	if err == nil && len(words) == 0 {
		err = errors.New("there are no words to build a basis from")
	}
	return &Top{Words: words, Vectors: rows, queue: q, warn: r.Warn}, err
}

// Build returns a model with no words. Its atoms are words or, unless grouping is nil, topics of them.
func (t *Top) Build(ctx context.Context, o basis.Options, grouping *topics.Options) (m *model.Model, err error) {
	// With no forms, hubs stand for grammar, and axes in their place would bring it back.
	seekHub := grouping == nil && o.Words == nil && !o.NoGrammar
	numbered := t.queue.Facts().Numbered
	if numbered && !o.NoGrammar && o.Lexicon == nil && o.Lemmas == nil {
		t.warn(ErrUnnamedRows)
		o.NoGrammar = true
	}
	if o.Named, err = t.queue.Find(ctx, o.Names()); err != nil {
		return nil, err
	}
	// While some atom is a hub, it stands for a direction that many words share. One more principal
	// component then becomes an axis. Only the last basis's notices hold.
	notice, notices := o.Notice, []string(nil)
	o.Notice = func(text string) { notices = append(notices, text) }
	for again := true; again && err == nil; {
		notices = nil
		if m, again, err = t.build(ctx, o, grouping, seekHub); again {
			again = o.Components <= m.Meta.Components && m.Meta.Components < basis.MostComponents
			o.Components = m.Meta.Components + 1
		}
	}
	if err == nil && m.Meta.Components > 0 {
		notices = append(notices, fmt.Sprintf("axes added, for directions that many of these words share: %s; equations explain what those leave",
			strings.Join(m.Labels[m.Meta.Forms:][:m.Meta.Components], ", ")))
	}
	for _, text := range notices {
		notice(text)
	}
	return m, err
}

func (t *Top) build(ctx context.Context, o basis.Options, grouping *topics.Options, seekHub bool) (m *model.Model, hasHub bool, err error) {
	b, err := basis.Build(ctx, blankRepeats(t.Words), t.Vectors, o)
	if err != nil {
		return nil, false, err
	}
	m, b.Meta.Numbered = &b.Model, t.queue.Facts().Numbered
	if grouping != nil {
		err = topics.Replace(ctx, b, *grouping)
	}
	if o.Readable && err == nil {
		hasHub, err = t.try(ctx, m, b.Kept, seekHub)
	}
	return m, hasHub, err
}

// Learn returns a model with no words, whose atoms are learned from these. A size of 0 is the
// default. done, which may be nil, is told of each round.
func (t *Top) Learn(ctx context.Context, backend lasso.Backend, p lasso.Params, size int, training model.Training,
	done func(round int, objective float64), progress func(share float64),
) (*model.Model, error) {
	b, signals, err := basis.Bare(t.Words, t.Vectors, func(text string) { t.warn(errors.New(text)) })
	if err != nil {
		return nil, err
	}
	if size == 0 {
		size = min(basis.DefaultSize, max(signals.Rows/leastWordsAnAtom, 1))
		if size < basis.DefaultSize {
			t.warn(fmt.Errorf("there are %d atoms, not %d: %d words are too few to learn more", size, basis.DefaultSize, signals.Rows))
		}
	}
	a := dictionary.Alternation{Backend: backend, Signals: signals}
	a.Params = lasso.Params{Alpha: p.Alpha, Penalty: p.Penalty, Form: p.Form, Tolerance: max(p.Tolerance, learningTolerance)}
	progress(0)
	err = a.Learn(ctx, size, training.Rounds, training.Seed, func(round int, objective float64) {
		if done != nil {
			done(round, objective)
		}
		progress(float64(round) / float64(training.Rounds))
	})
	if err != nil {
		return nil, err
	}
	for j := range size {
		b.Add(fmt.Sprint("atom", j), a.Atoms.Row(j))
	}
	b.Meta.Select, b.Meta.Training, b.Meta.Numbered = string(model.Learned), training, t.queue.Facts().Numbered
	return &b.Model, nil
}

// blankRepeats lets only a name's first row be an atom, so that no two columns share a label.
func blankRepeats(words []string) []string {
	first := spelling.Places(words)
	for i, word := range words {
		if int(first[word]) != i {
			words[i] = ""
		}
	}
	return words
}
