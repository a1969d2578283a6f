package search

import (
	"cmp"
	"slices"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
)

// Neighbour is a word near a query.
type Neighbour struct {
	Word   model.Text `json:"word"`
	Cosine float32    `json:"cosine"`
	Row    int        `json:"-"`
	// Shared is the word's terms that the query has too, with the same sign. Axes come last, since
	// every word has them; otherwise the order is by the product of the two weights.
	Shared []model.Term `json:"shared"`
	// A readable model writes a word by its neighbours, so the nearest often share no term.
	// There, Uses says that this word has the query as a term, and UsedBy that the query has this word.
	Uses   bool `json:"uses,omitempty"`
	UsedBy bool `json:"used_by,omitempty"`
}

// Answer is a query as JSON gives it.
type Answer struct {
	Word      model.Text   `json:"word"`
	Explained *float32     `json:"explained,omitempty"` // nil for a sum, and in a forest
	Chance    float32      `json:"chance,omitempty"`    // see [model.Equation] and [model.Model.ChanceAt]
	Terms     []model.Term `json:"terms"`
	Nearest   []Neighbour  `json:"nearest,omitzero"`
	// NearestAtoms is [model.Equation.Nearest].
	NearestAtoms []model.Near `json:"nearest_atoms,omitempty"`
}

// Answer returns a query's equation, with up to n neighbours.
func (s *Space) Answer(q Query, n int) Answer {
	a := Answer{Word: model.Text(q.Word), Terms: q.Terms, NearestAtoms: q.Nearest}
	if !q.IsSum() && s.Kind() != model.Forest {
		a.Explained, a.Chance = new(float32(q.Explained)), float32(q.Chance)
		if s.Kind() == model.Explained {
			a.Chance = float32(s.ChanceAt(len(q.Terms)))
		}
	}
	if n > 0 {
		a.Nearest = s.Nearest(q, n)
	}
	return a
}

// Nearest returns up to n words with a positive cosine to a query, other than its own.
func (s *Space) Nearest(q Query, n int) []Neighbour {
	pull := s.pull(q)
	cosines := s.eachRow(func(columns []int32, weights []float32) (sum float32) {
		pull, weights := pull, weights[:len(columns)] // in registers, with one bounds check fewer
		for k, column := range columns {
			sum += weights[k] * pull[column]
		}
		return sum
	})
	if s.space == model.Sparse { // a stored code rebuilds a unit vector, but is not one
		for row, length := range s.lengths() {
			cosines[row] /= cmp.Or(length, 1)
		}
	}
	for _, row := range q.Rows {
		cosines[row] = 0
	}
	neighbours := []Neighbour{}
	for _, row := range highest(cosines, 1, n) {
		neighbours = append(neighbours, s.Neighbour(q, row, min(cosines[row], 1)))
	}
	return neighbours
}

// Cosine compares two queries. It is 0 if either is empty.
func (s *Space) Cosine(a, b Query) float32 { return float32(simd.Dot(s.unit(a), s.unit(b))) }

// Vector returns a query's place in the space: what its code rebuilds, or the code with its zeros.
// A sum that was solved again has the sum of its words' vectors in place of the first.
func (s *Space) Vector(q Query) []float32 {
	if s.space == model.Rebuilt && q.vector != nil {
		return slices.Clone(q.vector)
	}
	if s.space == model.Rebuilt {
		v := make([]float32, s.Atoms.Cols)
		s.Rebuild(v, q.columns, q.weights)
		return v
	}
	v := make([]float32, len(s.Labels))
	linear.AddScaled(v, 1, q.columns, q.weights)
	return v
}

func (s *Space) unit(q Query) []float32 {
	v := s.Vector(q)
	simd.Normalize(v)
	return v
}

// pull returns each column's product with a query's direction. Then (xB)·q is x·(Bq), which costs
// a word only its few terms, and no vector is ever rebuilt.
func (s *Space) pull(q Query) []float32 {
	v := s.unit(q)
	if s.space == model.Sparse {
		return v
	}
	pull := make([]float32, len(s.Labels))
	for j := range pull {
		pull[j] = float32(simd.Dot(s.Atoms.Row(j), v))
	}
	return pull
}

// Neighbour says what a row has in common with a query.
func (s *Space) Neighbour(q Query, row int, cosine float32) Neighbour {
	n := Neighbour{Word: model.Text(s.Words[row]), Cosine: cosine, Row: row, Shared: s.shared(q, row)}
	if s.Kind() == model.Readable {
		n.Uses, n.UsedBy = s.At(row).hasTerm(q.Word), q.hasTerm(s.Words[row])
	}
	return n
}

func (q Query) hasTerm(word string) bool {
	return slices.ContainsFunc(q.Terms, func(t model.Term) bool { return t.Label == word && !t.Axis && t.Weight > 0 })
}

func (s *Space) shared(q Query, row int) []model.Term {
	columns, weights := s.Codes.Row(row)
	product := func(k int32) float32 { return weights[k] * linear.At(q.columns, q.weights, columns[k]) }
	order := slices.DeleteFunc(simd.Sequence(len(columns)), func(k int32) bool { return product(k) <= 0 })
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(product(b), product(a)) })
	words, axes := []model.Term{}, []model.Term{}
	for _, k := range order {
		if t := s.Terms(columns[k:k+1], weights[k:k+1])[0]; t.Axis {
			axes = append(axes, t)
		} else {
			words = append(words, t)
		}
	}
	return append(words, axes...)
}
