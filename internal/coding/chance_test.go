package coding

import (
	"math"
	"slices"
	"testing"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// On one atom in three dimensions, a random direction's cosine is uniform from −1 to 1.
func TestMeasureAgainstTheClosedForm(t *testing.T) {
	atoms, signals := matrix.Dense{Rows: 1, Cols: 3, Data: []float32{1, 0, 0}}, randomDirections(3)
	codes := matrix.Sparse{Cols: 1}
	for i := range signals.Rows {
		simd.Normalize(signals.Row(i))
		codes.AppendRow([]int32{0}, signals.Row(i)[:1])
	}
	explained, gains := measureChance(atoms, signals, lasso.Result{Codes: codes}, lasso.Params{Terms: 2}, 0.99)
	if share := math.Sqrt(explained); !(share > 0.977 && share < 0.996) || !(math.Abs(gains[0]-explained) < 1e-9) || len(gains) != 1 {
		t.Errorf("explained %g and gains %v, want about 0.99² and no second gain", explained, gains)
	}
}

func TestPrune(t *testing.T) {
	// The last atom repeats the first.
	atoms := matrix.Dense{Rows: 4, Cols: 4, Data: []float32{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0}}
	total := func(k int) float64 { return []float64{0.2, 0.3, 0.35, 0.36}[k-1] }
	stands := func(int, int32, float64) bool { return true }
	for _, c := range []struct {
		name    string
		y       []float32
		penalty lasso.Penalty
		want    []int32
	}{
		{"a weak term goes", []float32{0.8, 0.1, -0.5, 0}, lasso.L1, []int32{0, 2}},
		{"so does a negative one", []float32{0.8, 0.1, -0.5, 0}, lasso.NonNegative, []int32{0}},
		{"passing the last step alone is not enough", []float32{0.3, 0.3, 0.3, 0.8}, lasso.L1, nil},
		{"zero", []float32{0, 0, 0, 0}, lasso.L1, nil},
	} {
		result := lasso.Result{Codes: matrix.Sparse{Cols: 4}, Errors: []float64{0}}
		result.Codes.AppendRow(simd.Sequence(4), make([]float32, 4))
		pruneByChance(atoms, matrix.Dense{Rows: 1, Cols: 4, Data: c.y}, &result, []float64{0.2, 0.1, 0.05, 0.01}, total, stands, c.penalty)
		left := slices.Clone(c.y)
		support, x := result.Codes.Row(0)
		for k, j := range support {
			left[j] -= x[k]
		}
		if !slices.Equal(support, c.want) || !(math.Abs(result.Errors[0]-simd.Dot(left, left)) < 1e-7) {
			t.Errorf("%s: got %v %v with error %g", c.name, support, x, result.Errors[0])
		}
	}
}
