package search

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

// Dimension describes a column by the words that use it. Unless it is a word of the model's basis,
// its weights are those before rescaling, which would favour the words that are explained worst.
type Dimension struct {
	Label     model.Text `json:"label"`
	Column    int        `json:"column"`
	Axis      bool       `json:"axis"`
	Unscaled  bool       `json:"-"`        // the weights are those before rescaling
	Positive  int        `json:"positive"` // words with a weight above zero
	Negative  int        `json:"negative"`
	Highest   []Use      `json:"highest"` // of the positive ones
	Lowest    []Use      `json:"lowest"`  // of the negative ones
	Histogram []Bin      `json:"histogram"`
	// Companions are the dimensions that the same words use most, with the same sign.
	// An axis or a node has none, since nearly every word uses it.
	Companions []model.Text `json:"companions"`
	// Description is only for a form, or an axis that is not the user's own.
	Description model.Description `json:"description,omitzero"`
	// Nearest is only for a topic: the other topics whose centres have the highest cosines with its own.
	Nearest []model.Near `json:"nearest,omitempty"`
	// Ranking is from [Space.Rank] alone: each of its words, the highest first, zeros included.
	Ranking []Use `json:"ranking,omitempty"`
}

// Use is a word's weight on a dimension.
type Use struct {
	Word   model.Text `json:"word"`
	Weight float32    `json:"weight"`
	Row    int        `json:"-"`
}

// Bin counts the nonzero weights in [From, To).
type Bin struct {
	From     float64      `json:"from"`
	To       float64      `json:"to"`
	Words    int          `json:"words"`
	Examples []model.Text `json:"examples,omitempty"` // the first few in the model's order
}

// UnknownLabelError reports a dimension that a model lacks.
type UnknownLabelError struct {
	Label       string
	IsWord      bool     // the model has its equation, though
	Suggestions []string // if so, the largest terms of that; otherwise labels spelled much like it
}

func (e *UnknownLabelError) Error() string {
	if e.IsWord {
		return fmt.Sprintf("%q is a word of the model but not a dimension", e.Label) + spelling.Try(e.Suggestions)
	}
	return fmt.Sprintf("%q is not a dimension of the model", e.Label) + spelling.Try(e.Suggestions)
}

// FindLabel returns the column that a user means, or -1. A form or an axis may be typed in any case,
// and with spaces for its hyphens. A word may not, since Turkey is no turkey.
// A topic also goes by any word of its name.
func (s *Space) FindLabel(text string) int {
	if column := spelling.Index(s.Labels, text); column >= 0 {
		return column
	}
	text = strings.TrimSpace(text)
	for column := s.Meta.Axes; column < len(s.Labels) && s.Kind() == model.Topics; column++ {
		if slices.Contains(s.LabelWords(column), text) {
			return column
		}
	}
	return slices.IndexFunc(s.Labels[:s.Meta.Axes], func(label string) bool {
		return strings.EqualFold(label, text) || strings.EqualFold(label, strings.ReplaceAll(text, " ", "-"))
	})
}

// Dimension returns a label's n highest and n lowest words, or an *UnknownLabelError.
func (s *Space) Dimension(label string, n int) (Dimension, error) {
	column := s.FindLabel(label)
	if column < 0 {
		return Dimension{}, s.unknownLabel(label)
	}
	return s.describe(column, s.weightsOn(column), n), nil
}

// Rank is like Dimension, but for some rows alone, and it ranks them all.
func (s *Space) Rank(label string, rows []int, n int) (Dimension, error) {
	column := s.FindLabel(label)
	if column < 0 {
		return Dimension{}, s.unknownLabel(label)
	}
	all, listed := s.weightsOn(column), make([]float32, len(s.Words))
	for _, row := range rows {
		listed[row] = all[row]
	}
	d := s.describe(column, listed, n)
	for _, row := range rows {
		d.Ranking = append(d.Ranking, Use{model.Text(s.Words[row]), all[row], row})
	}
	slices.SortStableFunc(d.Ranking, func(a, b Use) int { return cmp.Compare(b.Weight, a.Weight) })
	return d, nil
}

// weightsOn returns each word's weight on a column.
func (s *Space) weightsOn(column int) []float32 {
	values := s.eachRow(func(columns []int32, weights []float32) float32 { return linear.At(columns, weights, int32(column)) })
	for row, stored := range values {
		if stored != 0 {
			values[row] = s.trueWeight(row, column, stored)
		}
	}
	return values
}

