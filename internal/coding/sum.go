package coding

import (
	"context"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// Sum solves a weighted sum of the model's rows as one vector, with terms of either sign and without
// the atoms that share those words' stems. It also returns the sum, at unit length or zero.
//
// Adding the codes would not do, since each word is written by its neighbours: king − man + woman
// would keep both man and woman.
func (e *Encoder) Sum(ctx context.Context, name string, rows []int, weights []float32) (*model.Model, []float32, error) {
	sum, addend := make([]float32, e.atoms.Cols), make([]float32, e.atoms.Cols)
	var barred []int32
	for k, row := range rows {
		e.wordVector(addend, row)
		linear.AddDense(sum, weights[k], addend)
		if e.derives() {
			barred = e.appendWordAtoms(barred, e.deriver().Kin(e.model.Words[row]))
		} else {
			barred = e.appendOwnAtom(barred, e.model.Words[row], addend)
		}
	}
	if simd.Norm(sum) < smallestTerm { // the words cancel, but for rounding
		clear(sum)
	}
	length := simd.Normalize(sum)
	signed := *e
	signed.Space, signed.Params.Penalty = &Space{e.model, e.axes, e.projector.Centred()}, lasso.L1
	part, v := signed.NewPart(stream.BatchOf(name, sum)), signed.Split(sum)
	part.barred = [][]int32{barred}
	part.forms = e.sumOfForms(rows, weights, float32(length)*e.enlarge(v.Signal, v.Terms))
	m, err := signed.SolvePart(ctx, part)
	return m, sum, err
}

// sumOfForms returns one row: the weighted sum of some rows' forms, over a length. A sum has no
// spelling, so it has the forms that its words bring and that do not cancel.
func (e *Encoder) sumOfForms(rows []int, weights []float32, length float32) matrix.Sparse {
	totals := make([]float32, e.model.Meta.Forms-e.forms)
	for k, row := range rows {
		columns, values := e.model.Codes.Row(row)
		for n := 0; n < len(columns) && int(columns[n]) < len(totals) && length > 0; n++ {
			totals[columns[n]] += weights[k] * values[n] / length
		}
	}
	forms := matrix.NewSparse(1, e.model.Meta.Forms, 0)
	for form, total := range totals {
		if math.Abs(float64(total)) >= e.formFloor() {
			forms.Add(int32(form), total)
		}
	}
	forms.EndRow()
	return forms
}

// wordVector sets dst to a word's unit vector: whole if the word has an atom, and else as its code rebuilds it.
func (e *Encoder) wordVector(dst []float32, row int) {
	m := e.model
	columns, weights := m.Codes.Row(row)
	own, isAtom := e.atomOf()[m.Words[row]]
	if !isAtom {
		m.Rebuild(dst, columns, weights)
		return
	}
	firstAxis, _ := slices.BinarySearch(columns, int32(m.Meta.Forms))
	firstWord, _ := slices.BinarySearch(columns, int32(m.Meta.Axes))
	columns, weights = slices.Clone(columns[firstAxis:firstWord]), slices.Clone(weights[firstAxis:firstWord])
	for k := range weights {
		weights[k] /= m.Scale[row]
	}
	rest := float32(math.Sqrt(max(1-simd.Dot(weights, weights), 0)))
	m.Rebuild(dst, append(columns, own+int32(m.Meta.Axes)), append(weights, rest))
}
