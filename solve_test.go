package wordeq_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

type negatedArray struct{ *vectors.Array }

func (a negatedArray) Read(n int) (matrix.Dense, error) {
	m, err := a.Array.Read(n)
	for k, x := range m.Data {
		m.Data[k] = -x
	}
	return m, err
}

// On one atom of unit length, the code of y is y less α/2.
func TestSolveReadsAnArrayOrItsWrapper(t *testing.T) {
	const rows, alpha = 1000, 1
	values := make([]float32, rows)
	for i := range values {
		values[i] = 1 + float32(i)/rows
	}
	path := filepath.Join(t.TempDir(), "signals.npy")
	must(t, os.WriteFile(path, slices.Concat(npy.HeaderOf[float32](rows, 1).Bytes(), npy.Bytes(values)), 0o600))
	for _, sign := range []float64{1, -1} {
		array, err := vectors.OpenArray(t.Context(), path)
		must(t, err)
		var signals wordeq.Signals = array
		if sign < 0 {
			signals = negatedArray{array}
		}
		atom := matrix.Dense{Rows: 1, Cols: 1, Data: []float32{1}}
		codes, _, err := wordeq.Solve(t.Context(), atom, signals, wordeq.Options{Params: lasso.Params{Alpha: alpha}, Backend: cpu.Backend{}})
		must(t, err, array.Close())
		for i, y := range values {
			if want := sign * (float64(y) - alpha/2.0); !(math.Abs(codes.At(i, 0)-want) < 1e-4) {
				t.Fatalf("row %d has the code %g, want %g", i, codes.At(i, 0), want)
			}
		}
	}
}
