// Package wordeq turns dense word embeddings into sparse ones that people can read:
//
//	carbon = 0.79 * nitrogen - 0.38 * CAPITALIZATION + 0.3 * fossil + ...
//
// [Encode] does the whole job, [BuildBasis] its first half, and [Solve] the bare lasso under it.
// [EncodeFile] is for vocabularies of any size.
// They use as many cores as GOMAXPROCS allows, print nothing, and stop with their context.
package wordeq

import (
	"cmp"
	"fmt"

	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/internal/backends"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

const (
	// DefaultAlpha is the paper's, which gives a word about 20 terms with the axes.
	DefaultAlpha = 0.35
	// DefaultTop is how many frequent words the paper builds its basis from.
	DefaultTop = 30_000
)

// Options shape a job. The zero value is the paper's method.
type Options struct {
	lasso.Params               // here, an Alpha of 0 means DefaultAlpha
	Backend      lasso.Backend // nil means the fastest of this build

	Only []string // encode just these words, which does not change the basis; nil means all

	Top         int               // the words that the basis is built from; 0 means DefaultTop
	Frequencies basis.Frequencies // what makes them the top ones; nil means the source's order, if it seems fit
	Size        int               // basis words; 0 means basis.DefaultSize, or as many as there can be
	NoGrammar   bool              // no axes, and no filter for English
	Lexicon     *basis.Lexicon    // nil means the built-in English one
	Select      basis.Selection
	BasisWords  []string     // the columns, in place of Size and Select
	Axes        []basis.Axis // added to the grammar axes, or in the place of their namesakes

	Basis      *model.Model // a basis to reuse, which takes the place of the group above
	TrustBasis bool         // skip the check that Basis came from the same embedding

	Notice   func(text string)                 // may be nil
	Progress func(stage string, share float64) // may be nil; the stages are those of Seconds
}

func (o Options) complete() (Options, error) {
	o.Alpha, o.Top = cmp.Or(o.Alpha, DefaultAlpha), cmp.Or(o.Top, DefaultTop)
	o.Params = o.WithDefaults()
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	if o.Progress == nil {
		o.Progress = func(string, float64) {}
	}
	if o.Top < 0 {
		return o, fmt.Errorf("a basis cannot be built from %d words", o.Top)
	}
	return o, o.Check()
}

// load puts atoms on the backend, which it chooses if need be.
func (o *Options) load(atoms matrix.Dense) (coder *lasso.Coder, err error) {
	if o.Backend, err = o.backend(); err != nil {
		return nil, err
	}
	return lasso.NewCoder(o.Backend, atoms)
}

// backend returns o.Backend, or else the fastest of this build.
func (o Options) backend() (lasso.Backend, error) {
	if o.Backend != nil {
		return o.Backend, nil
	}
	return backends.Request{Notice: o.Notice}.Backend()
}
