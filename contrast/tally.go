package contrast

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// tally is what a contrast keeps of its rows. Its size has a limit that does not depend on their number.
type tally struct {
	labels  []string
	rows    int // those that were added
	columns []moments
	values  histograms
	groups  []*group
	byName  map[string]*group
	kept    matrix.Sparse // all rows, or the first of them if they are too many to shuffle
	weights []float64     // one for each kept row
}

// group is a label's part of a tally.
type group struct {
	name          string
	rows, covered int
	weight        float64 // of all its rows
	cells         []cell
	places        []int32 // for each column, 1 + its place in cells, or 0
	words         groupWords
}

// cell is one group's values in one column.
type cell struct {
	column        int32
	least         float32 // what an example must exceed to be among the best
	sum, weighted float64
	best          []example // at most candidates, the highest first
}

type example struct {
	value float32
	text  *string
}

// newTally takes the names of the columns, and a size that no value exceeds.
func newTally(labels []string, largest float32) *tally {
	return &tally{labels: labels, columns: make([]moments, len(labels)), values: newHistograms(len(labels), largest), byName: map[string]*group{}}
}

func largest(values []float32) (size float32) {
	for _, x := range values {
		size = max(size, x, -x)
	}
	return size
}

// count notes one more row with a label, and returns its group.
func (t *tally) count(label string) (*group, error) {
	g := t.byName[label]
	if g == nil {
		if len(t.groups) == MaxGroups {
			return nil, fmt.Errorf("there are over %d different labels, which is the limit", MaxGroups)
		}
		g = &group{name: strings.Clone(label), places: make([]int32, len(t.labels)), words: groupWords{shares: map[int32]float64{}}}
		t.byName[g.name], t.groups = g, append(t.groups, g)
	}
	g.rows++
	return g, nil
}

// add takes the features of a row that has been counted. Its weight counts in shuffles and in the choice of examples.
func (t *tally) add(g *group, columns []int32, values []float32, weight float64, text *string) {
	t.rows++
	g.covered++
	g.weight += weight
	if len(t.kept.Data) < mostKept && t.kept.Rows() < mostKept {
		t.kept.AppendRow(columns, values)
		t.weights = append(t.weights, weight)
	}
	for k, column := range columns {
		t.columns[column].add(float64(values[k]), 1)
		t.values.add(column, values[k])
		if g.places[column] == 0 {
			g.cells = append(g.cells, cell{column: column})
			g.places[column] = int32(len(g.cells))
		}
		c := &g.cells[g.places[column]-1]
		c.sum, c.weighted = c.sum+float64(values[k]), c.weighted+weight*float64(values[k])
		if value := float32(weight) * values[k]; value > c.least {
			c.offer(example{value, text})
		}
	}
}

// allCells adds an empty cell for each column on which zeros are above the mean.
func (g *group) allCells(columns []moments) []cell {
	cells := g.cells
	for column, m := range columns {
		if m.sum < 0 && g.places[column] == 0 && g.covered > 0 {
			cells = append(cells, cell{column: int32(column)})
		}
	}
	return cells
}

// offer puts an example among the best, unless its text is there already.
func (c *cell) offer(e example) {
	if slices.ContainsFunc(c.best, func(old example) bool { return old.value == e.value && *old.text == *e.text }) {
		return
	}
	c.best = c.best[:min(len(c.best), candidates-1)]
	c.best = slices.Insert(c.best, sort.Search(len(c.best), func(k int) bool { return c.best[k].value < e.value }), e)
	if len(c.best) == candidates {
		c.least = c.best[candidates-1].value
	}
}

// addExamples takes a group's findings and the cell of each. It prefers rows that show several of them.
// The very highest row on one dimension often has nothing to do with what sets the group apart.
func addExamples(findings []Finding, cells []cell) {
	shown := map[*string]float32{}
	for _, c := range cells {
		for _, e := range c.best {
			shown[e.text]++
		}
	}
	for i, c := range cells {
		slices.SortStableFunc(c.best, func(a, b example) int {
			return cmp.Compare(b.value*min(shown[b.text], 2), a.value*min(shown[a.text], 2))
		})
		findings[i].Examples = []model.Text{}
		for _, e := range c.best[:min(mostExamples, len(c.best))] {
			findings[i].Examples = append(findings[i].Examples, model.Text(*e.text))
		}
	}
}
