package lassotest

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Problem is a batch with its atoms and parameters.
type Problem struct {
	Atoms matrix.Dense
	lasso.Batch
	lasso.Params
}

// Rows makes a matrix from its rows.
func Rows(rows ...[]float32) matrix.Dense {
	m := matrix.Dense{Cols: len(rows[0])}
	for _, row := range rows {
		m.Append(row)
	}
	return m
}

// Random returns rows about one unit long that share a common part, as word vectors do.
func Random(rng *rand.Rand, rows, cols int) matrix.Dense {
	m := matrix.NewDense(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32((rng.NormFloat64() + 0.3) / math.Sqrt(float64(cols)))
	}
	return m
}

// RandomBars returns a list of up to most barred atoms for each signal, with some repeats.
func RandomBars(rng *rand.Rand, signals, atoms, most int) [][]int32 {
	lists := make([][]int32, signals)
	for i := range lists {
		for range rng.IntN(most + 1) {
			lists[i] = append(lists[i], rng.Int32N(int32(atoms)))
		}
	}
	return lists
}

// Solve runs the problem through a [lasso.Coder].
func (p Problem) Solve(t *testing.T, backend lasso.Backend) lasso.Result {
	t.Helper()
	coder, err := lasso.NewCoder(backend, p.Atoms)
	must(t, err)
	defer func() { must(t, coder.Close()) }()
	result, err := coder.Solve(t.Context(), p.Batch, p.Params)
	must(t, err)
	must(t, result.Codes.Check())
	return result
}

// task is the problem as a bare solver takes it, with no float64 finish to hide its faults.
func (p Problem) task() lasso.Task {
	task := lasso.Task{Batch: p.Batch, Params: p.WithDefaults(), Targets: make([]float64, p.Signals.Rows)}
	for i := range task.Targets {
		task.Targets[i] = 0.9 * task.Tolerance
	}
	return task
}

func (p Problem) load(t *testing.T, backend lasso.Backend) lasso.Solver {
	t.Helper()
	solver, err := backend.Load(p.Atoms)
	must(t, err)
	t.Cleanup(func() { must(t, solver.Close()) })
	return solver
}

// SolveBare runs the problem on the backend alone.
func (p Problem) SolveBare(t *testing.T, backend lasso.Backend) lasso.Result {
	t.Helper()
	result, err := p.load(t, backend).Solve(t.Context(), p.task())
	must(t, err)
	must(t, result.Codes.Check())
	return result
}

// Truth is what a code really achieves, worked out in float64 from the textbook formulas.
type Truth struct {
	Code, Correlations    []float64
	Error, Objective, Gap float64
}

// Examine scores row i of some codes.
func (p Problem) Examine(codes matrix.Sparse, i int) Truth {
	truth := Truth{Code: make([]float64, p.Atoms.Rows), Correlations: make([]float64, p.Atoms.Rows)}
	y, r := wide(p.Signals.Row(i)), wide(p.Signals.Row(i))
	atoms, values := codes.Row(i)
	for k, j := range atoms {
		truth.Code[j] = float64(values[k])
		floats.AddScaled(r, -truth.Code[j], wide(p.Atoms.Row(int(j))))
	}
	worst := p.Alpha / 2
	for j := range truth.Correlations {
		c := floats.Dot(r, wide(p.Atoms.Row(j)))
		if truth.Correlations[j] = c; !slices.Contains(p.BarredAtoms(i), int32(j)) && (c > 0 || p.Penalty == lasso.L1) {
			worst = max(worst, math.Abs(c))
		}
	}
	truth.Error = floats.Dot(r, r)
	truth.Objective = truth.Error + p.Alpha*floats.Norm(truth.Code, 1)
	if p.Penalty == lasso.Tree {
		for _, barred := range p.BarredAtoms(i) {
			truth.Correlations[barred] = 0
		}
		truth.Objective = truth.Error + p.Alpha*TreeNorm(p.Forest, truth.Code)
		worst = max(p.Alpha/2, p.Forest.DualNorm(narrow(truth.Correlations)))
	}
	floats.Scale(p.Alpha/2/worst, r)
	if dual := 2*floats.Dot(r, y) - floats.Dot(r, r); truth.Objective != 0 {
		truth.Gap = 1 - dual/truth.Objective
	}
	return truth
}

// Certify fails the test unless every code is feasible, within the tolerance, and truly reported.
func (p Problem) Certify(t *testing.T, result lasso.Result) {
	t.Helper()
	if result.Codes.Rows() != p.Signals.Rows || result.Codes.Cols != p.Atoms.Rows {
		t.Fatalf("the codes are %d × %d", result.Codes.Rows(), result.Codes.Cols)
	}
	tolerance := p.WithDefaults().Tolerance
	for i := range p.Signals.Rows {
		truth := p.Examine(result.Codes, i)
		p.checkFeasible(t, truth, i)
		if !(truth.Gap <= tolerance && result.Gaps[i] <= tolerance) {
			t.Fatalf("row %d has gap %g and reports %g; the tolerance is %g", i, truth.Gap, result.Gaps[i], tolerance)
		}
		if !(math.Abs(truth.Error-result.Errors[i]) <= 1e-5*truth.Objective) {
			t.Fatalf("row %d has error %g and reports %g", i, truth.Error, result.Errors[i])
		}
	}
}

func (p Problem) checkFeasible(t *testing.T, truth Truth, i int) {
	t.Helper()
	for _, barred := range p.BarredAtoms(i) {
		if truth.Code[barred] != 0 {
			t.Fatalf("row %d uses its barred atom %d", i, barred)
		}
	}
	if p.Penalty == lasso.NonNegative && floats.Min(truth.Code) < 0 {
		t.Fatalf("row %d has a negative term", i)
	}
}

func wide(v []float32) []float64 {
	w := make([]float64, len(v))
	for i, x := range v {
		w[i] = float64(x)
	}
	return w
}

func narrow(v []float64) []float32 {
	n := make([]float32, len(v))
	for i, x := range v {
		n[i] = float32(x)
	}
	return n
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
