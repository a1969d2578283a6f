package lasso

import (
	"context"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/top"
)

// This file is the pursuit of [Round] in full precision, for the codes that a backend left
// [Unresolved]. Its product is in float32, and all else in float64. It does not copy the atoms.

const (
	// So many signals fill one panel of a product.
	preciseSignals = simd.Block
	// The products of so many atoms stay in the L1 cache until they are scanned.
	preciseAtoms = 16 * simd.TileRows
)

// pursuer is one signal of the precise pursuit.
type pursuer struct {
	*leftover // holds the best code so far
	fit       leastsq.Fit
	rounds    []Round    // still to come; the last may be repeated
	open      simd.Marks // the atoms that are allowed and outside the fit
	nominees  top.List[nominee]

	residual     []float64
	squaredError float64 // of the leftover's code
	leastGain    float64
}

type nominee struct {
	atom int32
	pull float64 // with the atom and the residual at unit length
}

// pursue goes on from the codes of some rows, and replaces them. They share each round's product.
func (c *Coder) pursue(ctx context.Context, task *Task, rows []*leftover) {
	var active []*pursuer
	for _, l := range rows {
		if p := c.newPursuer(task, l); p.measure() {
			active = append(active, p)
		}
	}
	for len(active) > 0 && ctx.Err() == nil {
		c.nominate(active, task.Penalty)
		active = slices.DeleteFunc(active, func(p *pursuer) bool { return !p.round() })
	}
}

func (c *Coder) newPursuer(task *Task, l *leftover) *pursuer {
	signal := task.Signals.Row(l.row)
	p := &pursuer{
		leftover: l, fit: c.newFit(task.Penalty), rounds: Schedule(task.Terms, c.atoms.Count, c.atoms.Width),
		open: simd.NewMarks(c.atoms.Count), squaredError: math.Inf(1), leastGain: leastsq.LeastGain * simd.Dot(signal, signal),
	}
	p.fit.Begin(signal, l.atoms, nil)
	p.open.Fill(c.atoms.Count)
	for _, j := range slices.Concat(task.BarredAtoms(l.row), l.atoms) {
		p.open.Remove(j)
	}
	p.shrink(task.Terms)
	for len(p.rounds) > 1 && p.rounds[0].Terms <= len(p.fit.Terms) {
		p.rounds = p.rounds[1:]
	}
	return p
}

// nominate finds for each signal the open atoms that pull hardest on its residual.
func (c *Coder) nominate(active []*pursuer, penalty Penalty) {
	directions := simd.NewRows[float32](len(active), c.atoms.Width)
	for i, p := range active {
		direction, scale := directions.Row(i), 1/math.Sqrt(simd.DoubleDot(p.residual, p.residual))
		for k, r := range p.residual {
			direction[k] = float32(r * scale)
		}
		p.nominees = top.List[nominee]{N: p.rounds[0].Candidates - len(p.fit.Terms)}
	}
	panels, products := simd.Pack(directions), simd.NewRows[float32](preciseAtoms, len(active))
	dst, atoms := make([][]float32, preciseAtoms), make([][]float32, preciseAtoms)
	for first := 0; first < c.atoms.Count; first += preciseAtoms {
		n := min(preciseAtoms, c.atoms.Count-first)
		for k := range n {
			dst[k], atoms[k] = products.Row(k), c.atoms.Row(first+k)
		}
		simd.Product(dst[:n], atoms[:n], panels)
		for k, dots := range dst[:n] {
			j, scale := int32(first+k), 1/c.lengths[first+k]
			for i, p := range active {
				p.offer(j, penalty.Pull(float64(dots[i]))*scale)
			}
		}
	}

	// Rounding errors in a sum grow as the root of its length.
	doubt := math.Sqrt(float64(c.atoms.Width)) * 0x1p-23
	for _, p := range active {
		if best := p.nominees.Items(); len(best) == p.nominees.N && best[0].pull-best[len(best)-1].pull < doubt {
			c.nominateInFloat64(p, penalty)
		}
	}
}

// nominateInFloat64 is for a residual whose strongest atoms even float32 cannot tell apart.
func (c *Coder) nominateInFloat64(p *pursuer, penalty Penalty) {
	dots, length := make([]float64, c.atoms.Count), math.Sqrt(simd.DoubleDot(p.residual, p.residual))
	simd.WideDots(dots, p.residual, c.atoms, simd.Sequence(len(dots)))
	p.nominees = top.List[nominee]{N: p.nominees.N}
	for j, dot := range dots {
		p.offer(int32(j), penalty.Pull(dot)/length/c.lengths[j])
	}
}

func (p *pursuer) offer(j int32, pull float64) {
	if pull > 0 && p.open.Has(j) { // a zero atom's is NaN
		p.nominees.Add(pull, func() nominee { return nominee{j, pull} })
	}
}

// round lets the nominees enter and the weakest terms leave, and reports whether to go on.
func (p *pursuer) round() bool {
	round, terms, squaredError := p.rounds[0], len(p.fit.Terms), p.squaredError
	var candidates []int32
	for _, n := range p.nominees.Items() {
		candidates = append(candidates, n.atom)
	}
	p.fit.Grow(candidates, round.Reach)
	if len(p.fit.Terms) == terms {
		return false
	}
	for _, t := range p.fit.Terms {
		p.open.Remove(t.Atom)
	}
	p.shrink(round.Terms)
	if !p.measure() {
		return false
	}
	if len(p.rounds) > 1 {
		p.rounds = p.rounds[1:]
		return true
	}
	grew := len(p.fit.Terms) > terms && p.squaredError < squaredError
	return grew || p.squaredError < WorthRepeating*WorthRepeating*squaredError
}

// shrink drops the weakest term while there are too many, or it adds nothing.
func (p *pursuer) shrink(terms int) {
	for len(p.fit.Terms) > 0 {
		k, gain := p.fit.Weakest()
		if len(p.fit.Terms) <= terms && gain > p.leastGain {
			return
		}
		p.open.Add(p.fit.Terms[k].Atom)
		p.fit.Drop(k)
	}
}

// measure finds the residual, keeps the fit if it is the best so far, and reports whether any error is left.
func (p *pursuer) measure() bool {
	p.residual = p.fit.Residual(p.residual)
	squaredError := simd.DoubleDot(p.residual, p.residual)
	if squaredError < p.squaredError {
		p.squaredError = squaredError
		p.atoms, p.values = p.fit.Code(nil, nil)
	}
	return squaredError > p.leastGain
}
