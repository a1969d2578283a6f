// Package omp is orthogonal matching pursuit as scikit-learn defines it: add the atom with the
// largest product with the residual, whatever its length, and fit all terms again. It exists so
// that the Python package's SparseCoder gives scikit-learn's codes. Package lasso's own pursuit is
// faster and as good on the whole, but it is worse on some rows and better on others.
//
// k terms on n atoms of width d cost O(knd) a signal.
package omp

import (
	"context"
	"math"
	"slices"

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
	rows := simd.View(atoms.Data, atoms.Cols)
	return &solver{rows, simd.Pack(rows)}, nil
}

type solver struct {
	atoms  simd.Rows[float32]
	panels simd.Panels[float32]
}

func (*solver) Batching() lasso.Batching {
	return lasso.Batching{Rows: 8 * simd.TileRows, InFlight: parallel.Workers()}
}

func (*solver) Close() error { return nil }

// Solve takes all signals through each step together, so that the step is one product.
func (s *solver) Solve(ctx context.Context, task lasso.Task) (lasso.Result, error) {
	rows := task.Signals.Rows
	directions := simd.NewRows[float32](rows, s.atoms.Width)
	products := simd.NewRows[float32](rows, s.atoms.Count)
	codes := make([]*code, rows)
	for i := range codes {
		codes[i] = &code{Fit: leastsq.Fit{Atoms: s.atoms}, direction: directions.Row(i)}
		codes[i].Begin(task.Signals.Row(i), nil, nil)
	}
	active := slices.DeleteFunc(slices.Clone(codes), func(c *code) bool { return !c.aim() })
	for step := 0; step < min(task.Terms, s.atoms.Width) && len(active) > 0 && ctx.Err() == nil; step++ {
		dst, left := make([][]float32, len(active)), make([][]float32, len(active))
		for k, c := range active {
			dst[k], left[k] = products.Row(k), c.direction
		}
		simd.Product(dst, left, s.panels)
		growing := active[:0]
		for k, c := range active {
			if c.Add(largest(dst[k][:s.atoms.Count])) && c.aim() {
				growing = append(growing, c)
			}
		}
		active = growing
	}

	result := lasso.Result{Codes: matrix.Sparse{Cols: s.atoms.Count}, Gaps: make([]float64, rows)}
	for _, c := range codes {
		result.Errors = append(result.Errors, c.SquaredError())
		result.Codes.AppendRow(c.Code(nil, nil))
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

// code is one signal's terms so far.
type code struct {
	leastsq.Fit
	residual  []float64
	direction []float32 // the residual at unit length, so that its products stay in range
}

// aim sets the direction, and reports whether any error is left to remove.
func (c *code) aim() bool {
	c.residual = c.Residual(c.residual)
	squared := simd.DoubleDot(c.residual, c.residual)
	scale := 1 / math.Sqrt(squared)
	for i, r := range c.residual {
		c.direction[i] = float32(r * scale)
	}
	return squared > exact*c.Explained()
}
