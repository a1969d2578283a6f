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

// Part is a batch of words on its way to a backend and back. Unless its vectors are recycled, it may
// be solved again, and then starts from its last solution.
type Part struct {
	// Encoded is the result of the last solve.
	Encoded model.Rows
	Share   float64 // of the input, behind these words

	encoder   *Encoder
	batch     stream.Batch
	axisTerms matrix.Dense
	lengths   []float32 // of what the components leave of each unit vector
	forms     matrix.Sparse
	barred    [][]int32
	start     matrix.Sparse
	onPath    bool // it will be solved again, at another α
}

// NewPart takes raw vectors of the model's width.
func (e *Encoder) NewPart(batch stream.Batch) *Part {
	return &Part{encoder: e, batch: batch, Share: batch.Share}
}

// Parts returns the function with which Run takes the next part of a queue.
func (e *Encoder) Parts(ctx context.Context, q *stream.Queue) func(rows int) (*Part, error) {
	return func(rows int) (*Part, error) {
		batch, err := q.Take(ctx, rows)
		return e.NewPart(batch), err
	}
}

// Rows returns the number of words.
func (p *Part) Rows() int { return p.batch.Rows }

// Prepare centres the vectors into signals, takes off their forms, and finds the atoms that each word may not use.
func (p *Part) Prepare(signals matrix.Dense) (lasso.Batch, error) {
	e, first := p.encoder, p.barred == nil
	p.Encoded.Words = p.batch.Words()
	p.axisTerms, p.lengths = matrix.NewDense(signals.Rows, e.axes.Rows), make([]float32, signals.Rows)
	if first {
		p.barred, p.forms = make([][]int32, signals.Rows), matrix.NewSparse(signals.Rows, e.model.Meta.Forms, 0)
	}
	split, fitter, atoms := e.projector.Splitter(), e.newFormFitter(), simd.View(e.model.Atoms.Data, e.Width)
	var barred []int32
	for i, raw := range p.batch.Vectors() {
		word, signal := p.Encoded.Words[i], signals.Row(i)
		split(signal, p.axisTerms.Row(i), raw)
		p.lengths[i] = e.enlarge(signal, p.axisTerms.Row(i))
		if first {
			before := len(barred)
			if e.derives() {
				chosen := fitter.choose(&p.forms, signal, e.deriver().Derivations(word))
				barred = e.appendWordAtoms(barred, e.deriver().Barred(word, chosen))
			} else {
				barred = e.appendOwnAtom(barred, word, signal)
			}
			p.barred[i] = barred[before:]
			p.forms.EndRow()
		}
		if forms, weights := p.forms.Row(i); len(forms) > 0 {
			simd.Subtract(signal, signal, atoms, forms, weights)
		}
	}
	p.batch.Release()
	return lasso.Batch{Signals: signals, Barred: p.barred, Start: p.start, First: p.batch.First, KeepLasso: p.onPath}, nil
}

// enlarge scales a split vector so that what the model's components leave of it has unit length, and
// returns the length that this had. So α means the same however much of a word those components take.
func (e *Encoder) enlarge(signal, axisTerms []float32) float32 {
	components := e.model.Meta.Components
	if components == 0 {
		return 1
	}
	length := float32(math.Hypot(simd.Norm(signal), simd.Norm(axisTerms[components:])))
	if length < basis.ShortestRemainder {
		return 1
	}
	for _, values := range [][]float32{signal, axisTerms} {
		for k := range values {
			values[k] /= length
		}
	}
	return length
}

// Finish clears each code's small terms, and stores it rescaled, so that it rebuilds a unit vector.
func (p *Part) Finish(batch lasso.Batch, params lasso.Params, result *lasso.Result) {
	e, rows := p.encoder, batch.Signals.Rows
	p.Encoded.Nearest = e.judge(batch.Signals, params, result)
	cleared := clearSmallTerms(&result.Codes)
	p.start = result.NextStart()
	p.Encoded.Codes = matrix.NewSparse(rows, len(e.model.Labels), len(result.Codes.Data)+len(p.axisTerms.Data)+len(p.forms.Data))
	p.Encoded.Scale, p.Encoded.Error = make([]float32, rows), make([]float32, rows)
	rebuilt, ofForms := make([]float32, e.atoms.Cols), make([]float32, e.atoms.Cols)
	for i := range rows {
		atoms, weights := result.Codes.Row(i)
		forms, formWeights := p.forms.Row(i)
		signal := batch.Signals.Row(i)
		var squaredLength float64
		if params.Refit && !cleared[i] && len(forms) == 0 { // the residual is then at a right angle to what is rebuilt
			squaredLength = simd.Dot(signal, signal) - result.Errors[i]
		}
		if squaredLength < leastDerived {
			simd.Combine(rebuilt, e.atoms.Data, atoms, weights)
			squaredLength = simd.Dot(rebuilt, rebuilt)
		}
		if cleared[i] {
			result.Errors[i] = max(simd.Dot(signal, signal)-2*simd.Dot(signal, rebuilt)+squaredLength, 0)
		}
		if len(forms) > 0 {
			e.model.Rebuild(ofForms, forms, formWeights)
			squaredLength += simd.Dot(ofForms, ofForms) + 2*simd.Dot(ofForms, rebuilt)
		}
		result.Errors[i] *= float64(p.lengths[i]) * float64(p.lengths[i])
		p.Encoded.Error[i] = float32(result.Errors[i])
		p.Encoded.Scale[i] = p.appendCode(i, atoms, weights, squaredLength) / p.lengths[i]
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

// appendCode adds row i of the model, from its forms, its axes and the lasso's terms, and returns its scale.
// squaredLength is that of what the forms and those terms rebuild, to which the axes are at right angles.
func (p *Part) appendCode(i int, atoms []int32, weights []float32, squaredLength float64) float32 {
	e, codes, axisTerms := p.encoder, &p.Encoded.Codes, p.axisTerms.Row(i)
	for _, weight := range axisTerms {
		if !isSmall(weight) {
			squaredLength += float64(weight) * float64(weight)
		}
	}
	scale := float32(1)
	if squaredLength > 0 {
		scale = float32(1 / math.Sqrt(squaredLength))
	}
	forms, formWeights := p.forms.Row(i)
	for k, form := range forms {
		codes.Add(form, formWeights[k]*scale)
	}
	k := 0
	for ; k < len(atoms) && int(atoms[k]) < e.forms; k++ {
		codes.Add(atoms[k], weights[k]*e.lengths[atoms[k]]*scale)
	}
	for axis, weight := range axisTerms {
		if !isSmall(weight) {
			codes.Add(int32(e.model.Meta.Forms+axis), weight*scale)
		}
	}
	for ; k < len(atoms); k++ {
		codes.Add(atoms[k]+int32(e.model.Meta.Axes-e.forms), weights[k]*e.lengths[atoms[k]]*scale)
	}
	codes.EndRow()
	return scale
}
