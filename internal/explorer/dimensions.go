package explorer

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

const perPage = 100

type dimView struct {
	search.Dimension
	Words int `json:"words"` // in the model

	Tree         []search.Node `json:"-"`
	IsWord       bool          `json:"-"`
	Above, Below scale         `json:"-"`
	Plot         histogram     `json:"-"`
}

func (x *explorer) dim(_ context.Context, query url.Values) (any, error) {
	n, err := number(query, "n", defaultCount, 1, maxCount)
	if err != nil {
		return nil, err
	}
	d, err := x.Dimension(query.Get("q"), n)
	if err != nil {
		return nil, err
	}
	v := dimView{Dimension: d, Words: len(x.Words), IsWord: !d.Axis && slices.Contains(x.Words, string(d.Label)), Plot: newHistogram(d.Histogram)}
	for _, tree := range x.trees {
		if slices.ContainsFunc(tree, func(n search.Node) bool { return n.Label == d.Label }) {
			v.Tree = tree
		}
	}
	for _, use := range slices.Concat(d.Highest, d.Lowest) {
		size := max(use.Weight, -use.Weight)
		v.Above, v.Below = v.Above.holding(size), v.Below.holding(-size)
	}
	return v, nil
}

type dimsView struct {
	Page       int              `json:"page"`
	Pages      int              `json:"pages"`
	Dimensions []search.Summary `json:"dimensions"`
	Parents    []int32          `json:"parents,omitempty"` // of a forest, which has one page, in the order of its columns

	Trees          [][]search.Node `json:"-"`
	Previous, Next int             `json:"-"` // 0 for none
}

func (x *explorer) dims(_ context.Context, query url.Values) (any, error) {
	if x.IsForest() {
		return dimsView{Page: 1, Pages: 1, Dimensions: x.columns, Parents: x.Meta.Parents, Trees: x.trees}, nil
	}
	pages := (len(x.columns) + perPage - 1) / perPage
	page, err := number(query, "page", 1, 1, pages)
	if err != nil {
		return nil, err
	}
	all := x.byUse()
	return dimsView{
		Page: page, Pages: pages, Dimensions: all[(page-1)*perPage : min(page*perPage, len(all))],
		Previous: page - 1, Next: (page + 1) % (pages + 1),
	}, nil
}

// byUse returns the axes, then the other dimensions from the most used to the least.
func (x *explorer) byUse() []search.Summary {
	all := slices.Clone(x.columns)
	slices.SortStableFunc(all[x.Meta.Axes:], func(a, b search.Summary) int { return cmp.Compare(b.Words, a.Words) })
	return all
}

type indexView struct {
	Words      int             `json:"words"`
	Dimensions int             `json:"dimensions"`
	MeanTerms  float64         `json:"mean_terms"` // without the axes
	Meta       model.Meta      `json:"meta"`
	Examples   []search.Answer `json:"examples"`

	Sums  []string         `json:"-"`
	First []search.Summary `json:"-"` // the axes or, with none, the most used dimensions
}

// The front page shows those of these that the model has, and fills up with words spread through it.
var (
	exampleWords = strings.Fields("hurricane submarine Einstein piano volcano vampire Amazon dentist")
	exampleSums  = []string{"walking - walk + swim", "years - year + month"}
)

func (x *explorer) index(context.Context, url.Values) (any, error) {
	v := indexView{Words: len(x.Words), Dimensions: len(x.Labels), Meta: x.Meta, First: x.byUse()}
	v.First = v.First[:min(cmp.Or(x.Meta.Axes, len(exampleWords)), len(v.First))]
	for _, column := range x.columns[x.Meta.Axes:] {
		v.MeanTerms += float64(column.Words) / float64(len(x.Words))
	}
	for i, word := range exampleWords[:min(len(exampleWords), len(x.Words))] {
		if !slices.Contains(x.Words, word) {
			word = x.Words[min(len(x.Words), 10_000)*(2*i+1)/(2*len(exampleWords))]
		}
		q, err := x.Find(word)
		if err != nil {
			return nil, err
		}
		v.Examples = append(v.Examples, x.Answer(q, 0))
	}
	for _, sum := range exampleSums {
		if _, err := x.Find(sum); err == nil {
			v.Sums = append(v.Sums, sum)
		}
	}
	return v, nil
}
