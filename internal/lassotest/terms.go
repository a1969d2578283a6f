package lassotest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/lasso"
)

func (s suite) terms(t *testing.T) {
	t.Run("closed forms", s.largestProjections)
	t.Run("random problems", s.randomBudgets)
	t.Run("forward selection", s.asGoodAsForwardSelection)
	t.Run("planted codes", s.plantedCodes)
	t.Run("lengths", s.lengthsPlayNoPart)
	t.Run("low rank", s.dependentAtomsStayOut)
	t.Run("copies", s.copiesDoNotCrowdOutTerms)
	t.Run("near copies", s.nearCopiesKeepNoTermOut)
	t.Run("huge dimensions", s.hugeDimensionsHideNoTerm)
	t.Run("one term among huge dimensions", s.oneTermIsTheNearestAtom)
	t.Run("ordinary atoms", s.ordinaryAtomsNeedNoMorePrecision)
}

func (s suite) budget(seed uint64, signals, atoms, width, terms int) Problem {
	p := s.random(seed, signals, atoms, width, 0)
	p.Terms = terms
	return p
}

// On orthogonal atoms the best terms are the largest projections.
func (s suite) largestProjections(t *testing.T) {
	type row = []float32
	atoms := Rows(row{2, 0, 0, 0}, row{0, 1, 0, 0}, row{0, 0, 1, 0}, row{0, 0, 0, 1}, row{0, 0, 0, 0})
	for penalty, want := range map[lasso.Penalty][]float64{lasso.L1: {150, -500, 0, 0, 0}, lasso.NonNegative: {150, 0, 20, 0, 0}} {
		p := s.problem(atoms, Rows(row{300, -500, 20, 900}, row{0, 0, 0, 0}), 0)
		p.Terms, p.Penalty, p.Barred = 2, penalty, [][]int32{{3}, nil}
		result := p.Solve(t, s.backend)
		if got := p.Examine(result.Codes, 0).Code; !floats.EqualApprox(got, want, 1e-6) || len(result.Codes.Data) != 2 {
			t.Errorf("got %v, want %v and an empty code", result.Codes, want)
		}
	}
}

// Some budgets exceed the width or the number of atoms.
func (s suite) randomBudgets(t *testing.T) {
	for seed := range uint64(16) {
		rng := rand.New(rand.NewPCG(seed, 4))
		p := s.budget(seed, 1+rng.IntN(8), 1+rng.IntN(300), 1+rng.IntN(70), 1+rng.IntN(4<<(seed/2%5)))
		p.Penalty, p.Barred = lasso.Penalty(seed%2), RandomBars(rng, p.Signals.Rows, p.Atoms.Rows, 40)
		p.Floor = []float64{0, 0, 0.1}[seed%3]
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { p.CheckFit(t, p.Solve(t, s.backend)) })
	}
}

// forwardSelection returns the error left when each term is the best of all atoms, by Gram–Schmidt.
func (p Problem) forwardSelection(i int) float64 {
	r, atoms := wide(p.Signals.Row(i)), make([][]float64, p.Atoms.Rows)
	for j := range atoms {
		atoms[j] = wide(p.Atoms.Row(j))
	}
	for range p.Terms {
		gains := make([]float64, len(atoms))
		for j, atom := range atoms {
			gains[j] = math.Abs(floats.Dot(atom, r)) / floats.Norm(atom, 2)
		}
		j := floats.MaxIdx(gains)
		best := atoms[j]
		floats.Scale(1/floats.Norm(best, 2), best)
		atoms = slices.Delete(atoms, j, j+1)
		for _, v := range append(atoms, r) {
			floats.AddScaled(v, -floats.Dot(v, best), best)
		}
	}
	return floats.Dot(r, r)
}

// fade makes each column weaker than the last by a factor, as in the spectrum of real vectors.
func (p Problem) fade(factor float64) {
	for _, values := range [][]float32{p.Atoms.Data, p.Signals.Data} {
		for k := range values {
			values[k] *= float32(math.Pow(factor, float64(k%p.Atoms.Cols)))
		}
	}
}

func (s suite) asGoodAsForwardSelection(t *testing.T) {
	for _, terms := range []int{1, 7, 16, 40} {
		p := s.budget(11, 12, 250, 150, terms)
		if terms == 40 { // nearly orthogonal atoms would hide a fault in what members take from one another
			p.fade(0.98)
		}
		result, want := p.Solve(t, s.backend), 0.0
		p.CheckFit(t, result)
		for i := range p.Signals.Rows {
			want += p.forwardSelection(i)
		}
		if got := floats.Sum(result.Errors); !(got <= 1.02*want) || len(result.Codes.Data) != terms*p.Signals.Rows {
			t.Errorf("%d terms: %d in all, with error %g; forward selection has %g", terms, len(result.Codes.Data), got, want)
		}
	}
}

