package explorer

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/wordeq/wordeq/model"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/internal/simd"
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

// list returns the items that the parameters filter, order and page ask for.
func list(query url.Values, orders []order, text func(item int32) string) (listing, []int32, error) {
	chosen := slices.IndexFunc(orders, func(o order) bool { return o.Key == cmp.Or(query.Get("order"), orders[0].Key) })
	if chosen < 0 {
		return listing{}, nil, badRequest("order must be %s or %s, not %.40q", orders[0].Key, orders[1].Key, query.Get("order"))
	}
	items := orders[chosen].items()
	if filter := strings.ToLower(strings.TrimSpace(query.Get("filter"))); filter != "" {
		items = slices.DeleteFunc(slices.Clone(items), func(i int32) bool { return !strings.Contains(strings.ToLower(text(i)), filter) })
	}
	pages := max((len(items)+perPage-1)/perPage, 1)
	page, err := numberParameter(query, "page", 1, 1, pages)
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

	Trees [][]plots.Node `json:"-"`
}

func (x *explorer) dims(_ context.Context, query url.Values) (any, error) {
	if x.Kind() == model.Forest {
		return dimsView{listing{Page: 1, Pages: 1, Matches: len(x.columns)}, x.columns, x.Meta.Parents, x.trees}, nil
	}
	l, columns, err := list(query, x.columnOrders, func(j int32) string { return x.Labels[j] + " " + x.fullName(int(j)) })
	return dimsView{listing: l, Dimensions: x.summaries(columns)}, err
}

func (x *explorer) summaries(columns []int32) []search.Summary {
	summaries := make([]search.Summary, len(columns))
	for i, column := range columns {
		summaries[i] = x.columns[column]
	}
	return summaries
}

// listedColumns leaves out the atoms that no explained row uses, which are most of them.
func (x *explorer) listedColumns() []int32 {
	return slices.DeleteFunc(simd.Sequence(len(x.columns)), func(j int32) bool { return x.Kind() == model.Explained && x.columns[j].Words == 0 })
}

// columnsByUse returns the axes, then the other columns from the most used to the least.
func (x *explorer) columnsByUse() []int32 {
	columns := x.listedColumns()
	uses := func(j int32) int {
		if int(j) < x.Meta.Axes {
			return len(x.Words) + 1
		}
		return x.columns[j].Words
	}
	slices.SortStableFunc(columns, func(a, b int32) int { return uses(b) - uses(a) })
	return columns
}

func (x *explorer) columnsByName() []int32 {
	columns, keys := x.listedColumns(), make([][]byte, len(x.columns))
	collator, buffer := collate.New(language.Und, collate.Numeric), &collate.Buffer{}
	for _, j := range columns {
		keys[j] = collator.KeyFromString(buffer, x.fullName(int(j)))
	}
	slices.SortStableFunc(columns, func(a, b int32) int { return bytes.Compare(keys[a], keys[b]) })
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

func (x *explorer) rows(_ context.Context, query url.Values) (any, error) {
	l, rows, err := list(query, x.rowOrders, func(row int32) string { return x.Words[row] })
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
