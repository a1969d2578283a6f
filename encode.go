package wordeq

import (
	"context"
	"fmt"
	"time"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// Encode gives every word of a source its equation, on o.Basis or on a basis that it builds.
func Encode(ctx context.Context, source vectors.Source, o Options) (*model.Model, Report, error) {
	o, err := o.complete()
	if err != nil {
		return nil, Report{}, err
	}
	q, seconds := &queue{source: source}, Seconds{}
	if o.Basis == nil {
		o.Basis, err = o.buildBasis(ctx, q, seconds)
		o.TrustBasis = true
	} else if err = o.Basis.Check(); err == nil && source.Width() != o.Basis.Atoms.Cols {
		err = fmt.Errorf("the vectors have %d numbers but the basis was built for %d", source.Width(), o.Basis.Atoms.Cols)
	}
	if err != nil {
		return nil, Report{}, err
	}

	start, e := time.Now(), newEncoder(o.Basis)
	t, err := o.load(e.wordAtoms)
	if err != nil {
		return nil, Report{}, err
	}
	defer func() { _ = t.coder.Close() }()

	m, appetite := o.emptyModel(), t.coder.Appetite()
	var seen kinship
	err = parallel.Ordered(ctx, appetite.InFlight,
		func() (vectors.Chunk, error) { return q.take(ctx, appetite.Rows) },
		func(ctx context.Context, chunk vectors.Chunk) (*encoded, error) {
			return e.encode(ctx, chunk, t.coder, o)
		},
		func(part *encoded) error {
			t.add(part.batch, part.clamped)
			seen.add(part.kinship)
			m.Words, m.Scale = append(m.Words, part.Words...), append(m.Scale, part.scales...)
			m.Codes.Append(part.codes)
			for _, squaredError := range part.clamped.Errors {
				m.Error = append(m.Error, float32(squaredError))
			}
			o.Progress("solve", part.Share)
			return nil
		})
	if err == nil && !o.TrustBasis {
		err = seen.verdict(o.Basis.Meta.TypicalLength)
	}
	if err != nil {
		return nil, Report{}, err
	}
	seconds.Since("solve", start)
	return m, t.finish(seconds), nil
}

// emptyModel returns the basis, with the settings of this job and none of its own words.
func (o Options) emptyModel() *model.Model {
	b, meta := o.Basis, o.Basis.Meta
	meta.Alpha, meta.Tolerance, meta.Solver = o.Alpha, o.Tolerance, o.Form.String()
	meta.NonNegative, meta.Refit = o.Penalty == lasso.NonNegative, o.Refit
	return &model.Model{Meta: meta, Labels: b.Labels, Atoms: b.Atoms, Mean: b.Mean, Codes: matrix.Sparse{Cols: len(b.Labels)}}
}
