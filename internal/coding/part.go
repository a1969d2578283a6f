package coding

import (
	"context"
	"math"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

const (
	// The paper clears coefficients under this.
	smallestTerm = 0.001
	// A smaller squared length would lose digits as a difference of two values near 1.
	leastDerived = 0.05
)

// Part is a batch of words on its way through the engine. Unless its vectors are recycled, it may
// be solved again, and then starts from its last solution.
type Part struct {
	// Encoded is the result of the last solve.
	Encoded model.Rows
	Share   float64 // of the input, behind these words

	encoder   *Encoder
	projector *basis.Projector
	batch     stream.Batch
	axisTerms matrix.Dense
	barred    [][]int32
	start     matrix.Sparse
}

// NewPart takes raw vectors of the model's width.
func (e *Encoder) NewPart(batch stream.Batch) *Part {
	return &Part{encoder: e, projector: e.projector, batch: batch, Share: batch.Share}
}

// Parts returns the engine's way to the next part of a queue.
func (e *Encoder) Parts(ctx context.Context, q *stream.Queue) func(rows int) (*Part, error) {
	return func(rows int) (*Part, error) {
		batch, err := q.Take(ctx, rows)
		return e.NewPart(batch), err
	}
}

// Rows returns the number of words.
func (p *Part) Rows() int { return p.batch.Rows }

// Prepare centres the vectors into signals, in one pass, and finds the atoms that each word may not use.
func (p *Part) Prepare(signals matrix.Dense) (lasso.Batch, error) {
	e, first := p.encoder, p.barred == nil
	p.Encoded.Words = p.batch.Words()
	p.axisTerms = matrix.NewDense(signals.Rows, e.axes.Rows)
	if first {
		p.barred = make([][]int32, signals.Rows)
	}
	split := p.projector.Splitter()
	var barred []int32
	for i, raw := range p.batch.Vectors() {
		split(signals.Row(i), p.axisTerms.Row(i), raw)
		if first {
			before := len(barred)
			barred = e.appendBarred(barred, p.Encoded.Words[i], signals.Row(i))
			p.barred[i] = barred[before:]
		}
	}
	p.batch.Release()
	return lasso.Batch{Signals: signals, Barred: p.barred, Start: p.start, First: p.batch.First}, nil
}

// Finish clears each code's small terms, and stores it rescaled, so that it rebuilds a unit vector.
func (p *Part) Finish(batch lasso.Batch, params lasso.Params, result *lasso.Result) {
	e, rows := p.encoder, batch.Signals.Rows
	p.Encoded.Nearest = e.judge(batch.Signals, params, result)
	cleared := clearSmallTerms(&result.Codes)
	p.start = result.Codes
	p.Encoded.Codes = matrix.NewSparse(rows, len(e.model.Labels), len(result.Codes.Data)+len(p.axisTerms.Data))
	p.Encoded.Scale, p.Encoded.Error = make([]float32, rows), make([]float32, rows)
	rebuilt := make([]float32, e.atoms.Cols)
	for i := range rows {
		atoms, weights := result.Codes.Row(i)
		signal := batch.Signals.Row(i)
		var squaredLength float64
		if params.Refit && !cleared[i] { // the residual is then at a right angle to what is rebuilt
			squaredLength = simd.Dot(signal, signal) - result.Errors[i]
		}
		if squaredLength < leastDerived {
			simd.Combine(rebuilt, e.atoms.Data, atoms, weights)
			squaredLength = simd.Dot(rebuilt, rebuilt)
		}
		if cleared[i] {
			result.Errors[i] = max(simd.Dot(signal, signal)-2*simd.Dot(signal, rebuilt)+squaredLength, 0)
		}
		p.Encoded.Error[i] = float32(result.Errors[i])
		p.Encoded.Scale[i] = e.appendCode(&p.Encoded.Codes, atoms, weights, p.axisTerms.Row(i), squaredLength)
	}
}

// clearSmallTerms reports which rows lost a term.
func clearSmallTerms(codes *matrix.Sparse) (cleared []bool) {
	cleared = make([]bool, codes.Rows())
	var from, kept int64
	for i, end := range codes.Ends {
		for ; from < end; from++ {
			if isSmall(codes.Data[from]) {
				cleared[i] = true
				continue
			}
			codes.Indices[kept], codes.Data[kept] = codes.Indices[from], codes.Data[from]
			kept++
		}
		codes.Ends[i] = kept
	}
	codes.Indices, codes.Data = codes.Indices[:kept], codes.Data[:kept]
	return cleared
}

func isSmall(weight float32) bool { return math.Abs(float64(weight)) < smallestTerm }

// appendCode adds a row of the model, from the lasso's terms and the axes', and returns its scale.
// squaredLength is that of what the lasso's terms rebuild, to which the axes are at right angles.
func (e *Encoder) appendCode(codes *matrix.Sparse, atoms []int32, weights, axisTerms []float32, squaredLength float64) float32 {
	for _, weight := range axisTerms {
		if !isSmall(weight) {
			squaredLength += float64(weight) * float64(weight)
		}
	}
	scale := float32(1)
	if squaredLength > 0 {
		scale = float32(1 / math.Sqrt(squaredLength))
	}
	k := 0
	for ; k < len(atoms) && int(atoms[k]) < e.forms; k++ {
		codes.Add(atoms[k], weights[k]*e.lengths[atoms[k]]*scale)
	}
	for axis, weight := range axisTerms {
		if !isSmall(weight) {
			codes.Add(int32(e.forms+axis), weight*scale)
		}
	}
	for ; k < len(atoms); k++ {
		codes.Add(atoms[k]+int32(len(axisTerms)), weights[k]*e.lengths[atoms[k]]*scale)
	}
	codes.EndRow()
	return scale
}
