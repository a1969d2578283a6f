package simd

// Iterate holds FISTA's last two points and their correlations with the residual.
// The slices have one length, a multiple of Lanes.
type Iterate struct {
	X, OldX, C, OldC []float32
	// Metric is each atom's squared length, and 1 for padding. Steps are divided by it.
	Metric []float32
}

// Metric returns the entry in [Iterate.Metric] of an atom of this length.
func Metric(length float64) float32 {
	if squared := float32(length * length); squared > 1e-30 {
		return squared
	}
	return 1 // a zero atom never moves, whatever its step
}

// Measures are the sums that a duality gap and the guard on the step need.
type Measures struct {
	Norm            float32 // ‖x‖₁
	Dot             float32 // x·c
	Bend            float32 // Δx·G·Δx over the last move
	Moved           float32 // Σ Metric·Δx²
	Lowest, Highest float32 // the range of c, with 0 in it
}

// Advance takes one proximal gradient step with momentum, in which the prox shrinks
// away whatever gradient lies between low and high. C is then the caller's to fill.
// The result is positive if the momentum worked against the step.
func (it *Iterate) Advance(momentum, step, low, high float32) (uphill float32) {
	uphill = active.advance(it.X, it.OldX, it.C, it.OldC, it.Metric, momentum, step, low, high)
	it.Swap()
	return uphill
}

// Swap exchanges the two points.
func (it *Iterate) Swap() { it.X, it.OldX, it.C, it.OldC = it.OldX, it.X, it.OldC, it.C }

// Measure sums over the current point and the move that led to it.
func (it *Iterate) Measure() (m Measures) {
	m.Norm, m.Dot, m.Bend, m.Moved, m.Lowest, m.Highest = active.measure(it.X, it.OldX, it.C, it.OldC, it.Metric)
	return m
}
