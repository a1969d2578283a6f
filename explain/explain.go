// Package explain writes any vectors, such as directions, neurons or sentences, as sums of named
// atoms. For a model of any method it also works on the raw vectors: [Compare] splits their cosine
// by term, [Similar] ranks by it, and [Edit] scales their terms and leaves the rest.
package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// DefaultTerms is a budget that fits on a line.
const DefaultTerms = 8

var (
	// ErrTransposed is the error for a matrix whose columns, and not its rows, are as wide as the atoms.
	ErrTransposed = coding.ErrTransposed
	// ErrOtherVectors is the error for raw vectors that the model was not made from.
	ErrOtherVectors = coding.ErrOtherVectors
)

// Options shape an explanation. With the zero value, a row's result depends on its direction alone.
type Options struct {
	Terms int // the most that a row gets; 0 means DefaultTerms
	// Alpha, if positive, takes the place of the budget: the code is a lasso's, with all its terms.
	// That suits codes that serve as features.
	Alpha    float64
	AllTerms bool // keep those too that only cancel another, or do no better than chance

	// Terms are signed on a decoder's output table, and nonnegative on any other atoms, unless one of these says otherwise.
	Signed, NonNegative bool

	Centre     bool // take the rows' own mean off each. They then wait in a temporary file
	KeepOffset bool // without Centre, accept rows that would else get ErrOffset

	Only    []string      // explain just these rows, which does not change their mean; nil means all
	Backend lasso.Backend // as in [wordeq.Options]

	Notice   func(text string)                 // may be nil
	Progress func(stage string, share float64) // may be nil
}

// Vectors returns a model of the rows. atoms is from [ReadAtoms], or is any model but a forest.
func Vectors(ctx context.Context, rows vectors.Source, atoms *model.Model, o Options) (*model.Model, wordeq.Report, error) {
	queue := stream.New(rows)
	defer queue.Close()
	job, err := o.job(ctx, queue, atoms)
	if err != nil {
		return nil, wordeq.Report{}, err
	}
	return wordeq.Encode(ctx, queue, job)
}

// Each is like Vectors, but keeps nothing: it gives emit a model of each few rows, in order.
// A [model.Writer] can save them as one.
func Each(ctx context.Context, rows vectors.Source, atoms *model.Model, o Options, emit func(*model.Model) error) (wordeq.Report, error) {
	queue := stream.New(rows)
	defer queue.Close()
	job, err := o.job(ctx, queue, atoms)
	if err != nil {
		return wordeq.Report{}, err
	}
	return wordeq.EncodeEach(ctx, queue, job, emit)
}

// job returns the encoding that explains the rows. It may read them, but leaves them in the queue.
func (o Options) job(ctx context.Context, rows *stream.Queue, atoms *model.Model) (job wordeq.Options, err error) {
	o.Notice = observe.Optional(o.Notice)
	switch {
	case o.Alpha != 0 && o.Terms != 0:
		return job, errors.New("a code has either a budget of terms or an α, not both")
	case o.Signed && o.NonNegative:
		return job, errors.New("terms cannot be both signed and nonnegative")
	}
	o.Signed = o.Signed || atoms.Lengths != nil && !o.NonNegative
	b, err := basisOf(atoms, o.Signed)
	if err == nil {
		_, err = coding.SpaceFor(b, rows.Facts().Rows, rows.Width())
	}
	if err != nil {
		return job, err
	}
	p := lasso.Params{Alpha: o.Alpha, Penalty: lasso.NonNegative}
	if o.Alpha == 0 {
		p.Terms = cmp.Or(o.Terms, DefaultTerms)
	}
	if o.Signed {
		p.Penalty = lasso.L1
	}
	b.Meta.AllTerms, b.Meta.StandOut = o.AllTerms, true
	if b.Meta.Huge > 0 {
		o.Notice(fmt.Sprintf("directions taken out of the atoms and the rows, being far wider than any other: %d", b.Meta.Huge))
	}
	if o.Centre {
		b.Mean, err = o.mean(ctx, rows)
	} else if !o.KeepOffset {
		err = checkOffset(ctx, rows, b)
	}
	return wordeq.Options{Basis: b, Params: p, Only: o.Only, Backend: o.Backend, Notice: o.Notice, Progress: o.Progress}, err
}
