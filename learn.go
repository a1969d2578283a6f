package wordeq

import (
	"cmp"
	"context"

	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// DefaultLearningRounds leaves the objective falling by under 0.1% a round.
const DefaultLearningRounds = 15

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
func (l Learner) Encode(ctx context.Context, source vectors.Source, o Options) (*model.Model, Report, error) {
	return Encode(ctx, source, l.into(o))
}

// EncodeFile is like Encode, but writes the model to path.
func (l Learner) EncodeFile(ctx context.Context, source vectors.Source, path string, o Options) (Report, error) {
	return EncodeFile(ctx, source, path, l.into(o))
}

func (l Learner) into(o Options) Options {
	l.Rounds, l.Seed = cmp.Or(l.Rounds, DefaultLearningRounds), cmp.Or(l.Seed, 1)
	o.learner = &l
	return o
}
