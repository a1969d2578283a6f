package basis

import (
	"slices"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// Projector takes raw vectors into the space of a basis. It is safe for concurrent use.
type Projector struct {
	mean      []float32
	direction []float32 // nil if there is none
	axes      simd.Rows[float32]
	index     []int32
}

// NewProjector takes a mean and orthonormal axes.
func NewProjector(mean []float32, axes matrix.Dense) *Projector {
	return &Projector{mean: mean, axes: simd.PadRows(axes.Data, len(mean)), index: simd.Sequence(axes.Rows)}
}

// Without returns the space that also projects some orthonormal directions, given one after another,
// out of each centred vector.
func (s Projector) Without(direction []float32) *Projector {
	s.direction = direction
	return &s
}

// Centred returns the space for vectors that have no mean to take off.
func (s Projector) Centred() *Projector {
	s.mean = make([]float32, len(s.mean))
	return &s
}

// Splitter returns a function for one goroutine. It centres a raw vector and scales it to unit
// length, sets terms to its projections on the axes and remainder to the rest, and returns the
// length that it had. A zero vector stays zero.
func (s *Projector) Splitter() func(remainder, terms, raw []float32) (length float64) {
	padded := make([]float32, s.axes.Stride)
	return func(remainder, terms, raw []float32) float64 {
		switch {
		case !slices.ContainsFunc(raw, func(x float32) bool { return x != 0 }):
			clear(remainder)
			clear(terms)
			return 0
		case s.axes.Count == 0:
			return s.centre(remainder, raw)
		}
		length := s.centre(padded[:len(raw)], raw)
		s.project(padded, terms, padded)
		copy(remainder, padded)
		return length
	}
}

func (s *Projector) centre(dst, raw []float32) float64 {
	length := simd.Centre(dst, raw, s.mean)
	if s.direction == nil {
		return length
	}
	for direction := range slices.Chunk(s.direction, len(dst)) {
		linear.AddDense(dst, -float32(simd.Dot(dst, direction)), direction)
	}
	if simd.Norm(dst) <= shortestAtom { // only rounding is left
		clear(dst)
	}
	return length * simd.Normalize(dst)
}

// project splits a padded vector into its terms on the axes and the rest, which may be v itself.
func (s *Projector) project(rest, terms, v []float32) {
	simd.Dots(terms, v, s.axes, s.index)
	simd.Subtract(rest, v, s.axes, s.index, terms)
}

// projectOut takes the axes out of a padded unit vector, and scales it to unit length again.
// It returns the length that was left.
func (s *Projector) projectOut(v []float32) float64 {
	s.project(v, make([]float32, s.axes.Count), v)
	return simd.Normalize(v)
}

// toAtom is projectOut, and reports whether enough was left.
func (s *Projector) toAtom(v []float32) bool { return s.projectOut(v) > shortestAtom }

// centreExactly is simd.Centre with the length in float64, for the words that a basis is built from.
// The paper's selection breaks near ties by the last bit, so other rounding would reorder its columns.
func centreExactly(dst, raw, mean []float32) (length float64) {
	for k, x := range raw {
		dst[k] = x - mean[k]
	}
	return simd.Normalize(dst)
}