// trueWeight makes a stored weight fit to be compared with those of other words.
func (s *Space) trueWeight(row, column int, stored float32) float32 {
	if !s.isUnscaled(column) {
		return stored
	}
	return stored / cmp.Or(s.Scale[row], 1)
}

func (s *Space) isUnscaled(column int) bool {
	return column < s.Meta.Axes || s.Kind() == model.Explained || s.Kind() == model.Learned || s.Kind() == model.Topics
}

func (s *Space) describe(column int, values []float32, n int) Dimension {
	d := Dimension{
		Label: model.Text(s.Labels[column]), Column: column, Axis: column < s.Meta.Axes, Unscaled: s.isUnscaled(column),
		Highest: s.uses(values, 1, n), Lowest: s.uses(values, -1, n), Histogram: s.histogram(values),
		Companions: s.companions(column, values), Nearest: s.nearestTopics(column),
	}
	if d.Axis {
		d.Description = s.Describe(s.Labels[column])
	}
	for _, bin := range d.Histogram {
		if bin.From < 0 {
			d.Negative += bin.Words
		} else {
			d.Positive += bin.Words
		}
	}
	return d
}

func (s *Space) uses(values []float32, sign float32, n int) []Use {
	uses := []Use{}
	for _, row := range highest(values, sign, n) {
		uses = append(uses, Use{model.Text(s.Words[row]), values[row], row})
	}
	return uses
}

// companions ranks the other columns by their product with one.
func (s *Space) companions(column int, values []float32) []model.Text {
	const most = 12
	labels, products := []model.Text{}, make([]float32, len(s.Labels))
	if column < s.Meta.Axes || s.Kind() == model.Forest {
		return labels
	}
	for row, value := range values {
		if value != 0 {
			columns, weights := s.Codes.Row(row)
			linear.AddScaled(products, value, columns, weights)
		}
	}
	products[column] = 0
	clear(products[:s.Meta.Axes])
	for _, other := range highest(products, 1, most) {
		labels = append(labels, model.Text(s.Labels[other]))
	}
	return labels
}

func (s *Space) nearestTopics(column int) (nearest []model.Near) {
	const most = 10
	if s.Kind() != model.Topics || column < s.Meta.Axes {
		return nil
	}
	cosines := make([]float32, len(s.Labels))
	for other := s.Meta.Axes; other < len(cosines); other++ {
		cosines[other] = float32(simd.Dot(s.Atoms.Row(column), s.Atoms.Row(other))) // atoms have unit length
	}
	cosines[column] = 0
	for _, other := range highest(cosines, 1, most) {
		nearest = append(nearest, model.Near{Label: model.Text(s.Labels[other]), Cosine: cosines[other]})
	}
	return nearest
}

func (s *Space) unknownLabel(label string) error {
	const most = 3
	row := s.Index(label)
	if row < 0 {
		var names []string
		for column := range s.Labels {
			names = append(names, s.LabelWords(column)...)
		}
		return &UnknownLabelError{Label: label, Suggestions: spelling.Suggest(names, label)}
	}
	err := &UnknownLabelError{Label: label, IsWord: true}
	for _, t := range s.EquationAt(row).Terms {
		if !t.Axis && len(err.Suggestions) < most {
			err.Suggestions = append(err.Suggestions, t.Label)
		}
	}
	return err
}

// histogram has round edges, of which zero is one.
func (s *Space) histogram(values []float32) []Bin {
	const aboutBins, examples = 50, 3
	var low, high float32
	for _, v := range values {
		if v < low {
			low = v
		} else if v > high {
			high = v
		}
	}
	if low == high {
		return []Bin{}
	}
	perUnit := 1 / RoundStep((float64(high)-float64(low))/aboutBins)
	bin := func(v float32) int { return int(math.Floor(float64(v) * perUnit)) }
	first := bin(low)
	bins := make([]Bin, bin(high)-first+1)
	for i := range bins {
		bins[i] = Bin{From: float64(first+i) / perUnit, To: float64(first+i+1) / perUnit}
	}
	for row, v := range values {
		if v == 0 {
			continue
		}
		b := &bins[bin(v)-first]
		b.Words++
		if b.Words <= examples {
			b.Examples = append(b.Examples, model.Text(s.Words[row]))
		}
	}
	return bins
}
