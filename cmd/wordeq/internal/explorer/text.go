package explorer

import (
	"context"

	"github.com/wordeq/wordeq/features"
	"github.com/wordeq/wordeq/model"
)

type textView struct {
	Terms   []textTerm   `json:"terms"` // the n heaviest, and up to n forms and axes
	Total   int          `json:"total"` // terms, without forms and axes
	Unknown []model.Text `json:"unknown"`

	Equation []model.Term `json:"-"` // without forms and axes
	Charts   []chart      `json:"-"`
}

type textTerm struct {
	Label  model.Text       `json:"label"`
	Weight float32          `json:"weight"`
	Axis   bool             `json:"axis"`
	Words  []features.Share `json:"words"`
}

// newTextEncoder builds the model's table of features. Frequent words weigh less, or "the" and "of" would lead every text.
func (x *explorer) newTextEncoder() (func(text string) features.Equation, error) {
	table, err := features.New(x.Model)
	if err != nil {
		return nil, err
	}
	weighting := features.Weighting{Pool: features.TFIDF, IDF: table.Rarity()}
	return func(text string) features.Equation { return table.Equation(text, weighting) }, nil
}

func (x *explorer) text(_ context.Context, query parameters) (any, error) {
	encode, err := x.textEncoder()
	if err != nil {
		return nil, err
	}
	e, v := encode(query.Get("text")), textView{Terms: []textTerm{}, Unknown: []model.Text{}}
	for _, word := range e.Unknown {
		v.Unknown = append(v.Unknown, model.Text(word))
	}
	var rows []row
	seen := map[bool]int{} // axes, and other terms
	for _, t := range e.Terms {
		if seen[t.Axis]++; seen[t.Axis] > query.n {
			continue
		}
		v.Terms = append(v.Terms, textTerm{model.Text(t.Label), t.Weight, t.Axis, t.Words})
		rows = append(rows, row{Column: t.Column, Weights: []float32{t.Weight}, Words: t.Words})
		if !t.Axis {
			v.Equation = append(v.Equation, model.Term{Label: t.Label, Weight: t.Weight})
		}
	}
	v.Total = seen[false]
	v.Charts = withCommonScales(append([]chart{{Title: "Terms", Rows: keepRows(rows, x.isWordTerm)}}, x.axisCharts(rows)...))
	return v, nil
}
