// Package omp is orthogonal matching pursuit as scikit-learn defines it: add the atom with the
// largest product with the residual, whatever its length, and fit all terms again. It exists so
// that the Python package's SparseCoder gives scikit-learn's codes. Package lasso's own pursuit is
// faster and as good on the whole, but it is worse on some rows and better on others.
//
// k terms on n atoms of width d cost O(knd) a signal.
package omp

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Under this share of the signal's squared length, an error is float32's rounding of the input.
const exact = 1e-14

// Backend heeds only Params.Terms, and bars no atom.
type Backend struct{}

// Name is "cpu".
func (Backend) Name() string { return "cpu" }

// Load packs the atoms.
func (Backend) Load(atoms matrix.Dense) (lasso.Solver, error) {
	return &solver{atoms, simd.Pack(simd.PadRows(atoms.Data, atoms.Cols))}, nil
}

type solver struct {
	atoms  matrix.Dense
	panels simd.Panels[float32]
}

func (*solver) Appetite() lasso.Appetite {
	return lasso.Appetite{Rows: 8 * simd.TileRows, InFlight: parallel.Workers()}
}

func (*solver) Close() error { return nil }

// Solve takes all signals through each step together, so that the step is one product.
func (s *solver) Solve(ctx context.Context, task lasso.Task) (lasso.Result, error) {
	rows := task.Signals.Rows
	directions := simd.NewRows[float32](rows, s.atoms.Cols)
	products := simd.NewRows[float32](rows, s.atoms.Rows)
	codes := make([]*code, rows)
	for i := range codes {
		codes[i] = &code{signal: task.Signals.Row(i), residual: make([]float64, s.atoms.Cols), direction: directions.Row(i)}
		codes[i].fit(s.atoms)
	}
	active := slices.Clone(codes)
	for step := 0; step < min(task.Terms, s.atoms.Cols) && len(active) > 0 && ctx.Err() == nil; step++ {
		dst, left := make([][]float32, len(active)), make([][]float32, len(active))
		for k, c := range active {
			dst[k], left[k] = products.Row(k), c.direction
		}
		simd.Product(dst, left, s.panels)
		growing := active[:0]
		for k, c := range active {
			if c.add(s.atoms, largest(dst[k][:s.atoms.Rows])) {
				growing = append(growing, c)
			}
		}
		active = growing
	}

	result := lasso.Result{Codes: matrix.Sparse{Cols: s.atoms.Rows}, Gaps: make([]float64, rows)}
	for _, c := range codes {
		order := simd.Sequence(len(c.atoms))
		slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(c.atoms[a], c.atoms[b]) })
		for _, k := range order {
			result.Codes.Add(c.atoms[k], float32(c.x[k]))
		}
		result.Codes.EndRow()
		result.Errors = append(result.Errors, c.squaredError)
	}
	return result, ctx.Err()
}

// largest returns the first place of the largest size.
func largest(values []float32) int32 {
	const sign = 1 << 31
	var best, size uint32
	for j, x := range values {
		if bits := math.Float32bits(x) &^ sign; bits > size {
			best, size = uint32(j), bits
		}
	}
	return int32(best)
}

// code is one signal's terms so far, fitted in float64.
type code struct {
	signal       []float32
	atoms        []int32
	factor       leastsq.Cholesky
	dots, x      []float64 // of each term: atom·signal, and the weight
	residual     []float64
	squaredError float64
	direction    []float32 // the residual at unit length, so that its products stay in range
}

// add takes in atom j, and reports whether it did. It does not once no atom can lower the error.
func (c *code) add(atoms matrix.Dense, j int32) bool {
	atom, k := atoms.Row(int(j)), len(c.atoms)
	row := make([]float64, k, k+1)
	for i, other := range c.atoms {
		row[i] = simd.Dot(atom, atoms.Row(int(other)))
	}
	factor, added := c.factor.With(row, simd.Dot(atom, atom), leastsq.Dependent)
	if !added || c.squaredError <= exact*simd.Dot(c.signal, c.signal) {
		return false
	}
	c.atoms, c.factor = append(c.atoms, j), factor
	c.dots = append(c.dots, simd.Dot(atom, c.signal))
	c.fit(atoms)
	return true
}

func (c *code) fit(atoms matrix.Dense) {
	c.x = append(c.x[:0], c.dots...)
	c.factor.Solve(c.x)
	for i, y := range c.signal {
		c.residual[i] = float64(y)
	}
	for k, j := range c.atoms {
		x, atom := c.x[k], atoms.Row(int(j))
		residual := c.residual[:len(atom)]
		for i, a := range atom {
			residual[i] -= x * float64(a)
		}
	}
	c.squaredError = floats.Dot(c.residual, c.residual)
	scale := 1 / cmp.Or(math.Sqrt(c.squaredError), 1)
	for i, r := range c.residual {
		c.direction[i] = float32(r * scale)
	}
}
