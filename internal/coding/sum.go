package coding

import (
	"math"
	"slices"

	"github.com/wordeq/wordeq/model"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Sum is a weighted sum of a model's words, to be solved as one row. Adding their codes would not do,
// since each word is written by its neighbours: king − man + woman would keep both man and woman.
type Sum struct {
	Part
	Vector []float32 // of unit length, or zero
}

// NewSum takes rows of the model. Their atoms, and those of their kin, are barred.
func (e *Encoder) NewSum(name string, rows []int, weights []float32) *Sum {
	m, sum, addend := e.model, make([]float32, e.atoms.Cols), make([]float32, e.atoms.Cols)
	var barred []int32
	for k, row := range rows {
		e.wordVector(addend, row)
		for i, x := range addend {
			sum[i] += weights[k] * x
		}
		if m.Kind() == model.Readable && !e.numbered {
			barred = e.appendWordAtoms(barred, e.bars().Kin(m.Words[row]))
		} else {
			barred = e.appendBarred(barred, m.Words[row], addend)
		}
	}
	if simd.Norm(sum) < smallestTerm { // the words cancel, but for rounding
		clear(sum)
	}
	simd.Normalize(sum)
	s := &Sum{Part: *e.NewPart(stream.BatchOf(name, sum)), Vector: sum}
	s.Encoded.Words, s.barred = []string{name}, [][]int32{barred}
	s.axisTerms = matrix.NewDense(1, e.axes.Rows)
	return s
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

// Prepare splits the sum, which is already centred.
func (s *Sum) Prepare(signals matrix.Dense) (lasso.Batch, error) {
	s.encoder.space.Centred().Splitter()(signals.Data, s.axisTerms.Data, s.Vector)
	return lasso.Batch{Signals: signals, Barred: s.barred}, nil
}
