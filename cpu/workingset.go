package cpu

import (
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Speed varies by under a tenth when any of these is halved or raised by half.
const (
	// A round admits this many atoms, or two for every three members if that is more.
	minGrowth = 20
	// Exact correlations for this share of the atoms cost as much as a new product.
	recheckShare = 0.08
	// While atoms are still waiting to join, a round only cuts the gap to this share.
	looseGoal = 0.03
	// Otherwise it aims under the target, since the block's own gap is not quite the true one.
	tightGoal = 0.75
)

// workingSetForm solves each signal in rounds. A round screens the atoms, takes the exact
// correlations of those that it cannot rule out, and so finds the duality gap. If that is
// too wide, the atoms that pull hardest join the working set, and FISTA runs on it.
//
// A product with the atoms is most of the cost. A typical word needs two, and no Gram
// matrix of all atoms is ever formed.
type workingSetForm struct {
	*fixedDictionary
	maxMembers       int
	anchors, cosines [][]int16
	suspects         []int32
	exact, drift     []float32
	terms            []uint64
}

type workingSetSlot struct {
	job
	block
	screen
	signal, residual []float32
	reached          outcome
	stalled          bool
}

func newWorkingSetForm(d *fixedDictionary) *workingSetForm {
	return &workingSetForm{
		fixedDictionary: d,
		// An optimal code needs no more atoms than the width. The second limit is 16 MB a slot.
		// A code that outgrows either is left to the float64 finish.
		maxMembers: min(2*d.atoms.Width+2*minGrowth, 2048),
		exact:      make([]float32, d.atoms.Count),
		drift:      make([]float32, d.atoms.Stride),
	}
}

func (f *workingSetForm) NewSlot() *workingSetSlot {
	v := simd.NewRows[float32](2, f.atoms.Width)
	return &workingSetSlot{screen: newScreen(f.fixedDictionary), signal: v.Row(0), residual: v.Row(1)}
}

func (f *workingSetForm) Begin(s *workingSetSlot, job job) {
	s.job, s.curvature, s.steps, s.stalled = job, 1, 0, false
	copy(s.signal, job.Signals.Row(job.row))
	s.open.Fill(f.atoms.Count)
	for _, barred := range job.BarredAtoms(job.row) {
		s.open.Remove(barred)
	}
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
	if now := point(s.Measure(), s.Penalty, s.reached.squaredError); now.RelativeGap(s.Alpha) > s.Targets[s.row] {
		f.improve(s, now, max(looseGoal*now.RelativeGap(s.Alpha), tightGoal*s.Targets[s.row]))
	}
}

func (f *workingSetForm) admit(s *workingSetSlot, atoms []int32) (x, c []float32) {
	for _, j := range atoms {
		s.open.Remove(j)
	}
	x, c = s.add(f.fixedDictionary, atoms)
	s.completeGram(f.fixedDictionary)
	return x, c
}

func (f *workingSetForm) updateResidual(s *workingSetSlot) {
	simd.Subtract(s.residual, s.signal, f.atoms, s.members, s.X)
	s.reached = outcome{row: s.row, squaredError: simd.Dot(s.residual, s.residual)}
}

func (f *workingSetForm) Correlate(slots []*workingSetSlot) {
	f.anchors, f.cosines = f.anchors[:0], f.cosines[:0]
	for _, s := range slots {
		s.aim(f.fixedDictionary, s.residual, math.Sqrt(s.reached.squaredError))
		f.anchors, f.cosines = append(f.anchors, s.fixed), append(f.cosines, s.cosines)
	}
	simd.Cosines(f.cosines, f.anchors, f.panels)
}

func (f *workingSetForm) Proceed(s *workingSetSlot) bool {
	threshold, doubt := s.Alpha/2, f.slack*s.unit
	var unseen float64 // how far an unmarked atom's pull may exceed the marked ones'
	if sure := s.bar(threshold + doubt); s.mark(sure, s.Penalty) > s.room() {
		s.markStrongest(s.room(), sure, s.Penalty)
		unseen = 2 * doubt
	} else {
		s.mark(s.bar(threshold-doubt), s.Penalty)
	}
	for ; !f.round(s, unseen); unseen = 0 {
		for k, a := range s.anchor {
			f.drift[k] = s.residual[k] - a
		}
		suspects := s.mark(s.bar(threshold-doubt-simd.Norm(f.drift)*f.longest), s.Penalty)
		if float64(suspects) > recheckShare*float64(f.atoms.Count) {
			return false
		}
	}
	return true
}

// room returns how many atoms may join in one round.
func (s *workingSetSlot) room() int { return max(minGrowth, 2*len(s.members)/3) }

// round finds the gap from the marked atoms and, if the signal is not done, narrows it.
func (f *workingSetForm) round(s *workingSetSlot, unseen float64) (done bool) {
	f.suspects = s.marked.Append(f.suspects[:0])
	simd.Dots(f.exact, s.residual, f.atoms, f.suspects)
	simd.Dots(s.C, s.residual, f.atoms, s.members)
	now, violators := point(s.Measure(), s.Penalty, s.reached.squaredError), 0
	for k, j := range f.suspects {
		if pull := s.Penalty.Pull(float64(f.exact[k])); pull > s.Alpha/2 {
			now.Pull = max(now.Pull, pull)
			f.suspects[violators], f.exact[violators] = j, f.exact[k]
			violators++
		}
	}
	now.Pull += unseen
	s.reached.gap = now.RelativeGap(s.Alpha)
	if s.over(s.reached.gap, s.steps) || s.stalled || len(s.members) >= f.maxMembers {
		return true
	}
	_, c := f.admit(s, f.suspects[:min(violators, s.room())])
	copy(c, f.exact)
	goal := tightGoal * s.Targets[s.row]
	if unseen > 0 {
		goal = max(goal, looseGoal*s.reached.gap)
	}
	f.improve(s, now, goal)
	return false
}

// improve runs FISTA on the members, down to a relative gap of their own.
func (f *workingSetForm) improve(s *workingSetSlot, now lasso.Point, goal float64) {
	s.stalled = !s.solve(s.job, now.Error, goal*now.Objective(s.Alpha))
	s.prune(s.open)
	f.updateResidual(s)
}

func (f *workingSetForm) Collect(s *workingSetSlot, codes *matrix.Sparse) outcome {
	f.terms = f.terms[:0] // an atom above its value, so that they sort as integers
	for i, j := range s.members {
		if s.X[i] != 0 {
			f.terms = append(f.terms, uint64(j)<<32|uint64(math.Float32bits(s.X[i])))
		}
	}
	slices.Sort(f.terms)
	for _, term := range f.terms {
		codes.Add(int32(term>>32), math.Float32frombits(uint32(term)))
	}
	codes.EndRow()
	return s.reached
}
