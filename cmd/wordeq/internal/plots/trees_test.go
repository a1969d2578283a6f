package plots

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

func drawing(n int) *Trees {
	m := &model.Model{
		Meta:   model.Meta{Parents: []int32{-1, 0, 1, 0, -1}},
		Labels: []string{"a", "a.1", "a.1.1", "a.2", "b"}, Words: []string{"<b>", "elm\x1b"},
		Codes: matrix.Sparse{Cols: 5, Ends: []int64{3, 5}, Indices: []int32{0, 3, 4, 0, 1}, Data: []float32{1, -4, 3, 2, 1}},
	}
	return NewTrees(search.New(m), []model.Equation{m.EquationAt(0), m.EquationAt(1)}, n)
}

func TestTextHasTheHeaviestTrees(t *testing.T) {
	const want = `              <b>   elm\x1b   highest words | lowest words
a           +1.00     +2.00   elm\x1b <b> |
├ a.1           ·     +1.00   elm\x1b |
│ └ a.1.1       ·         ·   |
└ a.2       -4.00         ·   | <b>
`
	if d := drawing(1); d.Text(false) != want || d.Hidden != 1 {
		t.Errorf("got\n%s", d.Text(false))
	}
}

func TestPositiveIsBlueAndLargerIsDarker(t *testing.T) {
	d := drawing(0)
	small, _ := d.shade(1)
	large, _ := d.shade(4)
	negative, _ := d.shade(-1)
	if small.B <= small.R || negative.R <= negative.B || large.G >= small.G {
		t.Errorf("1, 4 and -1 are %v, %v and %v", small, large, negative)
	}
}

func TestWordsStayTextInAPicture(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trees.svg")
	if err := drawing(0).Save(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	svg, err := os.ReadFile(path)
	if err != nil || strings.Contains(string(svg), "<b>") || strings.Contains(string(svg), "\x1b") || !strings.Contains(string(svg), "&lt;b&gt;") {
		t.Errorf("got %v and %s", err, svg)
	}
}
