package explorer

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

const (
	defaultCount = 20
	maxCount     = 200
	completions  = 8
	hintWords    = 4 // the words that stand for a dimension
)

// row is a line of a bar chart of terms, with a weight for each word on the page.
type row struct {
	Label   string
	Hint    []search.Use // for a label that is only a number
	Weights []float32
	Guides  []search.Guide // classes of the style sheet
}

// chart is a group of terms. Its scale is the same across a page.
type chart struct {
	Title string
	Rows  []row
	Scale scale
}

// charts lines up the terms of one or two equations, with grammar and shared terms set apart.
func (x *explorer) charts(equations ...[]model.Term) []chart {
	var rows []row
	var span scale
	places, axis := map[model.Term]int{}, map[int]bool{}
	for i, terms := range equations {
		for _, t := range terms {
			key := model.Term{Label: t.Label, Axis: t.Axis}
			if _, seen := places[key]; !seen {
				places[key], axis[len(rows)] = len(rows), t.Axis
				rows = append(rows, row{Label: t.Label, Hint: x.hint(t), Weights: make([]float32, len(equations))})
			}
			rows[places[key]].Weights[i], span = t.Weight, span.holding(t.Weight)
		}
	}
	if x.IsForest() {
		return x.treeCharts(rows, len(equations), span)
	}
	charts := []chart{{Title: "Meaning"}, {Title: "In one only"}, {Title: "Grammar"}}
	if len(equations) > 1 {
		charts[0].Title = "In both"
	}
	for i, r := range rows {
		group := &charts[0]
		if axis[i] {
			group = &charts[2]
		} else if slices.Contains(r.Weights, 0) {
			group = &charts[1]
		}
		group.Rows, group.Scale = append(group.Rows, r), span
	}
	return slices.DeleteFunc(charts, func(c chart) bool { return c.Rows == nil })
}

// hint returns the words at a term's end of its dimension.
func (x *explorer) hint(t model.Term) []search.Use {
	if !x.IsLearned() && !x.IsForest() {
		return nil
	}
	column := x.columns[slices.Index(x.Labels, t.Label)]
	if t.Weight < 0 {
		return column.Lowest
	}
	return column.Highest
}

type wordView struct {
	search.Answer
	Alpha float64 `json:"alpha,omitempty"`
	Path  *path   `json:"path,omitempty"`

	Operands    []string `json:"-"` // of a sum
	Charts      []chart  `json:"-"`
	IsDimension bool     `json:"-"`
	NoVector    bool     `json:"-"`
}

func (x *explorer) word(ctx context.Context, query url.Values) (any, error) {
	n, err := number(query, "n", defaultCount, 1, maxCount)
	if err != nil {
		return nil, err
	}
	text := query.Get("q")
	q, err := x.Find(text)
	switch {
	case err != nil && model.Index(x.Labels, text) >= 0:
		return nil, &problem{status: http.StatusSeeOther, instead: "dim", Message: "that is a dimension"}
	case err != nil && text == "":
		return nil, badRequest("type a word, or a sum such as a - b + c")
	case err != nil:
		return nil, err
	}
	v := wordView{Alpha: x.Meta.Alpha, IsDimension: slices.Contains(x.Labels, q.Word)}
	switch {
	case q.IsSum():
		for _, row := range q.Rows {
			v.Operands = append(v.Operands, x.Words[row])
		}
	case x.Live != nil:
		if q, err = x.solveAgain(ctx, q, query, &v); err != nil {
			return nil, err
		}
	}
	if query.Has("alpha") && v.Path == nil {
		return nil, badRequest("alpha needs a single word, and its vector from wordeq serve --vectors")
	}
	v.Answer, v.Charts = x.Answer(q, n), x.charts(q.Terms)
	return v, nil
}

type compareView struct {
	Words  []search.Answer `json:"words"` // two, or none until both are named
	Cosine float32         `json:"cosine"`

	A, B       string  `json:"-"`
	Charts     []chart `json:"-"`
	Difference string  `json:"-"`
}

func (x *explorer) compare(_ context.Context, query url.Values) (any, error) {
	v := compareView{Words: []search.Answer{}, A: query.Get("a"), B: query.Get("b")}
	if v.A == "" || v.B == "" {
		return v, nil
	}
	a, err := x.Find(v.A)
	if err != nil {
		return nil, err
	}
	b, err := x.Find(v.B)
	if err != nil {
		return nil, err
	}
	v.Words, v.Cosine, v.Charts = append(v.Words, x.Answer(a, 0), x.Answer(b, 0)), x.Cosine(a, b), x.charts(a.Terms, b.Terms)
	if !b.IsSum() {
		v.Difference = a.Word + " - " + b.Word
	}
	return v, nil
}

// complete gives whole contents for the search box, so that it serves sums too.
func (x *explorer) complete(_ context.Context, query url.Values) (any, error) {
	texts := []string{}
	if head, prefix := search.LastOperand(query.Get("q")); prefix != "" {
		words := search.Complete(x.Words, prefix, completions)
		if head == "" {
			words = append(words, search.Complete(x.Labels, prefix, completions)...)
		}
		for _, word := range words {
			if text := head + typed(word); len(texts) < completions && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts, nil
}
