// Package lassotest is the test suite that every [lasso.Backend] must pass. Its truth is
// closed forms and the duality gap, worked out apart from the code under test.
package lassotest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// A gap of g pins coefficients only to about √g, so tests of their values ask for this one.
const exact = 1e-12

type suite struct {
	backend lasso.Backend
	form    lasso.Form
}

// Run tests a backend in both forms.
func Run(t *testing.T, backend lasso.Backend) {
	for _, form := range []lasso.Form{lasso.WorkingSet, lasso.Dense} {
		s := suite{backend, form}
		for _, test := range []struct {
			name string
			run  func(*testing.T)
		}{
			{"closed forms", s.closedForms},
			{"random problems", s.randomProblems},
			{"atoms at the threshold", s.atomsAtTheThreshold},
			{"a few long atoms", s.longAtoms},
			{"warm starts", s.warmStarts},
			{"many barred atoms", s.manyBarredAtoms},
			{"refit", s.refit},
			{"refit of a sweep", s.refitOfASweep},
			{"step cap", s.stepCap},
			{"cancellation", s.cancellation},
			{"concurrent batches", s.concurrentBatches},
			{"repeated atom", s.repeatedAtom},
			{"scaling", s.scaling},
			{"small alpha", s.smallAlpha},
			{"near copies", s.nearCopies},
			{"huge dimensions", s.lassoOnHugeDimensions},
		} {
			t.Run(form.String()+"/"+test.name, test.run)
		}
	}
	t.Run("trees", suite{backend: backend}.trees)
	t.Run("terms", suite{backend: backend}.terms)
}

func (s suite) problem(atoms, signals matrix.Dense, alpha float64) Problem {
	return Problem{atoms, lasso.Batch{Signals: signals}, lasso.Params{Alpha: alpha, Form: s.form}}
}

func (s suite) random(seed uint64, signals, atoms, width int, alpha float64) Problem {
	rng := rand.New(rand.NewPCG(seed, 0))
	return s.problem(Random(rng, atoms, width), Random(rng, signals, width), alpha)
}

