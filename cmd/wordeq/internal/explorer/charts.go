package explorer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/features"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

const (
	defaultTrees = 6
	maxTrees     = 4096 // a forest has no more nodes
)

// row is a line of a bar chart of terms.
type row struct {
	Column      int
	Weights     []float32        // one for each word on the page
	Parts       []float32        // in Compare: what it adds to each cosine
	Words       []features.Share // in a text: those that bring the term
	StartsGroup bool
	Guides      []plots.Guide // classes of the style sheet
}

// Sign chooses the end that names a numbered dimension. It is 0, for both ends, if the weights differ in sign.
func (r row) Sign() float32 {
	if slices.Min(r.Weights) < 0 && slices.Max(r.Weights) > 0 {
		return 0
	}
	return cmp.Or(r.Weights...)
}

// chart is a group of terms. Its scales are the same across a page.
type chart struct {
	Title, Note      string
	Empty            string // what to say if it has no row; "" leaves it out then
	Rows             []row
	Scale, PartScale scale
	weight           float64 // of a tree: the sum of its squared weights
}

// termRows returns a row for each term of some equations, the heaviest first.
func termRows(queries ...search.Query) (rows []row) {
	places := map[int32]int{}
	for i, q := range queries {
		columns, weights := q.Code()
		for k, column := range columns {
			if _, seen := places[column]; !seen {
				places[column] = len(rows)
				rows = append(rows, row{Column: int(column), Weights: make([]float32, len(queries))})
			}
			rows[places[column]].Weights[i] = weights[k]
		}
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(simd.Norm(b.Weights), simd.Norm(a.Weights)) })
	return rows
}

func keepRows(rows []row, keep func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !keep(r) })
}

// withCommonScales gives all charts the same scales. It leaves out those with no rows and no Empty text.
func withCommonScales(charts []chart) []chart {
	charts = slices.DeleteFunc(charts, func(c chart) bool { return len(c.Rows) == 0 && c.Empty == "" })
	var weights, parts scale
	for _, c := range charts {
		for _, r := range c.Rows {
			weights, parts = weights.including(r.Weights...), parts.including(r.Parts...)
		}
	}
	for i := range charts {
		charts[i].Scale, charts[i].PartScale = weights, parts
	}
	return charts
}

func (x *explorer) isWordTerm(r row) bool { return r.Column >= x.Meta.Axes }

// axisCharts returns a chart of the forms or grammar axes, one of the principal components, and one of the user's own axes.
func (x *explorer) axisCharts(rows []row) []chart {
	charts := []chart{
		{Title: "Grammar", Note: "every word lies somewhere on each axis"},
		{Title: "Common directions", Note: "left out of the share that the terms explain"},
		{Title: "Your axes"},
	}
	if x.Kind().HasForms() {
		charts[0] = chart{Title: "Form"}
	}
	for _, r := range rows {
		c := &charts[0]
		switch {
		case x.isWordTerm(r):
			continue
		case x.Describe(x.Labels[r.Column]).Text == "":
			c = &charts[2]
		case r.Column >= x.Meta.Forms && r.Column < x.Meta.Forms+x.Meta.Components:
			c = &charts[1]
		}
		c.Rows = append(c.Rows, r)
	}
	return charts
}

// wordCharts groups the terms of a word or a sum.
func (x *explorer) wordCharts(q search.Query) []chart {
	rows := termRows(q)
	charts := []chart{{Title: "Meaning", Rows: keepRows(rows, x.isWordTerm), Empty: "No other word is near enough to be a term."}}
	switch x.Kind() {
	case model.Explained:
		charts[0].Title, charts[0].Empty = "Terms", "No term explains it better than chance would."
	case model.Topics:
		charts[0].Title, charts[0].Empty = "Topics", "No topic is near enough to be a term."
	}
	// The terms of a sum, and the atoms of other kinds of model, do not stand for a word's senses.
	if senses := x.Senses(q); len(senses) > 1 && !q.IsSum() && (x.Kind().HasWordAtoms() || x.Kind() == model.Topics) {
		charts[0].Rows, charts[0].Note = nil, fmt.Sprintf("in %d groups of similar terms, which are often its senses", len(senses))
		for _, sense := range senses {
			for i, t := range sense {
				charts[0].Rows = append(charts[0].Rows, row{Column: x.Column(t), Weights: []float32{t.Weight}, StartsGroup: i == 0})
			}
		}
	}
	return withCommonScales(append(charts, x.axisCharts(rows)...))
}

// treeCharts sorts rows into their trees, and keeps the n heaviest of those.
// A node with no row gets a copy of blank.
func (x *explorer) treeCharts(rows []row, blank row, n int) (charts []chart) {
	byColumn := map[int]row{}
	for _, r := range rows {
		byColumn[r.Column] = r
	}
	for i, tree := range x.trees {
		c := chart{Title: fmt.Sprint("Tree ", i+1)}
		for _, node := range tree {
			r, used := byColumn[node.Column]
			if !used {
				r = blank
			}
			r.Column, r.Guides = node.Column, node.Guides
			c.Rows, c.weight = append(c.Rows, r), c.weight+simd.Dot(r.Weights, r.Weights)
		}
		charts = append(charts, c)
	}
	slices.SortStableFunc(charts, func(a, b chart) int { return cmp.Compare(b.weight, a.weight) })
	return withCommonScales(charts[:min(len(charts), n)])
}
