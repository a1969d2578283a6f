package wordeq

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// The paper clears coefficients under this.
const smallestTerm = 0.001

// Encoder is a basis on a backend, ready for one vector after another. It is safe for concurrent use.
type Encoder struct {
	options   Options
	coder     *lasso.Coder
	space     *basis.Space
	axes      int
	wordAtoms matrix.Dense
	padded    simd.Rows[float32] // all atoms, the axes too
	atomOf    map[string]int32
	numbered  bool // the words are row numbers, so only its vector makes a row an atom
}

// NewEncoder loads the basis of a model, to solve with the Params and Backend of o.
// The caller must Close it.
func NewEncoder(b *model.Model, o Options) (*Encoder, error) {
	o, err := o.complete()
	if b.IsForest() {
		err = errors.New("a forest has no atoms, so it cannot be a basis")
	}
	if err = cmp.Or(err, b.Basis().Check()); err != nil {
		return nil, err
	}
	o.Basis = b
	axes := b.Meta.Axes
	e := &Encoder{
		space: basis.NewSpace(b.Mean, b.Atoms.Slice(0, axes)), axes: axes,
		wordAtoms: b.Atoms.Slice(axes, b.Atoms.Rows), padded: simd.PadRows(b.Atoms.Data, b.Atoms.Cols),
		atomOf: map[string]int32{}, numbered: b.Meta.Numbered,
	}
	for j, label := range b.Labels[axes:] {
		if !b.IsLearned() {
			e.atomOf[label] = int32(j)
		}
	}
	if e.coder, err = o.load(e.wordAtoms); err != nil {
		return nil, err
	}
	e.options = o
	return e, nil
}

// Close frees the backend's copy of the basis.
func (e *Encoder) Close() error { return e.coder.Close() }

// Equation encodes a raw vector. Its word matters only if it is a basis word, which cannot use itself.
func (e *Encoder) Equation(ctx context.Context, word string, vector []float32) (model.Equation, error) {
	path, err := e.Path(ctx, word, vector, []float64{e.options.Alpha})
	if err != nil {
		return model.Equation{}, err
	}
	return path[0], nil
}

// Path is Equation at each α in turn. Each solve starts from the last, so falling values are fastest.
func (e *Encoder) Path(ctx context.Context, word string, vector []float32, alphas []float64) ([]model.Equation, error) {
	if err := e.checkWidth(len(vector)); err != nil {
		return nil, err
	}
	part, p := e.prepare(vectors.Chunk{Words: []string{word}, Vectors: matrix.Dense{Rows: 1, Cols: len(vector), Data: vector}}), e.options.Params
	m, path := e.emptyModel(p), make([]model.Equation, len(alphas))
	for i := range alphas {
		p.Alpha = alphas[i]
		solved, err := e.solve(ctx, part, p)
		if err != nil {
			return nil, err
		}
		m.Append(solved.Rows)
		path[i] = m.EquationAt(i)
	}
	return path, nil
}

func (e *Encoder) checkWidth(width int) error {
	if width != e.wordAtoms.Cols {
		return fmt.Errorf("the vectors have %d numbers but the basis was built for %d", width, e.wordAtoms.Cols)
	}
	return nil
}

// emptyModel returns the basis, with these settings and none of its own words.
func (e *Encoder) emptyModel(p lasso.Params) *model.Model {
	m := e.options.Basis.Basis()
	m.Meta.Alpha, m.Meta.Tolerance, m.Meta.Solver, m.Meta.Terms = p.Alpha, p.Tolerance, p.Form.String(), p.Terms
	m.Meta.NonNegative, m.Meta.Refit = p.Penalty == lasso.NonNegative, p.Refit
	if p.Terms > 0 {
		m.Meta.Alpha, m.Meta.Refit = 0, true
	}
	return m
}

// prepared is some words as the lasso sees them. Its Start is their last solution.
type prepared struct {
	lasso.Batch
	words     []string
	axisTerms matrix.Dense
	share     float64
}

type encoded struct {
	*prepared
	model.Rows
	clamped lasso.Result // the word terms, before rescaling
}

func (e *Encoder) prepare(chunk vectors.Chunk) *prepared {
	part := &prepared{words: chunk.Words, share: chunk.Share}
	part.axisTerms, part.Signals = e.space.Split(chunk.Vectors)
	part.Barred = make([][]int32, len(chunk.Words))
	for i, word := range chunk.Words {
		if own, isAtom := e.atomOf[word]; isAtom && (!e.numbered || e.cosine(part.Signals.Row(i), own) >= leastCosine) {
			part.Barred[i] = []int32{own}
		}
	}
	return part
}

func (e *Encoder) cosine(remainder []float32, atom int32) float64 {
	return simd.Dot(remainder, e.wordAtoms.Row(int(atom))) / simd.Norm(remainder)
}

func (e *Encoder) solve(ctx context.Context, part *prepared, p lasso.Params) (encoded, error) {
	solved, err := e.coder.Solve(ctx, part.Batch, p)
	if err != nil {
		return encoded{}, err
	}
	part.Start = solved.Codes
	return e.store(part, solved), nil
}

// store clears each code's small terms, and rescales it to rebuild a unit vector.
func (e *Encoder) store(part *prepared, solved lasso.Result) encoded {
	rows, terms := len(part.words), len(solved.Codes.Data)
	out := encoded{
		part, model.Rows{Words: part.words, Codes: matrix.NewSparse(rows, e.padded.Count, terms+rows*e.axes)},
		lasso.Result{Codes: matrix.NewSparse(rows, e.padded.Count, terms), Gaps: solved.Gaps},
	}
	var columns []int32
	var weights []float32
	keep := func(column int32, weight float32) {
		if max(weight, -weight) >= smallestTerm {
			columns, weights = append(columns, column), append(weights, weight)
		}
	}
	scratch := simd.NewRows[float32](3, e.padded.Width)
	zero, v, residual := scratch.Row(0), scratch.Row(1), scratch.Row(2)
	for i := range part.words {
		columns, weights = columns[:0], weights[:0]
		for k, weight := range part.axisTerms.Row(i) {
			keep(int32(k), weight)
		}
		firstWord := len(columns)
		atoms, x := solved.Codes.Row(i)
		for k, j := range atoms {
			keep(j+int32(e.axes), x[k])
		}
		out.clamped.Codes.AppendRow(columns[firstWord:], weights[firstWord:])

		simd.Subtract(v, zero, e.padded, columns[firstWord:], weights[firstWord:])
		for k, y := range part.Signals.Row(i) {
			residual[k] = y + v[k]
		}
		squaredError := simd.Dot(residual, residual)
		out.clamped.Errors, out.Error = append(out.clamped.Errors, squaredError), append(out.Error, float32(squaredError))

		scale := float32(1)
		simd.Subtract(v, v, e.padded, columns[:firstWord], weights[:firstWord])
		if length := simd.Norm(v); length > 0 {
			scale = float32(1 / length)
		}
		for k := range weights {
			weights[k] *= scale
		}
		out.Codes.AppendRow(columns, weights)
		out.Scale = append(out.Scale, scale)
	}
	return out
}
