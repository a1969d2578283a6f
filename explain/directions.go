package explain

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

const (
	// The atoms' spread is measured on about so many of them.
	sampleAtoms = 4096
	// With fewer atoms or dimensions, a wide direction is likely to be what they mean.
	fewestForSpread, narrowestForSpread = 100, 32
	// Up to mostHuge directions are huge if each holds hugeRatio times the variance of the next one.
	// In GPT-2, SmolLM2 and word vectors, no such ratio is over 3.5.
	mostHuge, hugeRatio = 8, 5
	// And that next one holds at most this share of what they leave, which atoms of a low rank fail.
	mostOfRest = 0.2
	// A dimension is muted if the atoms have under this share of their median variance in it.
	mutedShare, mostMuted = 0.05, 32
	// No logit depends on a direction with under this share of that median.
	unseenShare = 0.005
)

// projectOut takes orthonormal directions out of the atoms, and scales them to unit length.
// It multiplies lengths by the lengths that they were left with.
func projectOut(atoms matrix.Dense, directions, lengths []float32) {
	projector := basis.NewProjector(make([]float32, atoms.Cols), matrix.Dense{}).Without(directions)
	parallel.Chunks(atoms.Rows, chunkRows, func(from, to int) {
		split := projector.Splitter()
		for i := from; i < to; i++ {
			lengths[i] *= float32(split(atoms.Row(i), nil, atoms.Row(i)))
		}
	})
}

// sampleOf returns a copy of evenly spaced rows.
func sampleOf(atoms matrix.Dense) matrix.Dense {
	sample := matrix.Dense{Cols: atoms.Cols}
	for i := 0; i < atoms.Rows; i += max(atoms.Rows/sampleAtoms, 1) {
		sample.Append(atoms.Row(i))
	}
	return sample
}

// wideDirections takes unit atoms with the lengths that they had. It returns the huge directions and
// their number. If those are fewer than least, the next widest follow.
//
// Any row from the atoms' space is mostly a huge direction too, so that some atom always fits it far
// better than it fits the random directions that measure chance.
func wideDirections(atoms matrix.Dense, lengths []float32, least int) (directions []float32, huge int) {
	if atoms.Rows < fewestForSpread || atoms.Cols < narrowestForSpread {
		return nil, 0
	}
	sample := sampleOf(atoms)
	// At unit length, an atom that happens to lack a huge direction would tilt the estimate of it.
	lengths = sampleOf(matrix.Dense{Rows: atoms.Rows, Cols: 1, Data: lengths}).Data
	median := slices.Sorted(slices.Values(lengths))[len(lengths)/2]
	for i, length := range lengths {
		if length < median {
			linear.Scale(sample.Row(i), length/median)
		}
	}
	principal, variances := linear.Principal(sample, 2*mostHuge)
	total := simd.Dot(sample.Data, sample.Data)
	for k := 1; k <= mostHuge; k++ {
		rest := total - floats.Sum(variances[:k])
		if variances[k-1] > hugeRatio*variances[k] && variances[k] < mostOfRest*rest && rest > 1e-5*total { // not just rounding
			huge = k
		}
	}
	return principal.Slice(0, max(huge, least)).Data, huge
}

// decoderBasis takes a decoder's output table, in which only differences between tokens matter.
//
// What no logit depends on is taken out of the rows, where it would only dilute the cosines: it is
// over half of a last state of GPT-2. So is the table's widest direction. That mostly tells frequent tokens
// from rare ones, and would hide 1 in 6 of the neurons that SmolLM2 has terms for.
func decoderBasis(names []string, atoms matrix.Dense, norm vectors.LastNorm) (*model.Model, error) {
	if !simd.Finite(atoms.Data) {
		return nil, errNotFinite
	}
	subtractMean(atoms)
	b, lengths, err := newBasis(names, atoms, unseenDirections(sampleOf(atoms), norm), 1)
	if err == nil {
		b.Lengths = lengths
	}
	return b, err
}

func subtractMean(atoms matrix.Dense) {
	if atoms.Rows < fewestForOffset {
		return
	}
	mean := make([]float32, atoms.Cols)
	simd.Combine(mean, atoms.Data, simd.Sequence(atoms.Rows), slices.Repeat([]float32{1 / float32(atoms.Rows)}, atoms.Rows))
	parallel.Chunks(atoms.Rows, chunkRows, func(from, to int) {
		for row := range slices.Chunk(atoms.Slice(from, to).Data, atoms.Cols) {
			linear.AddDense(row, -1, mean)
		}
	})
}

// unseenDirections returns the directions along which centred atoms hardly differ, or else one of zeros.
// It looks where a norm makes them: among the dimensions that its gain mutes and, under a LayerNorm,
// the mean across the width. The muted dimensions themselves are not unseen, since they move that mean.
func unseenDirections(sample matrix.Dense, norm vectors.LastNorm) []float32 {
	width := sample.Cols
	variances := make([]float64, width)
	for row := range slices.Chunk(sample.Data, width) {
		for k, x := range row {
			variances[k] += float64(x) * float64(x)
		}
	}
	order := slices.Clone(simd.Sequence(width))
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(variances[a], variances[b]) })
	median := variances[order[width/2]]
	muted := min(slices.IndexFunc(order, func(k int32) bool { return variances[k] >= mutedShare*median }), mostMuted)

	span := matrix.NewDense(width, muted)
	if norm == vectors.LayerNorm {
		span = matrix.NewDense(width, muted+1)
		for _, k := range order[muted:] {
			span.Row(int(k))[muted] = float32(1 / math.Sqrt(float64(width-muted)))
		}
	}
	for i, k := range order[:muted] {
		span.Row(int(k))[i] = 1
	}
	if span.Cols > 0 {
		directions, values := linear.PrincipalWithin(sample, span)
		if first := slices.IndexFunc(values, func(v float64) bool { return v <= unseenShare*median }); first >= 0 {
			return directions.Slice(first, directions.Rows).Data
		}
	}
	return make([]float32, width)
}
