package wordeq

import (
	"context"

	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// The paper clears coefficients under this.
const smallestTerm = 0.001

// encoder takes a batch from raw vectors to rows of a model. It is safe for concurrent use.
type encoder struct {
	space     *basis.Space
	axes      int
	wordAtoms matrix.Dense
	padded    simd.Rows[float32] // all atoms, the axes too
	atomOf    map[string]int32
	numbered  bool // the words are row numbers, so only its vector makes a row an atom
}

type encoded struct {
	vectors.Chunk
	batch   lasso.Batch
	clamped lasso.Result  // the word terms, before rescaling
	codes   matrix.Sparse // as the model stores them
	scales  []float32
}

func newEncoder(b *model.Model) *encoder {
	axes := b.Meta.Axes
	e := &encoder{
		space: basis.NewSpace(b.Mean, b.Atoms.Slice(0, axes)), axes: axes,
		wordAtoms: b.Atoms.Slice(axes, b.Atoms.Rows), padded: simd.PadRows(b.Atoms.Data, b.Atoms.Cols),
		atomOf: map[string]int32{},
	}
	for j, label := range b.Labels[axes:] {
		if !b.IsLearned() {
			e.atomOf[label] = int32(j)
		}
	}
	return e
}

func (e *encoder) encode(ctx context.Context, chunk vectors.Chunk, coder *lasso.Coder, p lasso.Params) (*encoded, error) {
	axisTerms, remainders := e.space.Split(chunk.Vectors)
	part := &encoded{Chunk: chunk, batch: lasso.Batch{Signals: remainders, Barred: make([]int32, remainders.Rows)}}
	for i, word := range chunk.Words {
		own, isAtom := e.atomOf[word]
		if !isAtom || e.numbered && !(e.cosine(remainders.Row(i), own) >= leastCosine) {
			own = lasso.None
		}
		part.batch.Barred[i] = own
	}
	solved, err := coder.Solve(ctx, part.batch, p)
	if err != nil {
		return nil, err
	}
	e.store(part, axisTerms, solved)
	return part, nil
}

func (e *encoder) cosine(remainder []float32, atom int32) float64 {
	return simd.Dot(remainder, e.wordAtoms.Row(int(atom))) / simd.Norm(remainder)
}

// store clears each code's small terms, and rescales it to rebuild a unit vector.
func (e *encoder) store(part *encoded, axisTerms matrix.Dense, solved lasso.Result) {
	part.clamped = lasso.Result{Gaps: solved.Gaps}
	var columns []int32
	var weights []float32
	keep := func(column int32, weight float32) {
		if max(weight, -weight) >= smallestTerm {
			columns, weights = append(columns, column), append(weights, weight)
		}
	}
	scratch := simd.NewRows[float32](2, e.padded.Width)
	zero, v := scratch.Row(0), scratch.Row(1)
	for i := range part.Words {
		columns, weights = columns[:0], weights[:0]
		for k, weight := range axisTerms.Row(i) {
			keep(int32(k), weight)
		}
		firstWord := len(columns)
		atoms, x := solved.Codes.Row(i)
		for k, j := range atoms {
			keep(j+int32(e.axes), x[k])
		}
		part.clamped.Codes.AppendRow(columns[firstWord:], weights[firstWord:])

		copy(v, part.batch.Signals.Row(i))
		simd.Subtract(v, v, e.padded, columns[firstWord:], weights[firstWord:])
		part.clamped.Errors = append(part.clamped.Errors, simd.Dot(v, v))

		scale := float32(1)
		simd.Subtract(v, zero, e.padded, columns, weights)
		if length := simd.Norm(v); length > 0 {
			scale = float32(1 / length)
		}
		for k := range weights {
			weights[k] *= scale
		}
		part.codes.AppendRow(columns, weights)
		part.scales = append(part.scales, scale)
	}
}
