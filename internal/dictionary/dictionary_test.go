package dictionary_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/dictionary"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// planted returns random unit atoms, and signals that are each the sum of two.
func planted(size int) (atoms, signals matrix.Dense) {
	rng := rand.New(rand.NewPCG(1, 2))
	atoms, signals = matrix.NewDense(size, 30), matrix.NewDense(2000, 30)
	for j := range size {
		for k := range atoms.Cols {
			atoms.Row(j)[k] = float32(rng.NormFloat64())
		}
		simd.Normalize(atoms.Row(j))
	}
	for i := range signals.Rows {
		for _, j := range rng.Perm(size)[:2] {
			weight := 0.3 + rng.Float32()
			for k, x := range atoms.Row(j) {
				signals.Row(i)[k] += weight * x
			}
		}
	}
	return atoms, signals
}

// 8 atoms have dense codes and 60 sparse ones, which take different ways to their moments.
func TestPlantedAtomsAreFoundAsTheObjectiveFalls(t *testing.T) {
	for size, penalty := range map[int]lasso.Penalty{8: lasso.NonNegative, 60: lasso.L1} {
		atoms, signals := planted(size)
		a, last := dictionary.Alternation{Backend: cpu.Backend{}, Params: lasso.Params{Alpha: 0.3, Penalty: penalty}, Signals: signals}, math.Inf(1)
		err := a.Learn(t.Context(), size, 40, 1, func(round int, objective float64) {
			if !(objective <= last*(1+lasso.DefaultTolerance)) {
				t.Errorf("%d atoms: round %d took the objective from %g to %g", size, round, last, objective)
			}
			last = objective
		})
		if err != nil {
			t.Fatal(err)
		}
		found := 0
		for j := range size {
			if slices.ContainsFunc(simd.Sequence(size), func(k int32) bool { return math.Abs(simd.Dot(atoms.Row(j), a.Atoms.Row(int(k)))) > 0.98 }) {
				found++
			}
		}
		if 10*found < 8*size { // the problem has local minima
			t.Errorf("found %d of %d atoms", found, size)
		}
	}
}

// One atom's best place is Σxy/Σx², or that scaled to unit length.
func TestAnAtomStaysInTheUnitBall(t *testing.T) {
	for x, want := range map[float32][]float32{10: {0.3, 0.4, 1, 0}, 1: {0.6, 0.8, 1, 0}} {
		a := dictionary.Alternation{Signals: matrix.Dense{Rows: 1, Cols: 2, Data: []float32{3, 4}}, Atoms: matrix.Dense{Rows: 2, Cols: 2, Data: []float32{0, 1, 1, 0}}}
		a.Codes = matrix.Sparse{Cols: 2, Ends: []int64{1}, Indices: []int32{0}, Data: []float32{x}}
		if a.FitAtoms(); !slices.EqualFunc(a.Atoms.Data, want, func(a, b float32) bool { return max(a-b, b-a) < 1e-6 }) {
			t.Errorf("with the code %g the atoms are %v, want %v", x, a.Atoms.Data, want)
		}
	}
}
