package diff

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

const (
	// A rotation can match as many words as it has dimensions, whatever their vectors.
	wordsPerDimension, fewestWords = 2, 50
	// The mean cosine must beat that of shuffled words by this much. Unrelated vectors of 300
	// dimensions come within 0.01 of it, and those of only a few nearly this far.
	leastLead = 0.1
	// Rounding to 16 bits moves a unit vector by less.
	leastShift = 0.01
	// Rows to a piece of parallel work.
	chunkRows = 1024
)

// The errors for embeddings that cannot be compared.
var (
	ErrFewShared = errors.New("too few words are shared")
	ErrUnrelated = errors.New("the embeddings align hardly better than with their words shuffled")
)

// moves is how each shared word moved, in the narrower of the two widths.
type moves struct {
	Alignment
	words     []string
	cosines   []float32
	shifts    matrix.Dense // of unit length, or zero
	lengths   []float32    // of the shifts, before that
	sign      float32      // -1 if the shifts lead from B to A
	midpoints vectors.Chunk
}

// align rotates one side onto the other by orthogonal Procrustes, fitted on the most frequent words.
func align(ctx context.Context, s shared, notice func(string)) (*moves, error) {
	least := fewestWords
	if len(s.words) > 0 {
		least = max(least, wordsPerDimension*min(len(s.rows[0][0]), len(s.rows[1][0])))
	}
	if len(s.words) < least {
		return nil, fmt.Errorf("%w: %d, of %d and %d, and aligning them takes %d", ErrFewShared, len(s.words), s.sizes[0], s.sizes[1], least)
	}
	top := min(len(s.words), max(wordeq.DefaultTop, 4*least))
	var sides [2]matrix.Dense
	for i, rows := range s.rows {
		sides[i] = linear.Stack(rows)
		if err := basis.Centre(slices.Collect(slices.Chunk(sides[i].Data, sides[i].Cols)), s.words[:top], notice); err != nil {
			return nil, err
		}
	}
	from, to := sides[0], sides[1]
	// The wider side is rotated. Of two as wide the values decide, so that a swap changes no rounding.
	m := &moves{words: s.words, sign: 1}
	if from.Cols < to.Cols || from.Cols == to.Cols && slices.Compare(from.Data, to.Data) < 0 {
		from, to, m.sign = to, from, -1
	}

	shuffled := matrix.NewDense(top, to.Cols)
	for i, row := range rand.New(rand.NewPCG(1, 1)).Perm(top) {
		copy(shuffled.Row(i), to.Row(row))
	}
	_, m.Shuffled = procrustes(ctx, from.Slice(0, top), shuffled, 0.1*float64(to.Cols)) // the fit settles long before the rotation
	rotation, fit := procrustes(ctx, from.Slice(0, top), to.Slice(0, top), 1e-3)
	if ctx.Err() == nil && fit < m.Shuffled+leastLead {
		return nil, fmt.Errorf("%w: the mean cosine is %.2f, against %.2f", ErrUnrelated, fit, m.Shuffled)
	}
	m.measure(linear.Times(from, rotation), to)
	m.midpoints = vectors.Chunk{Words: slices.Clone(s.words[:top]), Vectors: to.Slice(0, top)}
	return m, ctx.Err()
}

// procrustes returns the R with orthonormal columns for which aR is nearest to b, and the mean product
// of their rows. R is UVᵀ, where UΣVᵀ = aᵀb. The iteration of Newton and Schulz, R ← R(3I − RᵀR)/2,
// takes each singular value to 1 by products alone, which is many times faster than an SVD. It stops
// when their squares fall short of 1 by less than tolerance in all.
func procrustes(ctx context.Context, a, b matrix.Dense, tolerance float64) (r matrix.Dense, fit float64) {
	// A step raises a small singular value by half. One that these do not reach is that of a direction
	// with no variance.
	const mostSteps = 40
	cross := linear.Cross(a, b)
	r = matrix.Dense{Rows: cross.Rows, Cols: cross.Cols, Data: slices.Clone(cross.Data)}
	simd.Normalize(r.Data) // so that no singular value is over 1
	for step := 0; step < mostSteps && ctx.Err() == nil; step++ {
		factor := linear.Cross(r, r)
		linear.Scale(factor.Data, -0.5)
		for k := range factor.Rows {
			factor.Row(k)[k] += 1.5
		}
		r = linear.Times(r, factor)
		if float64(r.Cols)-simd.Dot(r.Data, r.Data) < tolerance {
			break
		}
	}
	return r, simd.Dot(r.Data, cross.Data) / float64(a.Rows)
}

// measure compares aligned rows. It leaves the shifts in from, and the midpoints in to.
func (m *moves) measure(from, to matrix.Dense) {
	m.shifts, m.cosines, m.lengths = from, make([]float32, to.Rows), make([]float32, to.Rows)
	parallel.Chunks(to.Rows, chunkRows, func(first, end int) {
		for i := first; i < end; i++ {
			a, b := from.Row(i), to.Row(i)
			simd.Normalize(a) // a wider side has lost some of its length
			m.cosines[i] = float32(min(max(simd.Dot(a, b), -1), 1))
			for k := range a {
				a[k], b[k] = b[k]-a[k], (a[k]+b[k])/2
			}
			m.lengths[i] = float32(simd.Normalize(a))
		}
	})
	m.Shared = to.Rows
	for i, cosine := range m.cosines {
		m.Cosine += float64(cosine) / float64(m.Shared)
		if m.lengths[i] > leastShift {
			m.Changed++
		}
	}
}
