package cpu

import (
	"github.com/wordeq/wordeq/internal/simd"
)

const (
	// A block that needs more steps is so ill conditioned that the float64 finish is faster.
	stepsPerRound = 600
	// On a small block, finding the gap costs as much as three steps.
	stepsPerGap = 8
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
	tile    simd.GramTile // on the stack, it would escape
}

func newBlock(width int) block { return block{units: simd.NewRows[int16](0, width)} }

func (b *block) reset() {
	b.members, b.known = b.members[:0], 0
	b.resize()
}

// resize fits the vectors to the members. New cells hold a term that never moves.
func (b *block) resize() {
	n := simd.RoundUp(len(b.members), simd.Lanes)
	if n+simd.Lanes > b.gram.Count {
		b.grow(simd.Pad(n + n/4 + simd.Lanes))
	}
	if n != len(b.X) {
		b.X, b.OldX, b.C, b.OldC, b.Metric = b.X[:n], b.OldX[:n], b.C[:n], b.OldC[:n], b.Metric[:n]
	}
	for i := len(b.members); i < n; i++ {
		b.X[i], b.C[i], b.Metric[i] = 0, 0, 1
	}
}

// grow makes room for so many members. The Gram matrix is written in whole tiles and vectors, so
// the last Lanes places stay spare.
func (b *block) grow(size int) {
	vectors := simd.NewRows[float32](7, size)
	for i, v := range []*[]float32{&b.X, &b.OldX, &b.C, &b.OldC, &b.Metric, &b.atZero, &b.lengths} {
		copy(vectors.Row(i), *v)
		*v = vectors.Row(i)
	}
	gram, units := simd.NewRows[float32](size, size), simd.NewRows[int16](size, b.units.Width)
	for i := range b.known {
		copy(gram.Row(i), b.gram.Row(i)[:b.known])
	}
	copy(units.Data, b.units.Data)
	b.gram, b.units, b.order = gram, units, simd.Sequence(size)
	b.places = append(b.places, b.order[len(b.places):]...)
}

// add appends atoms, and returns the cells for their coefficients and correlations, which are zero.
func (b *block) add(d *dictionary, atoms []int32) (x, c []float32) {
	first := len(b.members)
	b.members = append(b.members, atoms...)
	b.resize()
	for k, j := range atoms {
		i := first + k
		simd.Quantize(b.units.Row(int(b.places[i])), d.atoms.Row(int(j)), d.lengths[j])
		b.X[i], b.C[i], b.Metric[i], b.lengths[i] = 0, 0, simd.Metric(d.lengths[j]), float32(d.lengths[j])
	}
	return b.X[first:len(b.members)], b.C[first:len(b.members)]
}

// prune drops the members that are zero, and marks them in open. The Gram matrix must be complete.
func (b *block) prune(open simd.Marks) {
	kept := 0
	for i, atom := range b.members {
		if b.X[i] == 0 {
			open.Add(atom)
		} else {
			kept++
		}
	}
	last := len(b.members)
	for i := range kept {
		if b.X[i] == 0 {
			for last--; b.X[last] == 0; {
				last--
			}
			b.move(i, last)
		}
	}
	b.members, b.known = b.members[:kept], kept
	b.resize()
}

// move puts the last member that stays in the place of an earlier one.
func (b *block) move(i, last int) {
	b.members[i], b.X[i], b.C[i], b.Metric[i], b.lengths[i] = b.members[last], b.X[last], b.C[last], b.Metric[last], b.lengths[last]
	b.places[i], b.places[last] = b.places[last], b.places[i]
	row, cells, stride := b.gram.Row(i), b.gram.Data, b.gram.Stride
	copy(row[:last+1], b.gram.Row(last))
	row[i] = row[last]
	for k, g := range row[:last] {
		cells[k*stride+i] = g
	}
}

// completeGram computes the rows and columns of the new members, four at a time.
func (b *block) completeGram() {
	n, stride, t := len(b.members), b.gram.Stride, &b.tile
	t.AcrossStride, t.DownStride = stride, stride
	for first := b.known; first < n; first += 4 {
		t.Four, t.Across, t.Down = [4]int32(b.places[first:]), b.gram.Data[first*stride:], b.gram.Data[first:]
		for j := range t.Scales {
			t.Scales[j] = b.lengths[first+j] * (1.0 / simd.GramOne)
		}
		simd.Gram(t, b.units, b.places[:simd.RoundUp(min(first+4, n), 4)], b.lengths)
	}
	for i := range n {
		*(*[simd.Lanes]float32)(b.gram.Data[i*stride+n:]) = [simd.Lanes]float32{}
	}
	b.known = n
}

// solve runs FISTA, from exact correlations C, until the block's own gap is at most goal.
func (b *block) solve(job job, squaredError, goal float64) (reached bool) {
	for i, x := range b.X {
		b.OldX[i] = -x
	}
	members := b.order[:len(b.members)]
	simd.Subtract(b.atZero[:len(b.X)], b.C, b.gram, members, b.OldX)
	b.Restart()
	b.Curvature = max(b.Curvature/2, 1) // the members have changed, so try a longer step
	low, high := deadZone(&job.Params)
	for last := min(b.steps+stepsPerRound, job.MaxSteps); b.steps < last; {
		steps := min(stepsPerGap, last-b.steps)
		b.Descend(steps, low, high, b.atZero, b.gram, members)
		b.steps += steps
		if !(b.measure(job.Penalty, squaredError).Gap(job.Alpha) > goal) {
			return true
		}
	}
	return false
}
