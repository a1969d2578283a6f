package wordeq

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/dictionary"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

const (
	// DefaultLearningRounds leaves the objective falling by under 0.1% a round.
	DefaultLearningRounds = 15
	// Atoms move by far more in a round than this gap could hide.
	learningTolerance = 1e-3
	// With fewer words an atom, a dictionary would just store them.
	leastWordsAnAtom = 4
)

// Learn is [Encode] on the paper's baseline: o.Size atoms that are learned from the top words, and
// have no names. There are no axes. The words are centred and scaled as for Encode, so α and the
// errors compare directly.
func Learn(ctx context.Context, source vectors.Source, o Options) (*model.Model, Report, error) {
	return Learner{}.Encode(ctx, source, o)
}

// Learner holds the settings that only [Learn] has.
type Learner struct {
	Rounds int                                // of codes and atoms; 0 means DefaultLearningRounds
	Seed   uint64                             // chooses the first atoms; 0 means 1
	Round  func(round int, objective float64) // told of each, from 1, with a word's mean; may be nil
}

// Encode is [Learn] with these settings.
func (l Learner) Encode(ctx context.Context, source vectors.Source, o Options) (m *model.Model, report Report, err error) {
	report, err = l.run(ctx, source, o, func(words vectors.Source, o Options) (report Report, err error) {
		m, report, err = Encode(ctx, words, o)
		return report, err
	})
	return m, report, err
}

// EncodeFile is to Encode as the function [EncodeFile] is to [Encode].
func (l Learner) EncodeFile(ctx context.Context, source vectors.Source, path string, o Options) (Report, error) {
	return l.run(ctx, source, o, func(words vectors.Source, o Options) (Report, error) { return EncodeFile(ctx, words, path, o) })
}

func (l Learner) run(ctx context.Context, source vectors.Source, o Options, encode func(vectors.Source, Options) (Report, error)) (Report, error) {
	o, err := o.complete()
	switch {
	case err != nil:
		return Report{}, err
	case o.Basis != nil:
		return Report{}, errors.New("atoms are learned afresh; to use those of a model, encode with it as the basis")
	case l.Rounds < 0 || o.Size < 0:
		return Report{}, fmt.Errorf("there cannot be %d rounds or %d atoms", l.Rounds, o.Size)
	}
	q, start := &queue{source: source}, time.Now()
	defer q.close()
	words, rows, err := o.topWords(ctx, q)
	if err == nil && len(words) == 0 {
		err = errors.New("there are no words to learn from")
	}
	if err != nil {
		return Report{}, err
	}
	seconds := Seconds{}
	start = seconds.Since("read", start)
	if o.Backend, err = o.backend(); err != nil {
		return Report{}, err
	}
	if o.Basis, err = l.learn(ctx, words, rows, o); err != nil {
		return Report{}, err
	}
	seconds.Since("learn", start)
	o.Basis.Meta.Numbered, o.TrustBasis = vectors.FactsOf(source).Numbered, true
	report, err := encode(q, o)
	if err == nil {
		report.Seconds["read"], report.Seconds["learn"] = seconds["read"], seconds["learn"]
	}
	return report, err
}

func (l Learner) learn(ctx context.Context, words []string, rows [][]float32, o Options) (*model.Model, error) {
	b, signals, err := basis.Bare(words, rows, o.Notice)
	if err != nil {
		return nil, err
	}
	size := cmp.Or(o.Size, min(basis.DefaultSize, max(signals.Rows/leastWordsAnAtom, 1)))
	if o.Size == 0 && size < basis.DefaultSize {
		o.Notice(fmt.Sprintf("there are %d atoms, not %d: %d words are too few to learn more", size, basis.DefaultSize, signals.Rows))
	}
	training := model.Training{Rounds: cmp.Or(l.Rounds, DefaultLearningRounds), Seed: cmp.Or(l.Seed, 1)}
	a := dictionary.Alternation{Backend: o.Backend, Signals: signals,
		Params: lasso.Params{Alpha: o.Alpha, Penalty: o.Penalty, Form: o.Form, Tolerance: max(o.Tolerance, learningTolerance)}}
	o.Progress("learn", 0)
	err = a.Learn(ctx, size, training.Rounds, training.Seed, func(round int, objective float64) {
		if l.Round != nil {
			l.Round(round, objective)
		}
		o.Progress("learn", float64(round)/float64(training.Rounds))
	})
	if err != nil {
		return nil, err
	}
	m := &model.Model{Atoms: a.Atoms, Mean: b.Mean, Codes: matrix.Sparse{Cols: size}, Meta: model.Meta{
		Version: 1, Top: len(words), Select: model.SelectLearned, Lexicon: "none", TypicalLength: b.TypicalLength, Training: training,
	}}
	for j := range size {
		m.Labels = append(m.Labels, fmt.Sprint("atom", j))
	}
	return m, nil
}
