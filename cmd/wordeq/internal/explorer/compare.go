package explorer

import (
	"cmp"
	"context"
	"slices"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

type compareView struct {
	Words []search.Answer `json:"words"`           // two, or none until both are named
	Alpha float64         `json:"alpha,omitempty"` // at which the first was solved again
	explain.Comparison
	Raw *explain.Comparison `json:"raw,omitempty"`

	Charts     []chart `json:"-"`
	Difference string  `json:"-"`
}

func (x *explorer) compare(ctx context.Context, query parameters) (any, error) {
	v := compareView{Words: []search.Answer{}, Comparison: explain.Comparison{Terms: []explain.Contribution{}}}
	if query.Get("a") == "" || query.Get("b") == "" {
		return v, nil
	}
	a, err := x.find(query, "a")
	if err != nil {
		return nil, err
	}
	b, err := x.find(query, "b")
	if err != nil {
		return nil, err
	}
	// Only the first word is solved at α, so that the cosine is the one that its page lists for a neighbour.
	// The form keeps α when the words change, so a first word that cannot be solved is no error.
	if query.Has("alpha") && x.canSolve(a) {
		a, v.Alpha, err = x.atAlpha(ctx, a, query)
	} else if x.Live.has(a) && x.Live.has(b) {
		v.Raw, err = x.Live.compare(a.Rows[0], b.Rows[0])
	}
	if err != nil {
		return nil, err
	}
	v.Words = append(v.Words, x.Answer(a, 0), x.Answer(b, 0))
	if !b.IsSum() && x.Kind() != model.Explained {
		v.Difference = x.difference(a, b)
	}

	rows := termRows(a, b)
	v.Comparison = explain.Split(x.Model, x.side(a), x.side(b))
	addParts(rows, &v.Comparison)
	if x.Kind() == model.Forest {
		v.Charts = x.treeCharts(rows, row{Weights: []float32{0, 0}, Parts: []float32{0}}, query.trees)
		return v, nil
	}
	if v.Raw != nil {
		addParts(rows, v.Raw)
	}
	slices.SortStableFunc(rows, func(p, q row) int { return cmp.Compare(simd.Norm(q.Parts), simd.Norm(p.Parts)) })
	words := keepRows(rows, x.isWordTerm)
	inOne := func(r row) bool { return slices.Contains(r.Weights, 0) }
	v.Charts = withCommonScales(append([]chart{
		{Title: "In both", Rows: keepRows(words, func(r row) bool { return !inOne(r) }), Empty: "They share no term of meaning."},
		{Title: "In one only", Rows: keepRows(words, inOne)},
	}, x.axisCharts(rows)...))
	return v, nil
}

func (x *explorer) side(q search.Query) explain.Side {
	columns, weights := q.Code()
	return explain.Side{Vector: x.Vector(q), Columns: columns, Weights: weights}
}

func addParts(rows []row, c *explain.Comparison) {
	parts := map[int]float32{}
	for _, t := range c.Terms {
		parts[int(t.Column)] = float32(t.Contribution)
	}
	for i, r := range rows {
		rows[i].Parts = append(rows[i].Parts, parts[r.Column])
	}
}

// difference returns the text of a − b, or "" if signs or spaces in the words would make it read as another sum.
func (x *explorer) difference(a, b search.Query) string {
	text := a.Word + " - " + b.Word
	if q, err := x.Find(text); err != nil || !slices.Equal(q.Rows, slices.Concat(a.Rows, b.Rows)) {
		return ""
	}
	return text
}
