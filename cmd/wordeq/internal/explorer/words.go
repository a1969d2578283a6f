package explorer

import (
	"context"
	"net/http"
	"slices"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

const (
	defaultCount = 20
	maxCount     = 200
	completions  = 8
)

type wordView struct {
	search.Answer
	Alpha float64 `json:"alpha,omitempty"`
	Path  *path   `json:"path,omitempty"`

	Row      int       `json:"-"`
	Operands []string  `json:"-"` // of a sum
	Charts   []chart   `json:"-"`
	Users    int       `json:"-"` // the words that have it as a term
	HasMore  bool      `json:"-"` // neighbours
	ByChance bool      `json:"-"` // a random vector may be explained as well
	Cancels  bool      `json:"-"`
	Plot     *pathPlot `json:"-"`
	NoVector bool      `json:"-"`
}

func (x *explorer) word(ctx context.Context, query parameters) (any, error) {
	q, err := x.find(query, "q")
	if err != nil {
		return nil, x.unknownWord(query, err)
	}
	v := wordView{Alpha: x.Meta.Alpha, Row: q.Rows[0], Cancels: q.Cancels()}
	if query.Has("alpha") {
		if q, v.Alpha, err = x.atAlpha(ctx, q, query); err != nil {
			return nil, err
		}
	}
	switch {
	case q.IsSum():
		for _, row := range q.Rows {
			v.Operands = append(v.Operands, x.Words[row])
		}
	case x.canSolve(q):
		if v.Path, err = x.path(ctx, q); err != nil {
			return nil, err
		}
	default:
		v.NoVector = x.hasSlider()
	}
	if column := x.Column(model.Term{Label: q.Word}); column >= 0 && x.Kind().HasWordAtoms() {
		v.Users = x.Columns[column].Words
	}
	v.Answer = x.Answer(q, query.n)
	v.ByChance = q.IsByChance()
	v.HasMore = len(v.Nearest) == query.n
	if v.Path != nil {
		_, own, _ := x.alphas()
		v.Plot = newPathPlot(v.Path.Steps, pathStep{v.Alpha, v.Answer}, own)
	}
	if x.Kind() == model.Forest {
		v.Charts = x.treeCharts(termRows(q), row{Weights: []float32{0}}, query.trees)
	} else {
		v.Charts = x.wordCharts(q)
	}
	return v, nil
}

// unknownWord is the error for a failed search. A search for a dimension is redirected to its page.
func (x *explorer) unknownWord(query parameters, err error) error {
	if query.Get("q") == "" {
		return badRequest("type a word, or a sum such as a - b + c")
	}
	if x.FindLabel(query.Get("q")) >= 0 {
		return &problem{status: http.StatusSeeOther, redirect: "dim", Message: "that is a dimension"}
	}
	return err
}

// complete completes the last word in the search box, and returns the whole text with each completion.
func (x *explorer) complete(_ context.Context, query parameters) (any, error) {
	texts := []string{}
	head, prefix := search.LastOperand(query.Get("q"))
	if prefix == "" {
		return texts, nil
	}
	words := spelling.Complete(x.Words, prefix, completions)
	if head == "" {
		axes := spelling.Complete(x.Labels[:x.Meta.Axes], prefix, 2) // shown however many words match
		words = slices.Concat(words[:min(len(words), completions-len(axes))], axes, spelling.Complete(x.Labels, prefix, completions))
	}
	for _, word := range words {
		if text := head + displayed(word); len(texts) < completions && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts, nil
}