func (s suite) closedForms(t *testing.T) {
	type row = []float32
	identity := Rows(row{1, 0}, row{0, 1})
	for _, c := range []struct {
		name    string
		atoms   matrix.Dense
		y       row
		penalty lasso.Penalty
		barred  [][]int32
		want    []float64
	}{
		{name: "one term", atoms: identity, y: row{1, 0}, want: []float64{0.75, 0}},
		{name: "a tie", atoms: identity, y: row{1, 1}, want: []float64{0.75, 0.75}},
		{name: "negative", atoms: identity, y: row{-1, 1}, want: []float64{-0.75, 0.75}},
		{name: "nonnegative", atoms: identity, y: row{-1, 1}, penalty: lasso.NonNegative, want: []float64{0, 0.75}},
		{name: "barred", atoms: identity, y: row{1, 1}, barred: [][]int32{{0}}, want: []float64{0, 0.75}},
		{name: "the only atom barred", atoms: Rows(row{1}), y: row{1}, barred: [][]int32{{0}}, want: []float64{0}},
		{name: "on the threshold", atoms: identity, y: row{0.25, 0.1}, want: []float64{0, 0}},
		{name: "zero signal", atoms: identity, y: row{0, 0}, want: []float64{0, 0}},
		{name: "zero atom", atoms: Rows(row{0, 0}, row{1, 0}), y: row{1, 1}, want: []float64{0, 0.75}},
		{name: "all atoms zero", atoms: Rows(row{0, 0}), y: row{1, 1}, want: []float64{0}},
		{name: "long and short atoms", atoms: Rows(row{2, 0}, row{0, 0.5}), y: row{1, 1}, want: []float64{0.4375, 1}},
		{name: "one dimension", atoms: Rows(row{1}, row{-2}), y: row{3}, want: []float64{0, -1.4375}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := s.problem(c.atoms, Rows(c.y), 0.5)
			p.Penalty, p.Barred = c.penalty, c.barred
			p.Certify(t, p.SolveBare(t, s.backend))
			p.Tolerance = exact
			if got := p.Examine(p.Solve(t, s.backend).Codes, 0).Code; !floats.EqualApprox(got, c.want, 1e-6) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func (s suite) randomProblems(t *testing.T) {
	for seed := range uint64(40) {
		rng := rand.New(rand.NewPCG(seed, 1))
		p := s.random(seed, 1+rng.IntN(40), 1+rng.IntN(200), 12+rng.IntN(60), 0.1+0.6*rng.Float64())
		p.Penalty = lasso.Penalty(seed % 2)
		p.Barred = RandomBars(rng, p.Signals.Rows, p.Atoms.Rows, 4)
		if len(p.Barred[0]) > 0 {
			copy(p.Signals.Row(0), p.Atoms.Row(int(p.Barred[0][0]))) // as a basis word is
		}
		for j := 0; seed%3 == 0 && j < p.Atoms.Rows; j++ {
			scale(p.Atoms.Row(j), 0.2+1.5*rng.Float32())
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { p.Certify(t, p.SolveBare(t, s.backend)) })
	}
}

// Each signal's optimal residual meets an extra atom just over the threshold. It pulls
// more weakly at the start, and is too close to call for a low-precision product.
func (s suite) atomsAtTheThreshold(t *testing.T) {
	p := s.random(1, 100, 300, 64, 0.3)
	p.Tolerance = exact
	optimum := p.Solve(t, s.backend)
	for i := range p.Signals.Rows {
		r := wide(p.Signals.Row(i))
		atoms, x := optimum.Codes.Row(i)
		for k, j := range atoms {
			floats.AddScaled(r, -float64(x[k]), wide(p.Atoms.Row(int(j))))
		}
		floats.Scale((1+1e-4)*p.Alpha/2/floats.Dot(r, r), r)
		for _, value := range r {
			p.Atoms.Data = append(p.Atoms.Data, float32(value))
		}
		p.Atoms.Rows++
	}
	p.Tolerance = 1e-5
	p.Certify(t, p.SolveBare(t, s.backend))

	// From the old optimum, the first product alone decides whether that atom is seen.
	p.Start = optimum.Codes
	p.Start.Cols = p.Atoms.Rows
	p.Certify(t, p.SolveBare(t, s.backend))
}

// Some of the long atoms enter by their length alone, and one is barred.
func (s suite) longAtoms(t *testing.T) {
	for seed, factor := range []float32{1.3, 4} {
		p := s.random(uint64(seed), 20, 150, 60, 0.4)
		p.Penalty, p.Barred = lasso.Penalty(seed%2), slices.Repeat([][]int32{{1}}, p.Signals.Rows)
		for j := range 7 {
			scale(p.Atoms.Row(j), factor)
		}
		p.Certify(t, p.SolveBare(t, s.backend))
	}
}

func (s suite) warmStarts(t *testing.T) {
	p := s.random(2, 30, 150, 40, 0.4)
	p.Start = p.SolveBare(t, s.backend).Codes
	p.Alpha = 0.2
	result := p.SolveBare(t, s.backend)
	p.Certify(t, result)

	// One step could not reach the optimum from anywhere else.
	p.Start, p.MaxSteps = result.Codes, 1
	p.Certify(t, p.SolveBare(t, s.backend))

	p.Penalty, p.MaxSteps, p.Barred = lasso.NonNegative, 0, nil
	for i := range p.Signals.Rows {
		atoms, _ := p.Start.Row(i)
		p.Barred = append(p.Barred, atoms[:len(atoms)/2])
	}
	p.Certify(t, p.Solve(t, s.backend))
}

// Each signal loses the atoms that it wants most, again and again.
func (s suite) manyBarredAtoms(t *testing.T) {
	p := s.random(9, 6, 300, 40, 0.2)
	p.Barred = make([][]int32, p.Signals.Rows)
	for range 6 {
		result := p.SolveBare(t, s.backend)
		p.Certify(t, result)
		for i := 1; i < p.Signals.Rows; i++ {
			atoms, _ := result.Codes.Row(i)
			p.Barred[i] = append(p.Barred[i], atoms...)
		}
	}
}

func (s suite) stepCap(t *testing.T) {
	p := s.random(3, 10, 200, 50, 0.05)
	p.MaxSteps = 3
	for _, result := range []lasso.Result{p.SolveBare(t, s.backend), p.Solve(t, s.backend)} {
		for i, gap := range result.Gaps {
			if truth := p.Examine(result.Codes, i); !(gap > lasso.DefaultTolerance && math.Abs(gap-truth.Gap) < 0.01) {
				t.Errorf("row %d reports gap %g, and has %g", i, gap, truth.Gap)
			}
		}
	}
}

func (s suite) cancellation(t *testing.T) {
	p := s.random(4, 50, 100, 30, 0.2)
	solver := p.load(t, s.backend)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := solver.Solve(ctx, p.task()); !errors.Is(err, context.Canceled) {
		t.Fatalf("got error %v", err)
	}
	result, err := solver.Solve(t.Context(), p.task())
	must(t, err)
	p.Certify(t, result)
}

func (s suite) concurrentBatches(t *testing.T) {
	problems := make([]Problem, 6)
	for i := range problems {
		problems[i] = s.random(5, 1+20*i, 90, 33, 0.5-0.05*float64(i))
	}
	solver := problems[0].load(t, s.backend)
	results, errs := make([]lasso.Result, len(problems)), make([]error, len(problems))
	var running sync.WaitGroup
	for i, p := range problems {
		running.Go(func() { results[i], errs[i] = solver.Solve(t.Context(), p.task()) })
	}
	running.Wait()
	must(t, errors.Join(errs...))
	for i, p := range problems {
		p.Certify(t, results[i])
	}
}

func (s suite) repeatedAtom(t *testing.T) {
	p := s.problem(Rows([]float32{1, 0}, []float32{1, 0}), Rows([]float32{1, 0}), 0.5)
	p.Certify(t, p.SolveBare(t, s.backend))
	for refit, want := range map[bool]float64{false: 0.75, true: 1} {
		p.Refit, p.Tolerance = refit, exact
		code, again := p.Examine(p.Solve(t, s.backend).Codes, 0).Code, p.Examine(p.Solve(t, s.backend).Codes, 0).Code
		if !(math.Abs(floats.Sum(code)-want) < 1e-6) || floats.Min(code) < 0 || !slices.Equal(code, again) {
			t.Errorf("refit %v: got %v and then %v, want a sum of %g", refit, code, again, want)
		}
	}
}

func (s suite) scaling(t *testing.T) {
	unscaled := s.random(6, 5, 12, 30, 0.2)
	unscaled.Tolerance = exact
	want := unscaled.Solve(t, s.backend).Codes
	for _, factor := range []float32{1e-3, 1e3, 1e-25, 1e25} {
		p := s.random(6, 5, 12, 30, 0.2*float64(factor))
		scale(p.Signals.Data, factor)
		result := p.Solve(t, s.backend)
		p.Certify(t, result)
		for i := range p.Signals.Rows {
			got := p.Examine(result.Codes, i).Code
			floats.Scale(1/float64(factor), got)
			if want := unscaled.Examine(want, i).Code; !floats.EqualApprox(got, want, 1e-3) {
				t.Errorf("times %g, row %d: got %v, want %v", factor, i, got, want)
			}
		}
	}
}

// Rounding a code to float32 spoils a gap this fine, so its objective is judged instead:
// against that of a code certified a million times more tightly.
func (s suite) smallAlpha(t *testing.T) {
	for _, alpha := range []float64{1e-3, 1e-5} {
		p := s.random(7, 4, 120, 24, alpha)
		result := p.Solve(t, s.backend)
		p.Tolerance = 1e-10
		best := p.Solve(t, s.backend)
		for i, gap := range result.Gaps {
			atoms, _ := result.Codes.Row(i)
			got, want := p.Examine(result.Codes, i).Objective, p.Examine(best.Codes, i).Objective
			if !(gap <= lasso.DefaultTolerance && got <= want*(1+lasso.DefaultTolerance)) || len(atoms) < 22 {
				t.Errorf("α = %g, row %d: gap %g, %d terms, objective %g against %g", alpha, i, gap, len(atoms), got, want)
			}
		}
	}
}

func (s suite) nearCopies(t *testing.T) {
	for _, spread := range []float32{0, 1e-4, 1e-2} {
		p := s.random(8, 4, 100, 20, 0.1)
		for j := 10; j < p.Atoms.Rows; j++ {
			for k, original := range p.Atoms.Row(j % 10) {
				p.Atoms.Row(j)[k] = original + spread*p.Atoms.Row(j)[k]
			}
		}
		p.Certify(t, p.Solve(t, s.backend))
	}
}

func scale(v []float32, factor float32) {
	for i := range v {
		v[i] *= factor
	}
}