func (s suite) plantedCodes(t *testing.T) {
	p := s.budget(12, 6, 500, 100, 3)
	for i := range p.Signals.Rows {
		for k := range p.Signals.Row(i) {
			p.Signals.Row(i)[k] = p.Atoms.Row(i)[k] + 0.7*p.Atoms.Row(200 + i)[k] + 0.01*p.Atoms.Row(499 - i)[k]
		}
	}
	for _, p.Penalty = range []lasso.Penalty{lasso.L1, lasso.NonNegative} {
		result := p.Solve(t, s.backend)
		for i := range int32(p.Signals.Rows) {
			atoms, x := result.Codes.Row(int(i))
			if !slices.Equal(atoms, []int32{i, 200 + i, 499 - i}) || !floats.EqualApprox(wide(x), []float64{1, 0.7, 0.01}, 1e-6) {
				t.Errorf("row %d: got %v of atoms %v", i, x, atoms)
			}
		}
	}
}

func (s suite) lengthsPlayNoPart(t *testing.T) {
	for seed, decades := range []struct{ atoms, signals float64 }{{3, 0}, {0, 30}, {36, 0}, {15, 20}} {
		p := s.budget(uint64(seed), 8, 200, 50, 5)
		p.Penalty = lasso.Penalty(seed % 2)
		want, rng := p.Solve(t, s.backend), rand.New(rand.NewPCG(uint64(seed), 5))
		for j := range p.Atoms.Rows {
			scale(p.Atoms.Row(j), float32(math.Pow(10, decades.atoms*(2*rng.Float64()-1))))
		}
		for i := range p.Signals.Rows {
			factor := math.Pow(10, decades.signals*(2*rng.Float64()-1))
			scale(p.Signals.Row(i), float32(factor))
			want.Errors[i] *= factor * factor
		}
		got := p.Solve(t, s.backend)
		p.CheckFit(t, got)
		if !slices.Equal(got.Codes.Indices, want.Codes.Indices) {
			t.Fatalf("decades %v: got atoms %v, want %v", decades, got.Codes.Indices, want.Codes.Indices)
		}
		for i, e := range got.Errors {
			if !(math.Abs(e/want.Errors[i]-1) < 1e-5) {
				t.Errorf("decades %v, row %d: got error %g, want %g", decades, i, e, want.Errors[i])
			}
		}
	}
}

// The atoms span fewer dimensions than the budget, but for rounding.
func (s suite) dependentAtomsStayOut(t *testing.T) {
	for seed := range uint64(12) {
		p, rank := s.budget(seed, 4, 100, 30, 12), 2+int(seed%6)
		rng := rand.New(rand.NewPCG(seed, 6))
		for j := rank; j < p.Atoms.Rows; j++ {
			atom := make([]float64, p.Atoms.Cols)
			for k := range rank {
				floats.AddScaled(atom, rng.NormFloat64(), wide(p.Atoms.Row(k)))
			}
			copy(p.Atoms.Row(j), narrow(atom))
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { p.CheckFit(t, p.Solve(t, s.backend)) })
	}
}

// Each atom has more copies than a round has candidates.
func (s suite) copiesDoNotCrowdOutTerms(t *testing.T) {
	p := s.budget(13, 3, 1500, 20, 3)
	for j := range p.Atoms.Rows {
		copy(p.Atoms.Row(j), p.Atoms.Row(j%10))
	}
	result := p.Solve(t, s.backend)
	p.CheckFit(t, result)
	if len(result.Codes.Data) != p.Terms*p.Signals.Rows {
		t.Errorf("the codes have atoms %v", result.Codes.Indices)
	}
}

// The atoms are bumps, each with enough near copies to fill a round's candidates. The signal's five
// are wider, so a copy always adds a little, but the best code has a term for each.
func (s suite) nearCopiesKeepNoTermOut(t *testing.T) {
	bump := func(centre, width float64) (v []float64) {
		for k := range 100 {
			v = append(v, math.Exp(-math.Pow((float64(k)-centre)/width, 2)))
		}
		return v
	}
	var atoms [][]float32
	for j := range 2500 {
		atoms = append(atoms, narrow(bump(float64(j)/25, 3.5)))
	}
	signal := make([]float64, 100)
	for i, height := range []float64{2, 1.7, 1.4, 1.2, 1} {
		floats.AddScaled(signal, height, bump(float64(10+20*i), 4.5))
	}
	p := s.problem(Rows(atoms...), Rows(narrow(signal)), 0)
	p.Terms = 5
	terms := p.Solve(t, s.backend).Codes.Indices
	for i := range int32(5) {
		if !slices.ContainsFunc(terms, func(j int32) bool { return j/500 == i }) {
			t.Errorf("atoms %v leave out bump %d", terms, i)
		}
	}
}
