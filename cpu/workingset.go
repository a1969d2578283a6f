package cpu

import (
	"math"
	"math/bits"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

// Speed varies by under a tenth when any of these is halved or raised by half.
const (
	// A round admits about this many atoms, or two for every three members if that is more.
	minGrowth = 12
	// Exact correlations for this share of the atoms cost about as much as a new product.
	recheckShare = 0.04
	// The atoms that just missed the working set often belong in it. Checking this many for each that
	// may join brings the next product near enough to the solution to be the last.
	runnersUp = 6
	// While atoms are still waiting to join, a round only cuts the gap to this share.
	looseGoal = 0.07
	// So it does past this many members, where a product costs less than a few dozen steps.
	manyMembers = 96
	// Otherwise it aims under the target, since the block's own gap is not quite the true one.
	tightGoal = 0.75
)

// A coarse product leaves more atoms to check, the wider its doubt and the more members a code has.
// It pays while its doubt over the threshold is under coarseShare, and under coarseSharePerAtom
// times the atoms over the members.
const coarseShare, coarseSharePerAtom = 0.3, 0.002

// workingSetForm solves each signal in rounds. A round screens the atoms, takes the exact
// correlations of those that it cannot rule out, and so finds the duality gap. If that is
// too wide, the atoms that pull hardest join the working set, and FISTA runs on it.
//
// A product with the atoms is most of the cost. A typical word needs two, and no Gram
// matrix of all atoms is ever formed.
type workingSetForm struct {
	*scaledDictionary
	product    product
	maxMembers int
	suspects   []int32
	exact      []float32
	keys       []uint64
}

type workingSetSlot struct {
	job
	block
	screen
	signal, residual []float32
	anchor           []float32 // the residual of the screen's estimates
	reached          outcome
	stalled          bool
}

func newWorkingSetForm(d *scaledDictionary) *workingSetForm {
	return &workingSetForm{
		scaledDictionary: d,
		product:          product{tables: d.tables},
		// An optimal code needs no more atoms than the width. The second limit is 16 MB a slot.
		// A code that outgrows either is left to the float64 finish.
		maxMembers: min(2*d.atoms.Width+32, 2048),
		exact:      make([]float32, d.atoms.Count),
	}
}

func (f *workingSetForm) SignalsPerProduct() int { return f.signalsPerEstimate() }

func (f *workingSetForm) NewSlot() *workingSetSlot {
	width := f.atoms.Width
	return &workingSetSlot{block: newBlock(width), screen: newScreen(f.dictionary), residual: make([]float32, width), anchor: make([]float32, width)}
}

func (f *workingSetForm) Begin(s *workingSetSlot, job job) {
	s.job, s.Curvature, s.steps, s.stalled = job, 1, 0, false
	s.signal = job.Signals.Row(job.row)
	s.reopen(job)
	s.reset()
	atoms, values := job.start()
	x, _ := f.admit(s, atoms)
	copy(x, values)
	f.updateResidual(s)
	if len(atoms) == 0 {
		return
	}
	// Settling a start first makes its product nominate the right atoms, and spares a second.
	simd.Dots(s.C, s.residual, f.atoms, s.members)
	if now := s.measure(s.Penalty, s.reached.squaredError); now.RelativeGap(s.Alpha) > s.Targets[s.row] {
		f.improve(s, now, max(looseGoal*now.RelativeGap(s.Alpha), tightGoal*s.Targets[s.row]))
	}
}

func (f *workingSetForm) admit(s *workingSetSlot, atoms []int32) (x, c []float32) {
	for _, j := range atoms {
		s.open.Remove(j)
	}
	x, c = s.add(f.dictionary, atoms)
	s.completeGram()
	return x, c
}

func (f *workingSetForm) updateResidual(s *workingSetSlot) {
	simd.Subtract(s.residual, s.signal, f.atoms, s.members, s.X)
	s.reached = outcome{job: s.job, squaredError: simd.Dot(s.residual, s.residual)}
}

func (f *workingSetForm) Correlate(slots []*workingSetSlot) {
	for _, s := range slots {
		copy(s.anchor, s.residual)
		share := min(coarseShare, coarseSharePerAtom*float64(f.atoms.Count)/float64(len(s.members)))
		f.product.add(s.Probe, s.residual, math.Sqrt(s.reached.squaredError), share*s.Alpha/2/f.common)
	}
	f.product.run(slots[0].Penalty)
}

// Proceed uses one product for as long as the residual r stays near its anchor a, since
//
//	|r·b − estimate| ≤ (doubt + ‖r − a‖)·‖b‖.
func (f *workingSetForm) Proceed(s *workingSetSlot) bool {
	threshold, affordable := s.Alpha/2/f.common, int(recheckShare*float64(f.atoms.Count))
	sure := s.bar(threshold + s.Doubt)
	if bar := s.markStrongest(s.room(), sure); bar > sure {
		// More atoms are sure to ask than may join, so the unmarked ones get no closer look.
		if f.round(s, (float64(bar)*s.Unit+s.Doubt)*f.common) {
			return true
		}
	} else if s.mark(s.bar(threshold - s.Doubt)); f.round(s, 0) {
		return true
	}
	for n := min(runnersUp*s.room(), affordable/4); ; {
		bar := s.bar(threshold - s.Doubt - simd.Distance(s.residual, s.anchor))
		switch {
		case bar > 0 && s.mark(bar) <= affordable:
			if f.round(s, 0) {
				return true
			}
		case n >= 2*s.room() && n <= affordable/2 && !f.stuck(s) && 3*f.admitRunnersUp(s, n) >= 2*s.room():
			n *= 2 // so many joined that more will lie further down
		default:
			return false
		}
	}
}

// admitRunnersUp checks the n open atoms with the strongest estimates, and counts those that pull too hard.
func (f *workingSetForm) admitRunnersUp(s *workingSetSlot, n int) (violators int) {
	s.markStrongest(n, 0)
	now, violators := f.examine(s)
	if violators > 0 {
		f.grow(s, now, violators, true)
	}
	return violators
}

// room returns about how many atoms may join in one round.
func (s *workingSetSlot) room() int { return max(minGrowth, 2*len(s.members)/3) }

// stuck reports whether FISTA may go no further.
func (f *workingSetForm) stuck(s *workingSetSlot) bool {
	return s.stalled || s.steps >= s.MaxSteps || len(s.members) >= f.maxMembers
}

// round finds the gap and, if the signal is not done, narrows it. No unmarked atom pulls harder
// than the threshold, or than unseen.
func (f *workingSetForm) round(s *workingSetSlot, unseen float64) (done bool) {
	now, violators := f.examine(s)
	worst := now
	worst.Pull = max(now.Pull, unseen)
	s.reached.gap = worst.RelativeGap(s.Alpha)
	if s.over(s.reached.gap, s.steps) || f.stuck(s) {
		return true
	}
	f.grow(s, now, violators, unseen > 0)
	return false
}

// examine takes the exact correlations of the members and the marked atoms. Those of the marked
// that pull too hard come first in suspects.
func (f *workingSetForm) examine(s *workingSetSlot) (now lasso.Point, violators int) {
	f.suspects = s.marked.Append(f.suspects[:0])
	for _, j := range f.long {
		if s.passedOver(j) {
			f.suspects = append(f.suspects, j)
		}
	}
	simd.Dots(f.exact, s.residual, f.atoms, f.suspects)
	simd.Dots(s.C, s.residual, f.atoms, s.members)
	now = s.measure(s.Penalty, s.reached.squaredError)
	for k, j := range f.suspects {
		if pull := s.Penalty.Pull(float64(f.exact[k])); pull > s.Alpha/2 {
			now.Pull = max(now.Pull, pull)
			f.suspects[violators], f.exact[violators] = j, f.exact[k]
			violators++
		}
	}
	return now, violators
}

// grow admits violators and improves the code, but only loosely if others are waiting.
func (f *workingSetForm) grow(s *workingSetSlot, now lasso.Point, violators int, waiting bool) {
	if most := 3 * s.room() / 2; violators > most {
		f.strongestFirst(violators)
		violators = most
	}
	_, c := f.admit(s, f.suspects[:violators])
	copy(c, f.exact)
	goal := tightGoal * s.Targets[s.row]
	if waiting || len(s.members) > manyMembers {
		goal = max(goal, looseGoal*now.RelativeGap(s.Alpha))
	}
	f.improve(s, now, goal)
}

// strongestFirst sorts the first n suspects by the sizes of their correlations.
func (f *workingSetForm) strongestFirst(n int) {
	f.keys = f.keys[:0] // a size, a sign and an atom, so that they sort as integers
	for k, j := range f.suspects[:n] {
		f.keys = append(f.keys, uint64(bits.RotateLeft32(math.Float32bits(f.exact[k]), 1))<<32|uint64(j))
	}
	slices.Sort(f.keys)
	for k, key := range f.keys {
		f.suspects[n-1-k], f.exact[n-1-k] = int32(key), math.Float32frombits(bits.RotateLeft32(uint32(key>>32), -1))
	}
}

// improve runs FISTA on the members, down to a relative gap of their own.
func (f *workingSetForm) improve(s *workingSetSlot, now lasso.Point, goal float64) {
	s.stalled = !s.solve(s.job, now.Error, goal*now.Objective(s.Alpha))
	s.prune(s.open)
	f.updateResidual(s)
}

func (f *workingSetForm) Collect(s *workingSetSlot, c *code) outcome {
	for i, j := range s.members {
		c.addNonzero(j, s.X[i])
	}
	return s.reached
}
