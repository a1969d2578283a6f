package cpu

import (
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

const (
	// A candidate costs about as much as so many atoms do in a product.
	atomsPerCandidate = 100
	// A round nominates at least so many, and so many for each that may enter.
	leastNominees, nomineesPerEntry = 32, 3
)

// pursuitForm finds codes of a few terms, in the rounds of [lasso.Schedule]. It works at unit length,
// and leaves the true weights to the refit.
type pursuitForm struct {
	*dictionary
	product    product
	selection  selection
	candidates []int32

	terms    int // the budget of schedule
	schedule []lasso.Round
}

type pursuitSlot struct {
	job
	screen
	signal, residual []float32
	length           float64 // of the residual
	members          []int32
	weights          []float32 // of the members at unit length
	scaled           []float32 // and at their own
	rounds           int
	crowded          bool    // whether near copies filled some round, which may have kept better atoms out
	fine             bool    // whether it takes the 16-bit table
	gap              float64 // 0, or lasso.Unresolved
}

func newPursuitForm(d *dictionary, t tables) *pursuitForm {
	return &pursuitForm{dictionary: d, product: product{tables: t}}
}

func (f *pursuitForm) SignalsPerProduct() int { return f.signalsPerEstimate() }

func (f *pursuitForm) NewSlot() *pursuitSlot {
	width := f.atoms.Width
	return &pursuitSlot{screen: newScreen(f.dictionary), signal: make([]float32, width), residual: make([]float32, width)}
}

func (f *pursuitForm) Begin(s *pursuitSlot, job job) {
	if f.terms != job.Terms {
		f.terms, f.schedule = job.Terms, lasso.Schedule(job.Terms, f.atoms.Count, f.atoms.Width)
	}
	s.job, s.rounds, s.crowded, s.gap = job, 0, false, 0
	s.fine = f.product.coarse() == nil
	s.members, s.weights, s.scaled = s.members[:0], s.weights[:0], s.scaled[:0]
	s.reopen(job)
	clear(s.residual)
	simd.Centre(s.signal, job.Signals.Row(job.row), s.residual)
	f.updateResidual(s)
}

func (f *pursuitForm) updateResidual(s *pursuitSlot) {
	simd.Subtract(s.residual, s.signal, f.atoms, s.members, s.scaled)
	s.length = simd.Norm(s.residual)
}

func (f *pursuitForm) Correlate(slots []*pursuitSlot) {
	for _, s := range slots {
		doubt := math.Inf(1) // Proceed finds out whether it was too much
		if s.fine {
			doubt = 0
		}
		f.product.add(s.Probe, s.residual, s.length, doubt)
	}
	f.product.run(slots[0].Penalty)
}

func (f *pursuitForm) Proceed(s *pursuitSlot) bool {
	last := len(f.schedule) - 1
	round, before := f.schedule[min(s.rounds, last)], len(s.members)
	if s.length*s.length <= leastsq.LeastGain {
		return true
	}
	if !f.nominate(s, round) {
		if s.fine {
			s.gap = lasso.Unresolved
			return true
		}
		s.fine = true
		return false
	}
	f.selection.begin(f.dictionary, f.candidates, s.residual, s.length, s.Penalty)
	gained := f.selection.grow(s.weights, round)
	if f.selection.blurred() {
		s.gap = lasso.Unresolved
		return true
	}
	f.selection.shrink(round)
	f.adoptSelection(s)
	s.rounds++

	// Near copies and negative weights can leave a code short, and then it takes more rounds.
	short := len(s.members) < round.Terms && len(s.members) > before
	s.crowded = s.crowded || f.selection.crowded(before)
	optional := s.rounds > last && !short
	if !gained || optional && !s.crowded {
		return true
	}
	length := s.length
	f.updateResidual(s)
	return optional && !(s.length < lasso.WorthRepeating*length)
}

// nominate lists the members, and then the atoms that pull hardest. It reports whether the estimates
// are sharp enough: they must prove that one of those pulls, or that no atom does.
func (f *pursuitForm) nominate(s *pursuitSlot, round lasso.Round) (sharp bool) {
	// The very strongest atoms are worth twice as many from stripes, as a GPU takes them. So
	// fewer will do, where the rest would cost more than the product did.
	before := len(s.members)
	enough := max(leastNominees, nomineesPerEntry*(round.Reach-before), f.atoms.Count/atomsPerCandidate)
	bar := s.markStrongest(min(round.Candidates-before, enough), 0)
	if !s.fine && s.Unit*float64(bar)+s.Doubt > s.length {
		return false // an atom that was passed over may be an exact match
	}
	f.candidates = s.marked.Append(append(f.candidates[:0], s.members...))
	f.candidates = f.candidates[:min(len(f.candidates), 2*round.Candidates)] // in case of many ties
	for _, j := range f.candidates[before:] {
		if s.Unit*s.Penalty.Pull(float64(s.Estimates[j])) > s.Doubt {
			return true
		}
	}
	return s.mark(s.bar(-s.Doubt)) == 0
}

func (f *pursuitForm) adoptSelection(s *pursuitSlot) {
	for _, j := range s.members {
		s.open.Add(j)
	}
	s.members, s.weights, s.scaled = s.members[:0], s.weights[:0], s.scaled[:0]
	for _, i := range f.selection.members {
		j, weight := f.candidates[i], f.selection.c[i]
		s.open.Remove(j)
		s.members = append(s.members, j)
		s.weights = append(s.weights, weight)
		s.scaled = append(s.scaled, float32(float64(weight)/f.lengths[j]))
	}
}

func (f *pursuitForm) Collect(s *pursuitSlot, c *code) outcome {
	c.atoms, c.values = append(c.atoms, s.members...), append(c.values, s.scaled...)
	return outcome{job: s.job, gap: s.gap}
}

func resize[T any](v []T, n int) []T { return slices.Grow(v[:0], n)[:n] }
