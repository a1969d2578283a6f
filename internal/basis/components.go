package basis

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// MostComponents is how many principal components a readable basis may have as axes. It has at most one for so many dimensions.
	MostComponents, dimensionsPerComponent = 4, 8
	// ShortestRemainder is the least that components may leave of a unit vector. Less is only float32's rounding.
	ShortestRemainder = 1e-6
	// A direction is huge if it has this share of the variance, and so many times the mean of the others.
	// The first component of word vectors has about a twentieth.
	hugeShare, hugeRatio = 0.2, 20
	// The share is measured on about so many words. In far fewer, any direction could seem huge.
	hugeSample, leastHugeSample = 1000, 100
)

// addComponents makes axes of any huge directions, and of further principal components up to
// o.Components. It takes them out of the vocabulary.
func (b *Basis) addComponents(v vocabulary, o Options) {
	most := min(MostComponents, v.vectors.Width/dimensionsPerComponent)
	huge, isRich := v.countHuge(most)
	for isRich && b.Meta.Components < min(max(huge, o.Components), most) {
		axis := v.component(b.Meta.Components < huge)
		if !NewProjector(b.Mean, b.Atoms).toAtom(axis) {
			return
		}
		v.remove(axis)
		label := fmt.Sprint("C", b.Meta.Components)
		for slices.ContainsFunc(o.Axes, func(a Axis) bool { return a.Name == label }) {
			label += "'"
		}
		b.Add(label, axis)
		b.Meta.Axes, b.Meta.Components = b.Meta.Axes+1, b.Meta.Components+1
	}
}

// countHuge returns how many huge directions a sample of the words has, up to most. It reports whether
// ordinary vectors are left without them. If not, the vectors have only a few dimensions, which the words need.
func (v vocabulary) countHuge(most int) (count int, isRich bool) {
	stride := max(len(v.words)/hugeSample, 1)
	n := len(v.words) / stride
	if n < leastHugeSample {
		return 0, false
	}
	sample := vocabulary{words: v.words[:n], vectors: simd.NewRows[float32](n, v.vectors.Width), lengths: make([]float64, n)}
	for i := range n {
		copy(sample.vectors.Row(i), v.vectors.Row(i*stride))
		sample.lengths[i] = v.lengths[i*stride]
	}
	whole, along := floats.Sum(sample.lengths), make([]float32, n)
	for ; count <= most && floats.Sum(sample.lengths) > ShortestRemainder*whole; count++ {
		simd.Dots(along, sample.component(false), sample.vectors, simd.Sequence(n))
		share := simd.Dot(along, along) / float64(n)
		if share <= hugeShare || share <= hugeRatio*(1-share)/float64(v.vectors.Width-1) {
			return count, true
		}
		sample.remove(sample.component(true))
	}
	return 0, false
}

// remove projects a unit direction out of the vectors, and scales them to unit length again.
func (v vocabulary) remove(direction []float32) {
	space := NewProjector(make([]float32, v.vectors.Width), matrix.Dense{Rows: 1, Cols: v.vectors.Width, Data: direction[:v.vectors.Width]})
	parallel.Chunks(len(v.words), chunkRows, func(from, to int) {
		for i := from; i < to; i++ {
			v.lengths[i] *= space.projectOut(v.vectors.Row(i))
		}
	})
}

// component returns the first principal component. A huge one takes a last step of the power method, on
// the vectors at their own lengths. Otherwise the few words that lack it would tilt it, and the others
// would keep a large part of it.
func (v vocabulary) component(isHuge bool) []float32 {
	direction := commonDirection(v)
	if isHuge {
		all, weights, longest := simd.Sequence(len(v.words)), make([]float32, len(v.words)), slices.Max(v.lengths)
		simd.Dots(weights, direction, v.vectors, all)
		for i, length := range v.lengths {
			weights[i] *= float32(length / longest * length / longest)
		}
		direction = v.sum(all, weights)
	}
	simd.Normalize(direction)
	return direction
}

// centre sets a padded dst to a raw vector as the vocabulary has it: less the mean and the components, at unit length.
func (b *Basis) centre(dst, raw []float32) {
	centreExactly(dst, raw, b.Mean)
	if b.Meta.Components > 0 {
		NewProjector(b.Mean, b.Atoms.Slice(b.Meta.Forms, b.Meta.Forms+b.Meta.Components)).toAtom(dst)
	}
}
