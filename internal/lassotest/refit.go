package lassotest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/lasso"
)

// CheckFit fails the test unless every code is feasible, is least squares on its support, has no
// term under the floor or beyond the budget, is no worse than an empty one, and is truly reported.
func (p Problem) CheckFit(t *testing.T, result lasso.Result) {
	t.Helper()
	for i := range p.Signals.Rows {
		truth, length := p.Examine(result.Codes, i), floats.Norm(wide(p.Signals.Row(i)), 2)
		p.checkFeasible(t, truth, i)
		atoms, _ := result.Codes.Row(i)
		if p.Terms > 0 && len(atoms) > p.Terms || !(truth.Error <= length*length*(1+1e-12)) {
			t.Fatalf("row %d has %d terms and error %g, for a signal of length %g", i, len(atoms), truth.Error, length)
		}
		for _, j := range atoms {
			atomLength := floats.Norm(wide(p.Atoms.Row(int(j))), 2)
			if slope := truth.Correlations[j] / atomLength / length; !(math.Abs(slope) < 1e-5) {
				t.Fatalf("row %d is not least squares: atom %d has slope %g", i, j, slope)
			}
			if weight := math.Abs(truth.Code[j]) * atomLength; weight == 0 || weight < p.Floor*(1-1e-6) {
				t.Fatalf("row %d keeps atom %d at weight %g; the floor is %g", i, j, weight, p.Floor)
			}
		}
		if !(math.Abs(truth.Error-result.Errors[i]) <= 1e-6*length*length) {
			t.Fatalf("row %d has error %g and reports %g", i, truth.Error, result.Errors[i])
		}
		if !(result.Gaps[i] <= p.WithDefaults().Tolerance) {
			t.Fatalf("row %d reports gap %g", i, result.Gaps[i])
		}
	}
}

// prune follows the rule of Params.Floor, with a new QR factor for each fit.
func (p Problem) prune(t *testing.T, i int, support []int32) []int32 {
	t.Helper()
	support = slices.Clone(support)
	for len(support) > 0 {
		columns := mat.NewDense(p.Atoms.Cols, len(support), nil)
		for k, j := range support {
			atom := wide(p.Atoms.Row(int(j)))
			floats.Scale(1/floats.Norm(atom, 2), atom)
			columns.SetCol(k, atom)
		}
		var x mat.VecDense
		must(t, x.SolveVec(columns, mat.NewVecDense(p.Atoms.Cols, wide(p.Signals.Row(i)))))
		weights := x.RawVector().Data
		for k, weight := range weights {
			weights[k] = p.Penalty.Pull(weight)
		}
		lightest := floats.MinIdx(weights)
		if weights[lightest] >= p.Floor {
			break
		}
		support = slices.Delete(support, lightest, lightest+1)
	}
	return support
}

func (s suite) refit(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 3))
			p := s.random(seed, 10, 50+rng.IntN(150), 40+rng.IntN(40), 0.2+0.2*rng.Float64())
			p.Penalty, p.Barred = lasso.Penalty(seed%2), RandomBars(rng, p.Signals.Rows, p.Atoms.Rows, 4)
			for j := range p.Atoms.Rows {
				scale(p.Atoms.Row(j), 0.6+0.8*rng.Float32())
			}
			plain := p.SolveBare(t, s.backend)
			p.Refit, p.Floor = true, []float64{0, 0.1, 0.2, 5}[seed/2]
			refitted := p.SolveBare(t, s.backend)
			p.CheckFit(t, refitted)
			for i := range p.Signals.Rows {
				before, _ := plain.Codes.Row(i)
				after, _ := refitted.Codes.Row(i)
				if want := p.prune(t, i, before); !slices.Equal(after, want) {
					t.Errorf("row %d: %v became %v, want %v", i, before, after, want)
				}
			}
		})
	}

	// A code that is not certified is left to the Coder, as are those of a tolerance beyond float32.
	p := s.random(3, 10, 200, 50, 0.05)
	p.Refit, p.Floor, p.MaxSteps = true, 0.05, 3
	if left := p.SolveBare(t, s.backend).Errors; slices.ContainsFunc(left, func(e float64) bool { return !math.IsNaN(e) }) {
		t.Errorf("uncertified codes have errors %v, want NaN", left)
	}
	p.MaxSteps = 0
	for _, p.Tolerance = range []float64{lasso.DefaultTolerance, exact} {
		p.CheckFit(t, p.Solve(t, s.backend))
	}
}

// Refitted codes are poor lasso codes, but they must serve as a start.
func (s suite) refitOfASweep(t *testing.T) {
	p := s.random(10, 10, 150, 60, 0)
	p.Penalty, p.Refit, p.Tolerance = lasso.NonNegative, true, 1e-5
	for _, p.Alpha = range []float64{0.5, 0.35, 0.2} {
		p.Floor = 0.3 * p.Alpha
		cold := p
		cold.Start.Ends, cold.Start.Indices, cold.Start.Data = nil, nil, nil
		got, want := p.Solve(t, s.backend), cold.Solve(t, s.backend)
		p.CheckFit(t, got)
		if !slices.Equal(got.Codes.Indices, want.Codes.Indices) {
			t.Errorf("α = %g: a warm start keeps atoms %v, and a cold one %v", p.Alpha, got.Codes.Indices, want.Codes.Indices)
		}
		p.Start = got.Codes
	}
}
