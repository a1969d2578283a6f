package cpu

import (
	"math"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

// fista is the iteration of both forms.
type fista struct {
	simd.Iterate
	measures simd.Measures
	steps    int
}

// deadZone returns the range of gradients that the prox shrinks away.
func deadZone(p *lasso.Params) (low, high float32) {
	threshold := float32(p.Alpha / 2)
	if p.Penalty == lasso.NonNegative {
		return float32(math.Inf(-1)), threshold
	}
	return -threshold, threshold
}

// point sums up the last measures.
func (f *fista) point(penalty lasso.Penalty, squaredError float64) lasso.Point {
	m := &f.measures
	pull := max(penalty.Pull(float64(m.Lowest)), float64(m.Highest))
	return lasso.Point{Error: squaredError, Norm: float64(m.Norm), Dot: float64(m.Dot), Pull: pull}
}

// measure sums up the current code. C must be up to date.
func (f *fista) measure(penalty lasso.Penalty, squaredError float64) lasso.Point {
	f.Measure(&f.measures)
	return f.point(penalty, squaredError)
}
