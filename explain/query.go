package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/top"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

// Query is a raw vector with its equation: that of a row, of a sum of rows, or of a new vector.
type Query struct {
	search.Query
	Side Side
}

// Compare splits the cosine of two rows' raw vectors by term. It takes names as [Find] does.
func Compare(ctx context.Context, m *model.Model, raw vectors.Source, a, b string) (Comparison, error) {
	queries, err := Find(ctx, m, raw, a, b)
	if err != nil {
		return Comparison{}, err
	}
	return Split(m, queries[0].Side, queries[1].Side), nil
}

// Find reads the raw vectors of some rows, and no further than it must. A text is as for
// [search.Space.Find]. In a sum, each raw vector counts at unit length.
func Find(ctx context.Context, m *model.Model, raw vectors.Source, texts ...string) ([]Query, error) {
	rows, err := coding.Pair(m, raw)
	if err != nil {
		return nil, err
	}
	space, queries := search.New(m), make([]Query, len(texts))
	wanted := map[int]bool{}
	for i, text := range texts {
		if queries[i].Query, err = space.Find(text); err != nil {
			return nil, err
		}
		for _, row := range queries[i].Rows {
			wanted[row] = true
		}
	}
	found := map[int][]float32{}
	err = rows.Visit(ctx, func(row int, vector []float32) bool {
		if wanted[row] {
			found[row] = slices.Clone(vector)
		}
		return len(found) < len(wanted)
	})
	for i := 0; i < len(queries) && err == nil; i++ {
		queries[i].Side, err = sum(m, queries[i].Query, found)
	}
	return queries, err
}

func sum(m *model.Model, q search.Query, found map[int][]float32) (Side, error) {
	total := Side{Vector: make([]float32, m.Atoms.Cols)}
	for i, row := range q.Rows {
		if found[row] == nil {
			return Side{}, fmt.Errorf("%.40q is in the model, but not in the vectors", m.Words[row])
		}
		side, err := NewSide(m, row, found[row])
		if err != nil || !q.IsSum() {
			return side, err
		}
		factor := q.Signs[i] / float32(cmp.Or(simd.Norm(side.Vector), 1))
		linear.AddDense(total.Vector, factor, side.Vector)
		total.Columns = append(total.Columns, side.Columns...)
		for _, weight := range side.Weights {
			total.Weights = append(total.Weights, factor*weight)
		}
	}
	return total, nil
}

// NewQuery solves a raw vector that is not in the model, as the model's rows were solved.
func NewQuery(ctx context.Context, m *model.Model, name string, raw []float32) (Query, error) {
	if _, err := coding.SpaceFor(m, 1, len(raw)); err != nil {
		return Query{}, err
	}
	space := search.New(m)
	encoder, err := space.Encoder()
	if err != nil {
		return Query{}, err
	}
	one, err := encoder.Encode(ctx, []string{name}, matrix.Dense{Rows: 1, Cols: len(raw), Data: raw})
	if err != nil {
		return Query{}, err
	}
	side, err := NewSide(one, 0, raw)
	return Query{space.With(search.Query{}, one.EquationAt(0)), side}, err
}

// Match is a row near a query, with the split of their cosine.
type Match struct {
	search.Neighbour
	Row       int            `json:"row"`
	Remainder float64        `json:"remainder"`
	Terms     []Contribution `json:"terms"`
}

// Similar returns the n rows of a model whose raw vectors have the highest cosines with a query,
// other than its own rows. notice, which may be nil, is told of rows that only one side has.
func Similar(ctx context.Context, m *model.Model, raw vectors.Source, q Query, n int, notice func(string)) ([]Match, error) {
	rows, err := coding.Pair(m, raw)
	if err != nil {
		return nil, err
	}
	switch {
	case n < 1:
		return nil, fmt.Errorf("a list cannot have %d rows", n)
	case simd.Norm(q.Side.Vector) == 0:
		return nil, fmt.Errorf("the vector of %.40q is zero, so nothing is near it", q.Word)
	}
	type candidate struct {
		row int
		raw []float32
	}
	best := top.List[candidate]{N: n}
	err = rows.Visit(ctx, func(row int, vector []float32) bool {
		if length := simd.Norm(vector); length > 0 && !slices.Contains(q.Rows, row) {
			best.Add(simd.Dot(vector, q.Side.Vector)/length, func() candidate { return candidate{row, slices.Clone(vector)} })
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	if rows.Matched < max(rows.Read, len(m.Words)) {
		observe.Optional(notice)(fmt.Sprintf("only the %d rows that are in both are ranked: the model has %d, and the vectors %d", rows.Matched, len(m.Words), rows.Read))
	}
	space, matches := search.New(m), []Match{}
	for _, c := range best.Items() {
		side, err := NewSide(m, c.row, c.raw)
		if err != nil {
			return nil, err
		}
		split := Split(m, q.Side, side)
		matches = append(matches, Match{space.Neighbour(q.Query, c.row, float32(split.Cosine)), c.row, split.Remainder, split.Terms})
	}
	return matches, nil
}
