package explorer

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

const (
	listedWords = 4 // shown for each dimension in a list
	nameWords   = 3 // in the name of a numbered dimension
)

type dimView struct {
	search.Dimension
	Words int `json:"words"` // in the model

	Tree         []plots.Node `json:"-"`
	Parent       int          `json:"-"` // -1 for none
	IsWord       bool         `json:"-"`
	HasMore      bool         `json:"-"`
	Above, Below scale        `json:"-"`
	Plot         histogram    `json:"-"`
}

func (x *explorer) dim(_ context.Context, query url.Values) (any, error) {
	n, err := numberParameter(query, "n", defaultCount, 1, maxCount)
	if err != nil {
		return nil, err
	}
	d, err := x.Dimension(query.Get("q"), n)
	if err != nil {
		return nil, err
	}
	v := dimView{
		Dimension: d, Words: len(x.Words), Parent: -1, Plot: newHistogram(d.Histogram),
		IsWord:  !d.Axis && x.atomsAreWords() && slices.Contains(x.Words, string(d.Label)),
		HasMore: max(d.Positive, d.Negative) > n && n < maxCount,
	}
	for _, tree := range x.trees {
		if slices.ContainsFunc(tree, func(n plots.Node) bool { return n.Column == d.Column }) {
			v.Tree, v.Parent = tree, int(x.Meta.Parents[d.Column])
		}
	}
	for _, use := range slices.Concat(d.Highest, d.Lowest) {
		size := max(use.Weight, -use.Weight)
		v.Above, v.Below = v.Above.including(size), v.Below.including(-size)
	}
	return v, nil
}

// hasNumberedLabels reports whether the labels are only numbers, which say nothing.
func (x *explorer) hasNumberedLabels() bool {
	return x.Kind() == model.Learned || x.Kind() == model.Forest
}

// atomsAreWords reports whether a word and a label of one spelling are the same thing.
func (x *explorer) atomsAreWords() bool { return !x.hasNumberedLabels() && x.Kind() != model.Explained }

// name returns a column's label. For a numbered column it returns the highest words, or for a negative sign the lowest.
func (x *explorer) name(column int, sign float32) string {
	summary := x.columns[column]
	end := summary.Highest
	if len(end) == 0 || sign < 0 && len(summary.Lowest) > 0 {
		end = summary.Lowest
	}
	if !x.hasNumberedLabels() || column < x.Meta.Axes || len(end) == 0 {
		return displayed(x.Labels[column])
	}
	var words []string
	for _, use := range end[:min(len(end), nameWords)] {
		words = append(words, displayed(string(use.Word)))
	}
	return strings.Join(words, ", ")
}

// fullName is like name, with both ends.
func (x *explorer) fullName(column int) string {
	if high, low := x.name(column, 1), x.name(column, -1); high != low {
		return high + " ↔ " + low
	}
	return x.name(column, 1)
}

// describe says what an axis or a form means, and is "" for any other column.
func (x *explorer) describe(column int) string {
	if column >= x.Meta.Axes {
		return ""
	}
	return cmp.Or(basis.Describe(x.Labels[column]), "An axis of your own")
}
