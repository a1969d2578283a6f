package explorer

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

type dimView struct {
	search.Dimension
	Words int `json:"words"` // in the model

	Ends   [2]end       `json:"-"` // the page opens on the first
	Name   string       `json:"-"`
	Tree   []plots.Node `json:"-"`
	Parent int          `json:"-"` // -1 for none
	IsWord bool         `json:"-"`
	Plot   histogram    `json:"-"`
}

// end is the highest or the lowest words of a dimension.
type end struct {
	ID, Title string
	Uses      []search.Use
	Total     int     // of which Uses are the first
	IsNoise   bool    // beside the other end
	Rescaled  float32 // the first word's weight on its own page, if that differs
	Scale     scale
}

func (x *explorer) dim(_ context.Context, query parameters) (any, error) {
	d, err := x.Dimension(query.Get("q"), query.n)
	if err != nil {
		return nil, notFound(err, query, "q")
	}
	v := dimView{
		Dimension: d, Words: len(x.Words), Name: x.name(d.Column, 0), Parent: -1, Plot: newHistogram(d.Histogram),
		IsWord: !d.Axis && x.Kind().HasWordAtoms() && x.Index(string(d.Label)) >= 0,
	}
	for _, tree := range x.trees {
		if slices.ContainsFunc(tree, func(n plots.Node) bool { return n.Column == d.Column }) {
			v.Tree, v.Parent = tree, int(x.Meta.Parents[d.Column])
		}
	}

	high, low := x.ends(d)
	v.Ends = [2]end{high, low}
	if len(low.Uses) > 0 && !low.IsNoise && (query.Get("end") == low.ID || high.IsNoise || len(high.Uses) == 0) {
		v.Ends = [2]end{low, high}
		if x.IsNumbered(d.Column) && v.Name != x.name(d.Column, -1) {
			v.Name = x.name(d.Column, -1) + " ↔ " + x.name(d.Column, 1)
		}
	}
	if uses := v.Ends[0].Uses; d.Unscaled && len(uses) > 0 {
		v.Ends[0].Rescaled = uses[0].Weight * x.Scale[uses[0].Row]
	}
	return v, nil
}

// ends puts both ends of a dimension on scales of one length.
func (x *explorer) ends(d search.Dimension) (high, low end) {
	high = end{ID: "highest", Title: "Highest", Uses: d.Highest, Total: d.Positive}
	low = end{ID: "lowest", Title: "Lowest", Uses: d.Lowest, Total: d.Negative}
	for _, use := range slices.Concat(d.Highest, d.Lowest) {
		size := max(use.Weight, -use.Weight)
		high.Scale, low.Scale = high.Scale.including(size), low.Scale.including(-size)
	}
	if d.Negative == 0 && x.Kind() == model.Topics {
		high.Title = "Its words"
	}
	if x.IsNumbered(d.Column) {
		named := x.Columns[d.Column].WithoutNoise()
		high.IsNoise, low.IsNoise = len(named.Highest) == 0, len(named.Lowest) == 0
	}
	return high, low
}

// dimLink returns the address of a column's page. For a negative sign it opens on the lowest words.
func (x *explorer) dimLink(column int, sign float32) string {
	link := "/dim?q=" + url.QueryEscape(x.Labels[column])
	if sign < 0 {
		link += "&end=lowest"
	}
	return link
}

// name is [search.Catalog.Name] as a page displays it.
func (x *explorer) name(column int, sign float32) string {
	return displayed(x.Catalog.Name(column, sign))
}

// describe says what an axis or a form means, and is "" for any other column.
func (x *explorer) describe(column int) string {
	if column >= x.Meta.Axes {
		return ""
	}
	return cmp.Or(x.Describe(x.Labels[column]).Text, "An axis of your own")
}
