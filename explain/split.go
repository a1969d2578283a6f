package explain

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
)

// Side is one of two vectors to compare, with its terms: Vector = Σ Weights·atoms + a rest.
type Side struct {
	Vector  []float32
	Columns []int32
	Weights []float32
}

// NewSide returns a row of a model with its raw vector, and its weights in that vector's units.
// If the row was not made from the vector, the error is ErrOtherVectors.
func NewSide(m *model.Model, row int, raw []float32) (Side, error) {
	space, err := coding.SpaceFor(m, 1, len(raw))
	if err == nil {
		err = space.Checker()(row, raw)
	}
	if err != nil {
		return Side{}, err
	}
	columns, weights := m.Codes.Row(row)
	side := Side{raw, columns, slices.Clone(weights)}
	factor := space.Split(raw).Length / float64(m.Scale[row])
	for k, weight := range weights {
		side.Weights[k] = float32(factor * float64(weight))
	}
	return side, nil
}

// Comparison is a cosine, split by term. The contributions and the remainder sum to it.
type Comparison struct {
	Cosine    float64        `json:"cosine"`
	Remainder float64        `json:"remainder"` // of what no term explains, and of the mean
	Terms     []Contribution `json:"terms"`     // the largest in size first
}

// Contribution is a term's part of a cosine.
type Contribution struct {
	Label        model.Text `json:"label"`
	Contribution float64    `json:"contribution"`
	Column       int32      `json:"-"`
}

// Split divides the cosine of two vectors among their terms. With u = Σ xⱼaⱼ + r, term j of u has
// the part xⱼ(aⱼ·v)/‖u‖‖v‖. The same holds for v, and the two splits are averaged.
// A zero vector has a cosine of 0. In a forest, which has no atoms, the vectors are the codes with their zeros.
func Split(m *model.Model, a, b Side) Comparison {
	c := Comparison{Terms: []Contribution{}}
	lengths := simd.Norm(a.Vector) * simd.Norm(b.Vector)
	if lengths == 0 {
		return c
	}
	parts := map[int32]float64{}
	add := func(side Side, other []float32) {
		for k, column := range side.Columns {
			if m.Kind() != model.Forest {
				parts[column] += float64(side.Weights[k]) * simd.Dot(m.Atoms.Row(int(column)), other) / (2 * lengths)
			} else if other[column] != 0 {
				parts[column] += float64(side.Weights[k]) * float64(other[column]) / (2 * lengths)
			}
		}
	}
	add(a, b.Vector)
	add(b, a.Vector)

	c.Cosine = simd.Dot(a.Vector, b.Vector) / lengths
	c.Remainder = c.Cosine
	for _, column := range slices.Sorted(maps.Keys(parts)) {
		c.Terms = append(c.Terms, Contribution{model.Text(m.Labels[column]), parts[column], column})
		c.Remainder -= parts[column]
	}
	slices.SortStableFunc(c.Terms, func(x, y Contribution) int {
		return cmp.Compare(math.Abs(y.Contribution), math.Abs(x.Contribution))
	})
	return c
}
