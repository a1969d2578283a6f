package explain_test

import (
	"math"
	"testing"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

func TestSplitByHand(t *testing.T) {
	m := &model.Model{Labels: []string{"x", "y"}, Atoms: matrix.Dense{Rows: 2, Cols: 3, Data: []float32{1, 0, 0, 0, 1, 0}}}
	a := explain.Side{Vector: []float32{2, 1, 2}, Columns: []int32{0}, Weights: []float32{2}}
	b := explain.Side{Vector: []float32{3, -6, 2}, Columns: []int32{0, 1}, Weights: []float32{3, -6}}
	c := explain.Split(m, a, b)
	if len(c.Terms) != 2 || c.Terms[0].Label != "x" || c.Terms[1].Label != "y" {
		t.Fatalf("got %+v", c)
	}
	// The lengths are 3 and 7. Both sides have x, and only one has y.
	got, want := []float64{c.Cosine, c.Terms[0].Contribution, c.Terms[1].Contribution, c.Remainder}, []float64{4, 6, -3, 1}
	for i := range got {
		if !(math.Abs(got[i]-want[i]/21) < 1e-12) {
			t.Errorf("got %v, want %v over 21", got, want)
		}
	}
	if c := explain.Split(m, a, explain.Side{Vector: make([]float32, 3)}); c.Cosine != 0 || c.Remainder != 0 || len(c.Terms) != 0 {
		t.Errorf("with a zero vector: %+v", c)
	}
}
