package diff

import (
	"context"
	"io"
	"math"
	"slices"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// Two embeddings differ everywhere, and most of all in rare words. So a word is judged beside others
// of about its frequency: a band of at least fewestInBand words, which grows with their rank.
const (
	fewestInBand = 500
	// So many of a band's words have a usual cosine, and a usual shift along their strongest topic.
	usualShare = 0.85
	// If the shifts are pure noise, about 2% of the words move so many times as far as the median along a topic.
	noiseFactor = 1.35
)

// bandQuantiles returns for each word a quantile of the values in its band.
func bandQuantiles(values []float32, quantile float64) []float32 {
	result := make([]float32, 0, len(values))
	for len(values) > 0 {
		size := max(fewestInBand, len(result)/4)
		if len(values) < 2*size {
			size = len(values)
		}
		band := slices.Sorted(slices.Values(values[:size]))
		result, values = append(result, slices.Repeat([]float32{band[int(quantile*float64(size))]}, size)...), values[size:]
	}
	return result
}

// explain writes each shift in topics by a signed pursuit, and keeps the terms that stand out from
// other words' shifts. The codes are in the columns of the topics' model, and lead from A to B.
func (m *moves) explain(ctx context.Context, topics *model.Model, o Options) (kept matrix.Sparse, err error) {
	atoms := topics.Atoms.Slice(topics.Meta.Axes, topics.Atoms.Rows)
	codes, _, err := wordeq.Solve(ctx, atoms, &signals{Dense: m.shifts}, wordeq.Options{
		Params: lasso.Params{Terms: o.Terms}, Backend: o.Backend, Notice: o.Notice, Warn: func(error) {}, Progress: o.Progress,
	})
	if err != nil {
		return kept, err
	}
	along := func(row int, atom int32) float32 {
		return m.lengths[row] * float32(math.Abs(simd.Dot(m.shifts.Row(row), atoms.Row(int(atom)))))
	}
	strongest := make([]float32, codes.Rows())
	for i := range strongest {
		support, _ := codes.Row(i)
		for _, atom := range support {
			strongest[i] = max(strongest[i], along(i, atom))
		}
	}
	usual, median := bandQuantiles(strongest, usualShare), bandQuantiles(strongest, 0.5)

	kept.Cols = len(topics.Labels)
	fit := leastsq.Fit{Atoms: simd.View(atoms.Data, atoms.Cols)}
	for i := range strongest {
		bar := max(usual[i], noiseFactor*median[i], leastShift/2)
		support, weights := codes.Row(i)
		support = slices.DeleteFunc(support, func(atom int32) bool { return along(i, atom) <= bar || m.lengths[i] <= leastShift })
		if len(support) > 0 {
			fit.Begin(m.shifts.Row(i), support, nil)
			fit.DropLight(float64(bar / 2 / m.lengths[i])) // a topic that only resembles another term
			support, weights = fit.Code(support, weights)
		}
		for k, atom := range support {
			kept.Add(atom+int32(topics.Meta.Axes), m.sign*weights[k])
		}
		kept.EndRow()
	}
	return kept, nil
}

// signals gives a matrix to the solver a few rows at a time.
type signals struct {
	matrix.Dense
	done int
}

func (s *signals) Shape() (rows, cols int) { return s.Rows, s.Cols }

func (s *signals) Read(n int) (matrix.Dense, error) {
	if s.done == s.Rows {
		return matrix.Dense{}, io.EOF
	}
	first := s.done
	s.done += min(n, s.Rows-first)
	return s.Slice(first, s.done), nil
}
