package cpu

import (
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
)

const (
	// The Gram matrix grows four rows at a time, of which three may be spare.
	spare = 3
	// A block that needs more steps is so ill conditioned that the float64 finish is faster.
	stepsPerRound = 600
)

// block is a working set: a few atoms, their Gram matrix, and FISTA's state on them.
//
// The Gram matrix comes from 16-bit copies of the atoms. Its error only scales the move since the
// last exact correlations, so it fades as a code converges, as in iterative refinement.
type block struct {
	fista
	members []int32
	gram    simd.Rows[float32]
	units   simd.Rows[int16] // the members at unit length
	places  []int32          // the row of units that each member has, and then the free rows
	known   int              // how many members gram covers
	atZero  []float32        // the correlations at x = 0
	order   []int32          // 0, 1, 2, …
	lengths []float32
	scratch []float32
	four    [4]int32 // on the stack, it would escape
}

func (b *block) reset() {
	b.members, b.known = b.members[:0], 0
	b.resize()
}

// resize fits the vectors to the members. New cells hold a term that never moves.
func (b *block) resize() {
	n := simd.RoundUp(len(b.members), simd.Lanes)
	for _, v := range []*[]float32{&b.X, &b.OldX, &b.C, &b.OldC, &b.Metric, &b.atZero, &b.lengths} {
		*v = slices.Grow(*v, max(n+spare-len(*v), 0))[:n]
	}
	for i := len(b.members); i < n; i++ {
		b.X[i], b.C[i], b.Metric[i] = 0, 0, 1
	}
	if n+spare > b.gram.Count {
		grown := simd.NewRows[float32](simd.Pad(n+n/4+spare), simd.Pad(n+n/4+spare))
		for i := range b.known {
			copy(grown.Row(i), b.gram.Row(i)[:b.known])
		}
		b.gram, b.order, b.scratch = grown, simd.Sequence(grown.Count), make([]float32, 4*grown.Count)
	}
}

// add appends atoms, and returns the cells for their coefficients and correlations, which are zero.
func (b *block) add(d *dictionary, atoms []int32) (x, c []float32) {
	first := len(b.members)
	b.members = append(b.members, atoms...)
	b.resize()
	b.growUnits(d.atoms.Width)
	for k, j := range atoms {
		i := first + k
		simd.Quantize(b.units.Row(int(b.places[i])), d.atoms.Row(int(j)), d.lengths[j])
		b.X[i], b.C[i], b.Metric[i], b.lengths[i] = 0, 0, simd.Metric(d.lengths[j]), float32(d.lengths[j])
	}
	return b.X[first:len(b.members)], b.C[first:len(b.members)]
}

func (b *block) growUnits(width int) {
	if n := len(b.members); n > b.units.Count {
		grown := simd.NewRows[int16](n+n/2, width)
		copy(grown.Data, b.units.Data)
		b.units, b.places = grown, append(b.places, simd.Sequence(grown.Count)[len(b.places):]...)
	}
}

// prune drops the members that are zero, and marks them in open.
func (b *block) prune(open simd.Marks) {
	for i, atom := range slices.Backward(b.members) {
		if b.X[i] == 0 {
			open.Add(atom)
			b.remove(i)
		}
	}
	b.resize()
}

// remove puts the last member in the place of member i. The Gram matrix must be complete.
func (b *block) remove(i int) {
	last := len(b.members) - 1
	b.members[i], b.X[i], b.C[i], b.Metric[i], b.lengths[i] = b.members[last], b.X[last], b.C[last], b.Metric[last], b.lengths[last]
	b.places[i], b.places[last] = b.places[last], b.places[i]
	row := b.gram.Row(i)
	copy(row[:last+1], b.gram.Row(last))
	row[i] = row[last]
	for k, g := range row[:last] {
		b.gram.Data[k*b.gram.Stride+i] = g
	}
	b.members, b.known = b.members[:last], last
}

// completeGram computes the rows and columns of the new members, four at a time.
func (b *block) completeGram() {
	n, stride := len(b.members), b.gram.Stride
	for first := b.known; first < n; first += 4 {
		end := min(first+4, n)
		b.four = [4]int32{b.places[first], b.places[min(first+1, n-1)], b.places[min(first+2, n-1)], b.places[end-1]}
		simd.Gram(b.scratch, b.units, &b.four, b.places[:end])
		// Past the last member this writes to spare rows and columns.
		r0, r1, r2, r3 := b.gram.Row(first)[:end], b.gram.Row(first + 1)[:end], b.gram.Row(first + 2)[:end], b.gram.Row(first + 3)[:end]
		l := (*[4]float32)(b.lengths[first : first+4])
		l0, l1, l2, l3 := l[0], l[1], l[2], l[3]
		for k, length := range b.lengths[:end] {
			dots, scale := (*[4]float32)(b.scratch[4*k:]), length*(1.0/simd.GramOne)
			g0, g1, g2, g3 := dots[0]*scale*l0, dots[1]*scale*l1, dots[2]*scale*l2, dots[3]*scale*l3
			*(*[4]float32)(b.gram.Data[k*stride+first:]) = [4]float32{g0, g1, g2, g3}
			r0[k], r1[k], r2[k], r3[k] = g0, g1, g2, g3
		}
	}
	for i := range n {
		clear(b.gram.Row(i)[n:len(b.X)])
	}
	b.known = n
}

// correlate sets dst to from − xG.
func (b *block) correlate(dst, from, x []float32) {
	simd.Subtract(dst, from, b.gram, b.order[:len(b.members)], x)
}

// solve runs FISTA, from exact correlations C, until the block's own gap is at most goal.
func (b *block) solve(job job, squaredError, goal float64) (reached bool) {
	for i, x := range b.X {
		b.OldX[i] = -x
	}
	b.correlate(b.atZero, b.C, b.OldX)
	b.restart()
	b.curvature = max(b.curvature/2, 1) // the members have changed, so try a longer step
	for last := min(b.steps+stepsPerRound, job.MaxSteps); b.steps < last; {
		b.step(&job.Params)
		b.correlate(b.C, b.atZero, b.X)
		if point, ok := b.accept(job.Penalty, squaredError); ok && !(point.Gap(job.Alpha) > goal) {
			return true
		}
	}
	return false
}
