// Package coding turns raw vectors into a model's lasso problem, runs the batches on the backends,
// and turns the solutions into the model's rows.
package coding

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// A copy of an embedding rounded to 8 bits stays above this cosine with its atoms.
const leastCosine = 0.999

// Encoder is a model's basis on a backend. It is safe for concurrent use.
//
// The lasso's atoms are the model's words, at the method's lengths. The axes are projections, and a
// word's forms are fitted beforehand, so neither needs the solver. In a model with no grammar, any
// word may use any form, and the forms are the lasso's first atoms.
type Encoder struct {
	*Space
	Job // with the problem's parameters on this basis

	problem  Problem
	atoms    matrix.Dense
	lengths  []float32               // of the atoms, which the model has at unit length
	forms    int                     // how many of the atoms are forms
	numbered bool                    // the words are row numbers, so that only its vector makes a row an atom
	atomOf   func() map[string]int32 // among the words, from 0
	deriver  func() *basis.Deriver
	lens     *lens // nil unless the basis is an explained model's
}

// NewEncoder loads the basis of a model. The caller must Close it.
func NewEncoder(ctx context.Context, m *model.Model, backend lasso.Backend, p Problem) (*Encoder, error) {
	e, err := load(m, backend, p)
	if err != nil {
		return nil, err
	}
	if err := e.calibrate(ctx); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// NewEncoder is like the function, for the basis that t has built. On the CPU it loads nothing again.
func (t *Top) NewEncoder(ctx context.Context, m *model.Model, backend lasso.Backend, p Problem) (*Encoder, error) {
	e := t.tried
	if _, onCPU := backend.(cpu.Backend); e == nil || !onCPU {
		return NewEncoder(ctx, m, backend, p)
	}
	e.problem, e.Params = p, p.On(m)
	return e, e.calibrate(ctx)
}

// load is NewEncoder without the measure of chance.
func load(m *model.Model, backend lasso.Backend, p Problem) (*Encoder, error) {
	if m.Kind() == model.Forest {
		return nil, fmt.Errorf("%w, so it cannot be a basis", model.ErrNoAtoms)
	}
	err := m.Basis().Check()
	if err != nil {
		return nil, err
	}
	e := &Encoder{Space: NewSpace(m), problem: p, numbered: m.Meta.Numbered}
	if m.Grammar == nil {
		e.forms = m.Meta.Forms
	}
	e.Job = Job{Width: m.Atoms.Cols, Params: p.On(m), Uncounted: e.forms}
	e.atoms, e.lengths = lassoAtoms(m, e.forms)
	e.deriver = sync.OnceValue(func() *basis.Deriver { return basis.NewDeriver(m) })
	e.atomOf = sync.OnceValue(func() map[string]int32 { return basis.WordAtoms(m) })
	if e.derives() {
		go e.deriver() // while the atoms load
	}
	if e.Coder, err = lasso.NewCoder(backend, e.atoms); err != nil {
		return nil, err
	}
	return e, nil
}

// Admit returns the rows of a queue that are to be encoded: those listed in only, or all if that is
// nil. They are checked against the basis as they pass. Call it before any other use of the encoder.
func (e *Encoder) Admit(q *stream.Queue, only []string, trust Trust, notice func(string)) (*stream.Queue, *stream.Filter, error) {
	if err := e.CheckWidth(q.Width()); err != nil {
		return nil, nil, err
	}
	e.numbered = e.numbered || q.Facts().Numbered
	var needed func(word string) bool
	if trust != SameVectors && e.model.Kind() != model.Explained { // there, the test against chance shows whether a row belongs
		c := e.newCheck(trust, notice)
		q.Watcher, needed = c, c.needs()
	}
	if only == nil {
		return q, nil, nil
	}
	filter := stream.NewFilter(q, only, needed, notice)
	return stream.New(filter), filter, nil
}

// lassoAtoms returns the atoms as the lasso sees them, with their lengths.
func lassoAtoms(m *model.Model, forms int) (atoms matrix.Dense, lengths []float32) {
	words := m.Atoms.Slice(m.Meta.Axes, m.Atoms.Rows)
	if !m.Kind().HasForms() && forms == 0 {
		return words, slices.Repeat([]float32{1}, words.Rows)
	}
	atoms, lengths = matrix.NewDense(forms+words.Rows, words.Cols), basis.Lengths(forms, words.Rows)
	mem.PreferHugePages(atoms.Data) // the solver reads rows at random
	parallel.Chunks(atoms.Rows, vectors.ChunkRows(atoms.Cols), func(from, to int) {
		for j := from; j < to; j++ {
			column := j
			if j >= forms {
				column += m.Meta.Axes - forms
			}
			simd.Combine(atoms.Row(j), m.Atoms.Data, []int32{int32(column)}, lengths[j:j+1])
		}
	})
	return atoms, lengths
}

// Close frees the backend's copy of the basis.
func (e *Encoder) Close() error { return e.Coder.Close() }

// NewModel returns the basis with the encoder's settings and these words.
func (e *Encoder) NewModel(parts ...model.Rows) *model.Model {
	m, p := e.model.Basis(), e.Params
	m.Meta.Alpha, m.Meta.Terms = p.Alpha, p.Terms
	m.Meta.Tolerance, m.Meta.Solver = p.Tolerance, p.Form.String()
	m.Meta.NonNegative = p.Penalty == lasso.NonNegative
	m.Meta.Refit, m.Meta.Floor = p.Refit, p.Floor
	if p.Terms > 0 {
		m.Meta.Alpha = 0
	}
	m.Append(parts...)
	return m
}

// SolvePart returns the model of one part.
func (e *Encoder) SolvePart(ctx context.Context, part *Part) (*model.Model, error) {
	if _, err := e.Solve(ctx, part); err != nil {
		return nil, err
	}
	return e.NewModel(part.Encoded), nil
}

// derives reports whether words have lemmas and forms.
func (e *Encoder) derives() bool { return e.model.Kind().HasForms() && !e.numbered }

// appendOwnAtom appends a word's own atom, if it has one. A row that has only a number is known by its signal.
func (e *Encoder) appendOwnAtom(barred []int32, word string, signal []float32) []int32 {
	if own, isAtom := e.atomOf()[word]; isAtom && (!e.numbered || e.cosine(signal, own) >= leastCosine) {
		return append(barred, own+int32(e.forms))
	}
	return barred
}

// appendWordAtoms numbers word atoms as the lasso does.
func (e *Encoder) appendWordAtoms(atoms, amongWords []int32) []int32 {
	for _, j := range amongWords {
		atoms = append(atoms, j+int32(e.forms))
	}
	return atoms
}

func (e *Encoder) cosine(signal []float32, wordAtom int32) float64 {
	return simd.Dot(signal, e.model.Atoms.Row(e.model.Meta.Axes+int(wordAtom))) / cmp.Or(simd.Norm(signal), 1)
}
