package leastsq_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/internal/simd"
)

// byQR returns gonum's least squares on the atoms of some terms, and its residual.
func byQR(t *testing.T, atoms simd.Rows[float32], terms []leastsq.Term, y []float32) (x, residual []float64) {
	t.Helper()
	a, b := mat.NewDense(len(y), len(terms), nil), mat.NewVecDense(len(y), simd.Widen(nil, y)[:len(y)])
	for k, term := range terms {
		a.SetCol(k, simd.Widen(nil, atoms.Row(int(term.Atom)))[:len(y)])
	}
	var solution, fitted mat.VecDense
	if err := solution.SolveVec(a, b); err != nil {
		t.Fatal(err)
	}
	fitted.MulVec(a, &solution)
	b.SubVec(b, &fitted)
	return solution.RawVector().Data, b.RawVector().Data
}

func checkAgainstQR(t *testing.T, f *leastsq.Fit, y []float32) {
	t.Helper()
	x, residual := byQR(t, f.Atoms, f.Terms, y)
	squared, least := floats.Dot(residual, residual), math.Inf(1)
	for k, term := range f.Terms {
		_, without := byQR(t, f.Atoms, slices.Delete(slices.Clone(f.Terms), k, k+1), y)
		least = min(least, floats.Dot(without, without)-squared)
		if !(math.Abs(term.Weight-x[k]) < 1e-9) {
			t.Fatalf("weight %g, want %g", term.Weight, x[k])
		}
	}
	if _, gain := f.Weakest(); !(math.Abs(gain-least) < 1e-9 && math.Abs(f.SquaredError()-squared) < 1e-9) {
		t.Fatalf("gain %g and error %g, want %g and %g", gain, f.SquaredError(), least, squared)
	}
	if got := f.Residual(nil)[:len(y)]; !floats.EqualApprox(got, residual, 1e-9) {
		t.Fatalf("residual %v, want %v", got, residual)
	}
}

func TestEveryStepLeavesLeastSquares(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	f := leastsq.Fit{Atoms: simd.View(make([]float32, 13*24), 24)}
	for range 10 {
		for i := range f.Atoms.Data {
			f.Atoms.Data[i] = float32(random.NormFloat64() + 1)
		}
		y := f.Atoms.Row(12)
		f.Begin(y, []int32{0, 1, 2, 1, 3, 4, 5}, nil)
		for range 30 {
			checkAgainstQR(t, &f, y)
			j := random.Int32N(12)
			member := slices.ContainsFunc(f.Terms, func(t leastsq.Term) bool { return t.Atom == j })
			if f.Add(j) == member {
				t.Fatalf("atom %d is a member: %t, and Add says the same", j, member)
			}
			if member && len(f.Terms) > 2 {
				weakest, _ := f.Weakest()
				f.Drop(weakest)
			}
		}
	}
}
