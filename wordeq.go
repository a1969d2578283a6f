// Package wordeq turns dense word embeddings into sparse ones that people can read:
//
//	running = 0.78 * run + 0.45 * PARTICIPLE + 0.24 * jogging
//
// [Encode] does the whole job, [BuildBasis] its first half, and [Solve] the bare lasso under it.
// [EncodeFile] is for vocabularies of any size.
// They use as many cores as GOMAXPROCS allows, print nothing, and stop with their context.
package wordeq

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
)

const (
	// DefaultAlpha is the paper's, which gives a word about 7 terms apart from the axes.
	DefaultAlpha = coding.DefaultAlpha
	// DefaultTop is how many frequent words a basis is built from.
	DefaultTop = 30_000
)

// Errors and warnings that another setting can mend.
var (
	ErrForeignBasis  = coding.ErrForeignBasis  // see Options.TrustBasis
	ErrNoAlpha       = coding.ErrNoAlpha       // see Options.Terms
	ErrNoneListed    = stream.ErrNoneListed    // see Options.Only
	ErrNoFrequencies = stream.ErrNoFrequencies // see Options.Frequencies
	ErrNoOrder       = stream.ErrNoOrder       // a warning; see Options.Frequencies
	ErrUnnamedRows   = coding.ErrUnnamedRows   // a warning; see vectors.Options.Words
	ErrUnconverged   = coding.ErrUnconverged   // a warning; see Alpha and Tolerance
)

// EmptyCodesError is the warning that most codes are empty. Its field Better is an α that suits them.
type EmptyCodesError = coding.EmptyCodesError

// Options shape a job. The zero value is the readable method.
type Options struct {
	// An Alpha of 0 means DefaultAlpha, or a smaller one if that would leave many words of a readable
	// basis with no term. The readable method is nonnegative and refitted whatever these say.
	lasso.Params
	Signed  bool // allow the readable method negative terms
	NoRefit bool // keep its lasso's codes as they are

	Backend lasso.Backend // nil means a GPU, if this build has one and the job is large enough to gain
	Only    []string      // encode just these words, which does not change the basis; nil means all

	Paper       bool              // the paper's method, which a Select implies
	Topics      bool              // topics as the atoms, each named by three words, and otherwise the readable method
	Seed        uint64            // chooses the first topics; 0 means 1
	Top         int               // the words that the basis is built from; 0 means DefaultTop
	Frequencies basis.Frequencies // what makes them the top ones; nil means the source's order, if it seems fit
	Size        int               // basis words or topics; 0 means every lemma, up to 1,024 topics, or the paper's basis.DefaultSize
	NoGrammar   bool              // no forms or axes of grammar, and no lexicon
	Lexicon     *basis.Lexicon    // nil means the built-in English one
	Lemmas      []basis.Lemma     // nil means those of the English lexicon or, in other languages, those that the vectors show
	Select      basis.Selection
	BasisWords  []string     // the columns, in place of Size and Select
	Axes        []basis.Axis // signed projections, added to the grammar or in the place of their namesakes

	Basis      *model.Model // a basis to reuse, which takes the place of the group above
	TrustBasis bool         // accept vectors of another embedding than Basis, with a notice if they look unrelated

	Notice   func(text string)                 // may be nil
	Warn     func(error)                       // takes the notices that have a type; nil means Notice
	Progress func(stage string, share float64) // may be nil; the stages are those of Seconds

	learner *Learner // nil unless the atoms are to be learned
}

// SolvedAs returns the options with which a model's words were solved.
func SolvedAs(m *model.Model) Options {
	p := lasso.Params{Alpha: m.Meta.Alpha, Tolerance: m.Meta.Tolerance, Refit: m.Meta.Refit, Terms: m.Meta.Terms}
	if m.Meta.NonNegative {
		p.Penalty = lasso.NonNegative
	}
	return Options{Basis: m, Params: p, Signed: !m.Meta.NonNegative, NoRefit: !m.Meta.Refit}
}

// kind returns that of the model that the options make.
func (o Options) kind() model.Kind {
	switch {
	case o.Basis != nil:
		return o.Basis.Kind()
	case o.Topics:
		return model.Topics
	case o.Paper || o.Select != "":
		return model.Paper
	}
	return model.Readable
}

func (o Options) complete() (Options, error) {
	o.Top, o.Notice = cmp.Or(o.Top, DefaultTop), observe.Optional(o.Notice)
	if notice := o.Notice; o.Warn == nil {
		o.Warn = func(warning error) { notice(warning.Error()) }
	}
	switch {
	case o.Top < 0 || o.Size < 0:
		return o, fmt.Errorf("a basis of size %d cannot be built from %d words", o.Size, o.Top)
	case o.Topics && (o.Paper || o.Select != ""):
		return o, errors.New("topics and the paper's method exclude each other")
	case o.learner != nil && o.Basis != nil:
		return o, errors.New("atoms are learned afresh; to use those of a model, encode with it as the basis")
	case o.learner != nil && o.learner.Rounds < 0:
		return o, fmt.Errorf("there cannot be %d rounds", o.learner.Rounds)
	}
	return o, o.params().Check()
}

func (o Options) problem() coding.Problem {
	return coding.Problem{Params: o.Params, Signed: o.Signed, NoRefit: o.NoRefit}
}

func (o Options) params() lasso.Params { return o.problem().On(o.Basis) }

func (o Options) stage(name string) func(share float64) { return observe.Stage(o.Progress, name) }
