package basis

import (
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// Space takes raw vectors into the space of a basis. It is safe for concurrent use.
type Space struct {
	mean  []float32
	axes  simd.Rows[float32]
	index []int32
}

// NewSpace takes a mean and orthonormal axes.
func NewSpace(mean []float32, axes matrix.Dense) *Space {
	return &Space{mean, simd.PadRows(axes.Data, len(mean)), simd.Sequence(axes.Rows)}
}

// Split centres raw vectors and scales them to unit length. It returns their projections on
// the axes, and the remainders for the lasso. A zero vector stays zero.
func (s *Space) Split(raw matrix.Dense) (terms, remainders matrix.Dense) {
	terms, remainders = matrix.NewDense(raw.Rows, s.axes.Count), matrix.NewDense(raw.Rows, raw.Cols)
	v := make([]float32, s.axes.Stride)
	for i := range raw.Rows {
		if slices.ContainsFunc(raw.Row(i), func(x float32) bool { return x != 0 }) {
			centre(v, raw.Row(i), s.mean)
			s.project(v, terms.Row(i), v)
			copy(remainders.Row(i), v)
		}
	}
	return terms, remainders
}

// project splits a padded vector into its terms on the axes and the rest, which may be v itself.
func (s *Space) project(rest, terms, v []float32) {
	simd.Dots(terms, v, s.axes, s.index)
	simd.Subtract(rest, v, s.axes, s.index, terms)
}

func centre(dst, raw, mean []float32) {
	for k, x := range raw {
		dst[k] = x - mean[k]
	}
	simd.Normalize(dst)
}
