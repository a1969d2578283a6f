package explorer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

const perPage = 100

// order is one way to sort a long list.
type order struct {
	Key, Title string
	items      func() []int32
}

// listing is a page of a long list.
type listing struct {
	Page    int `json:"page"`
	Pages   int `json:"pages"`
	Matches int `json:"matches"`

	Orders         []order `json:"-"`
	Previous, Next int     `json:"-"` // 0 for none
}

// ordered returns the items in the order that the query asks for.
func ordered(query parameters, orders []order) ([]int32, error) {
	chosen := slices.IndexFunc(orders, func(o order) bool { return o.Key == cmp.Or(query.Get("order"), orders[0].Key) })
	if chosen < 0 {
		return nil, badRequest("order must be %s or %s, not %.40q", orders[0].Key, orders[1].Key, query.Get("order"))
	}
	return orders[chosen].items(), nil
}

// paginate returns the page of items that the query asks for.
func paginate(query parameters, orders []order, items []int32) (listing, []int32, error) {
	pages := max((len(items)+perPage-1)/perPage, 1)
	page, err := numberParameter(query.Values, "page", 1, 1, pages)
	if err != nil {
		return listing{}, nil, err
	}
	l := listing{Page: page, Pages: pages, Matches: len(items), Orders: orders, Previous: page - 1, Next: (page + 1) % (pages + 1)}
	return l, items[(page-1)*perPage : min(page*perPage, len(items))], nil
}

type dimsView struct {
	listing
	Dimensions []search.Summary `json:"dimensions"`
	Parents    []int32          `json:"parents,omitempty"` // of a forest, which has one page, in the order of its columns

	Trees  [][]plots.Node    `json:"-"`
	Index  alphabeticalIndex `json:"-"`
	IsWord bool              `json:"-"` // the filter is a word of the model
}

func (x *explorer) dims(_ context.Context, query parameters) (any, error) {
	if x.Kind() == model.Forest {
		return dimsView{listing: listing{Page: 1, Pages: 1, Matches: len(x.Columns)}, Dimensions: x.Columns, Parents: x.Meta.Parents, Trees: x.trees}, nil
	}
	columns, err := ordered(query, x.columnOrders)
	if err != nil {
		return nil, err
	}
	var v dimsView
	if filter := strings.TrimSpace(query.Get("filter")); filter != "" {
		columns, v.IsWord = x.FilterColumns(columns, filter), x.Kind() != model.Explained && x.Index(filter) >= 0
	} else if query.Get("order") == byName {
		columns, v.Index = x.alphabeticalIndex(columns, query.Get("letter"))
	}
	v.listing, columns, err = paginate(query, x.columnOrders, columns)
	v.Dimensions = x.summaries(columns)
	return v, err
}

func (x *explorer) summaries(columns []int32) []search.Summary {
	summaries := make([]search.Summary, len(columns))
	for i, column := range columns {
		summaries[i] = x.Columns[column]
	}
	return summaries
}

// listedColumns leaves out the atoms that no explained row uses, which are most of them.
func (x *explorer) listedColumns() []int32 {
	return slices.DeleteFunc(simd.Sequence(len(x.Columns)), func(j int32) bool { return x.Kind() == model.Explained && x.Columns[j].Words == 0 })
}

// columnsByUse returns the axes, then the other columns from the most used to the least.
// A list of topics has its forms at the end instead.
func (x *explorer) columnsByUse() []int32 {
	columns := x.listedColumns()
	uses := func(j int32) int {
		switch {
		case int(j) >= x.Meta.Axes:
			return x.Columns[j].Words
		case x.Kind() == model.Topics:
			return -1
		}
		return len(x.Words) + 1
	}
	slices.SortStableFunc(columns, func(a, b int32) int { return uses(b) - uses(a) })
	return columns
}

// numberedRow is a row of an explained model, where names may repeat.
type numberedRow struct {
	Row int32 `json:"row"`
	search.Answer
}

type rowsView struct {
	listing
	Rows []numberedRow `json:"rows"`
}

func (x *explorer) rows(_ context.Context, query parameters) (any, error) {
	rows, err := ordered(query, x.rowOrders)
	if err != nil {
		return nil, err
	}
	if filter := strings.TrimSpace(query.Get("filter")); filter != "" {
		rows = x.FilterRows(rows, filter)
	}
	l, rows, err := paginate(query, x.rowOrders, rows)
	return rowsView{l, x.numbered(rows)}, err
}

func (x *explorer) numbered(rows []int32) []numberedRow {
	numbered := make([]numberedRow, len(rows))
	for i, row := range rows {
		numbered[i] = numberedRow{row, x.Answer(x.At(int(row)), 0)}
	}
	return numbered
}

// rowsByFit puts the best explained first.
func (x *explorer) rowsByFit() []int32 {
	rows := simd.Sequence(len(x.Words))
	unexplained := func(row int32) float32 {
		if columns, _ := x.Codes.Row(int(row)); len(columns) == 0 {
			return 1 // a zero vector has no error either
		}
		return x.Error[row]
	}
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Or(cmp.Compare(unexplained(a), unexplained(b)), cmp.Compare(a, b)) })
	return rows
}
