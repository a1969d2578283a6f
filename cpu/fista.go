package cpu

import (
	"math"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

// Room left above the curvature that broke the step, so that it breaks only a few times.
const headroom = 1.1

// fista is the iteration of both forms: Beck and Teboulle's, with O'Donoghue and Candès's
// restart. After each step its caller fills in the correlations C, and calls accept.
//
// The step size comes from no estimate of the Gram matrix's norm, which could fall short.
// Each move shows the curvature along it, and one that was too long is taken back.
type fista struct {
	simd.Iterate
	curvature float64 // the inverse of the step, in the units of Metric
	t         float64
	steps     int
	treeSpace []float32 // two values an atom, in the dense form
}

// restart forgets the momentum and the last move. C must be up to date.
func (f *fista) restart() {
	f.t = 1
	copy(f.OldX, f.X)
	copy(f.OldC, f.C)
}

func (f *fista) step(p *lasso.Params) {
	next := 0.5 + math.Sqrt(0.25+f.t*f.t)
	momentum, size, threshold := float32((f.t-1)/next), float32(1/f.curvature), float32(p.Alpha/2)
	var uphill float32
	switch p.Penalty {
	case lasso.L1:
		uphill = f.Advance(momentum, size, -threshold, threshold)
	case lasso.NonNegative:
		uphill = f.Advance(momentum, size, float32(math.Inf(-1)), threshold)
	case lasso.Tree:
		uphill = f.advanceTree(p.Forest, momentum, size/f.Metric[0], threshold)
	}
	if uphill > 0 {
		next = 1
	}
	f.t = next
	f.steps++
}

// accept returns the point that the last step reached, unless it has to take the step back.
func (f *fista) accept(penalty lasso.Penalty, squaredError float64) (lasso.Point, bool) {
	m := f.Measure()
	// No true curvature exceeds the trace. More is rounding, in a move too small to matter.
	if seen := float64(m.Bend / m.Moved); seen > f.curvature && f.curvature < float64(len(f.X)) {
		f.Swap()
		f.curvature, f.t = min(headroom*seen, float64(len(f.X))), 1
		return lasso.Point{}, false
	}
	return point(m, penalty, squaredError), true
}

func point(m simd.Measures, penalty lasso.Penalty, squaredError float64) lasso.Point {
	pull := max(penalty.Pull(float64(m.Lowest)), float64(m.Highest))
	return lasso.Point{Error: squaredError, Norm: float64(m.Norm), Dot: float64(m.Dot), Pull: pull}
}
