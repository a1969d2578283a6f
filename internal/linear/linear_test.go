package linear_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// random has a zero in about every other place.
func random(rows, cols int) matrix.Dense {
	m, rng := matrix.NewDense(rows, cols), rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	for i := range m.Data {
		m.Data[i] = max(float32(rng.NormFloat64()), 0)
	}
	return m
}

func wide(m matrix.Dense) *mat.Dense {
	w := mat.NewDense(m.Rows, m.Cols, nil)
	w.Apply(func(i, j int, _ float64) float64 { return float64(m.Row(i)[j]) }, w)
	return w
}

func expectProduct(t *testing.T, name string, got matrix.Dense, a, b mat.Matrix) {
	t.Helper()
	var want mat.Dense
	if want.Mul(a, b); !mat.EqualApprox(wide(got), &want, 1e-4) {
		t.Errorf("%s is wrong at %d × %d", name, got.Rows, got.Cols)
	}
}

func TestProductsAgreeWithGonum(t *testing.T) {
	for _, size := range [][3]int{{1, 1, 1}, {7, 33, 5}, {800, 50, 131}} {
		a, b, c := random(size[0], size[1]), random(size[1], size[2]), random(size[0], size[2])
		expectProduct(t, "Times", linear.Times(a, b), wide(a), wide(b))
		expectProduct(t, "Cross", linear.Cross(a, c), wide(a).T(), wide(c))
		expectProduct(t, "SparseTimes", linear.SparseTimes(linear.Compress(a), b), wide(a), wide(b))
		transposed := linear.Transpose(linear.Compress(a))
		if transposed.Check() != nil || !mat.Equal(wide(linear.Expand(transposed)), wide(a).T()) {
			t.Errorf("Transpose is wrong at %v", size)
		}
	}
}

func TestOrthonormalKeepsTheSpanInSpiteOfAZeroColumn(t *testing.T) {
	m := random(500, 20)
	for i := range m.Rows {
		m.Row(i)[3] = 0
	}
	q, unit := linear.Orthonormal(m), matrix.NewDense(20, 20)
	for j := range unit.Rows {
		unit.Row(j)[j] = 1
	}
	unit.Row(3)[3] = 0
	expectProduct(t, "QᵀQ", unit, wide(q).T(), wide(q))
	expectProduct(t, "the projection", m, wide(q), wide(linear.Cross(q, m)))
}

func TestTheScreenFindsTheExactlyNearestAtoms(t *testing.T) {
	atoms, signals := linear.Gaussian(500, 40, rand.NewPCG(1, 1)), linear.Gaussian(70, 40, rand.NewPCG(2, 2))
	for i := range atoms.Data { // in groups of near copies, which 16 bits cannot tell apart
		atoms.Data[i] = atoms.Data[i%(10*atoms.Cols)] + 1e-4*atoms.Data[len(atoms.Data)-1-i]
	}
	for row := range slices.Chunk(atoms.Data, atoms.Cols) {
		simd.Normalize(row)
	}
	for row := range slices.Chunk(signals.Data, signals.Cols) {
		simd.Normalize(row)
	}
	screen := linear.NewScreen(atoms)
	screen.Each(signals, func(row int, probe *simd.Probe) {
		for _, sign := range []int{1, -1} {
			pull := func(j int32) float64 { return float64(sign) * simd.Dot(signals.Row(row), atoms.Row(int(j))) }
			want := simd.Sequence(atoms.Rows)
			slices.SortStableFunc(want, func(i, j int32) int { return cmp.Compare(pull(j), pull(i)) })
			if got := screen.Nearest(signals.Row(row), probe, sign, 3); !slices.Equal(got, want[:3]) {
				t.Errorf("row %d, sign %d: got %d, want %d", row, sign, got, want[:3])
			}
		}
	})
}
