package simd

const (
	// After k steps without a restart, the momentum is k/(k + momentumDelay).
	momentumDelay = 3
	// Room left above the curvature that broke the step, so that it breaks only a few times.
	headroom = 1.1
	// The fused kernel takes one column of vectors at a time, which is the slower way past this.
	mostFused = 4 * Lanes
)

// Iterate is FISTA's state: Beck and Teboulle's iteration, with O'Donoghue and Candès's restart.
// It holds the last two points and their correlations with the residual, in slices of one length,
// a multiple of Lanes. After each Step the caller fills in C, and calls Accept.
//
// The step size comes from no estimate of the Gram matrix's norm, which could fall short.
// Each move shows the curvature along it, and one that was too long is taken back.
type Iterate struct {
	X, OldX, C, OldC []float32
	// Metric is each atom's squared length, and 1 for padding. Steps are divided by it.
	Metric    []float32
	Curvature float32 // the inverse of the step, in the units of Metric

	run float32 // the steps since the last restart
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

// Restart forgets the momentum and the last move. C must be up to date.
func (it *Iterate) Restart() {
	it.run = 0
	copy(it.OldX, it.X)
	copy(it.OldC, it.C)
}

// Momentum returns the share of the last move that the next step repeats.
func (it *Iterate) Momentum() float32 { return it.run / (it.run + momentumDelay) }

// Step takes a proximal gradient step, in which the prox shrinks away whatever gradient lies
// between low and high.
func (it *Iterate) Step(low, high float32) {
	it.Arrive(active.advance(it.X, it.OldX, it.C, it.OldC, it.Metric, it.Momentum(), 1/it.Curvature, low, high))
}

// Arrive ends a step that wrote its point over OldX. Uphill is positive if the momentum worked against it.
func (it *Iterate) Arrive(uphill float32) {
	it.swap()
	it.run++
	if uphill > 0 {
		it.run = 0
	}
}

func (it *Iterate) swap() { it.X, it.OldX, it.C, it.OldC = it.OldX, it.X, it.OldC, it.C }

// Accept measures the last step into m, and takes it back if it was too long.
func (it *Iterate) Accept(m *Measures) bool {
	it.Measure(m)
	// No true curvature exceeds the trace. More is rounding, in a move too small to matter.
	if trace := float32(len(it.X)); m.Bend > it.Curvature*m.Moved && it.Curvature < trace {
		it.swap()
		it.Curvature, it.run = min(m.Bend/m.Moved*headroom, trace), 0
		return false
	}
	return true
}

// Measure sums over the current point and the move that led to it.
func (it *Iterate) Measure(m *Measures) {
	m.Norm, m.Dot, m.Bend, m.Moved, m.Lowest, m.Highest = active.measure(it.X, it.OldX, it.C, it.OldC, it.Metric)
}

// Descend takes so many steps, where the correlations are atZero − xG. Members is 0, 1, 2, …, one
// for each row of the Gram matrix G.
func (it *Iterate) Descend(steps int, low, high float32, atZero []float32, gram Rows[float32], members []int32) {
	if active.descend == nil || len(it.X) > mostFused {
		it.descendGo(steps, low, high, atZero, gram, members)
		return
	}
	var swapped bool
	it.Curvature, it.run, swapped = active.descend(it.X, it.OldX, it.C, it.OldC, it.Metric,
		atZero[:len(it.X)], gram.Data[:len(members)*gram.Stride], gram.Stride, len(members), steps, low, high, it.Curvature, it.run)
	if swapped {
		it.swap()
	}
}

func (it *Iterate) descendGo(steps int, low, high float32, atZero []float32, gram Rows[float32], members []int32) {
	var m Measures
	for range steps {
		it.Step(low, high)
		Subtract(it.C, atZero, gram, members, it.X)
		it.Accept(&m)
	}
}
