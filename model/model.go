// Package model holds encoded words, reads them as equations, and stores them in an .npz file.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// Version is the file format that this package writes. It reads all earlier ones too.
const Version = 3

// Model is a basis and the codes of any number of words. Its columns are the form atoms, the axes,
// and then the basis words; [Kind] lists the exceptions.
type Model struct {
	Meta   Meta
	Labels []string     // one a column
	Atoms  matrix.Dense // a row a column: Codes·Atoms rebuilds the unit vectors
	Mean   []float32    // what is subtracted from a raw vector
	// Direction is projected out of a raw vector after that. Only an explained model has it. It holds
	// one or more orthonormal vectors, one after another, of which the first may be zero instead.
	Direction []float32
	// Lengths is how long each atom was before it was scaled. Only a decoder's output table has them,
	// since there an atom's cosine times its length is the change in its token's logit.
	Lengths []float32
	// Grammar gives words their forms. Only a readable model or topics have one, from format version 3 on.
	Grammar *Grammar

	Words []string      // one a row
	Codes matrix.Sparse // words × columns
	Scale []float32     // one a row: the stored code is this times the clamped solution
	Error []float32     // one a row: the squared error after clamping, before rescaling
	// Nearest is each row's cosines with the few atoms nearest to it. Only an explained model may have rows here.
	Nearest matrix.Sparse
}

// Meta is the settings that shaped a model. Those of encoding are zero in a bare basis.
type Meta struct {
	Version int `json:"version"`

	Axes          int     `json:"axes"`                 // the columns before the words
	Forms         int     `json:"forms,omitempty"`      // the first of those are form atoms, and the rest orthonormal projections
	Components    int     `json:"components,omitempty"` // the first of the projections are principal components; see [Model.Explained]
	Top           int     `json:"top"`                  // how many words the basis was built from
	Select        string  `json:"select"`               // how its words were chosen
	Lexicon       string  `json:"lexicon"`              // english, found, listed, custom or none
	TypicalLength float64 `json:"typical_length"`
	Numbered      bool    `json:"numbered,omitempty"`      // the basis words are row numbers
	DefaultAlpha  float64 `json:"default_alpha,omitempty"` // for these vectors, if the usual one leaves many with no term
	Chance        float64 `json:"chance,omitempty"`        // 99% of random directions are explained less

	Alpha       float64 `json:"alpha"`
	Tolerance   float64 `json:"tol,omitempty"`
	Solver      string  `json:"solver,omitempty"`
	NonNegative bool    `json:"nonneg,omitempty"`
	Refit       bool    `json:"refit,omitempty"`
	Floor       float64 `json:"floor,omitempty"` // the refit drops lighter terms
	Terms       int     `json:"terms,omitempty"` // the most word terms of a code, in place of Alpha

	// Gains is what the k-th term of 99% of random directions stays under. An explained model's
	// codes keep only the terms that do better, unless AllTerms.
	Gains    []float64 `json:"gains,omitempty"`
	AllTerms bool      `json:"all_terms,omitempty"`
	// StandOut also drops the terms that only cancel another. Files of version 2 lack it.
	StandOut bool `json:"stand_out,omitempty"`
	Huge     int  `json:"huge,omitempty"` // how many vectors of Direction are there for being far wider than the rest

	Training
	Counting
	Smoothing float64 `json:"smoothing,omitempty"` // of a forest's PMI: the power of the contexts' counts
	Balance   float64 `json:"balance,omitempty"`   // a forest's columns are divided by this power of their size
	Parents   []int32 `json:"parents,omitempty"`   // of a forest: each column's parent, or -1
}

// Rows is some words of a model, with their parts of its fields.
type Rows struct {
	Words        []string
	Codes        matrix.Sparse
	Scale, Error []float32
	Nearest      matrix.Sparse
}

// Rows returns all the words of a model, sharing their memory.
func (m *Model) Rows() Rows {
	return Rows{Words: m.Words, Codes: m.Codes, Scale: m.Scale, Error: m.Error, Nearest: m.Nearest}
}

// Append adds a copy of some words, growing the model once for all the parts.
func (m *Model) Append(parts ...Rows) {
	count, codes := 0, make([]matrix.Sparse, len(parts))
	for i, part := range parts {
		count += len(part.Words)
		codes[i] = part.Codes
	}
	m.Codes.Append(codes...)
	m.Words, m.Scale, m.Error = slices.Grow(m.Words, count), slices.Grow(m.Scale, count), slices.Grow(m.Error, count)
	for _, part := range parts {
		m.Words = append(m.Words, part.Words...)
		m.Scale = append(m.Scale, part.Scale...)
		m.Error = append(m.Error, part.Error...)
		if part.Nearest.Rows() > 0 {
			m.Nearest.Cols = m.Codes.Cols
			m.Nearest.Append(part.Nearest)
		}
	}
}

// Basis returns a model with the same columns and settings, and no words.
func (m *Model) Basis() *Model {
	return &Model{
		Meta: m.Meta, Labels: m.Labels, Atoms: m.Atoms, Mean: m.Mean, Direction: m.Direction, Lengths: m.Lengths,
		Grammar: m.Grammar, Codes: matrix.Sparse{Cols: len(m.Labels)},
	}
}

// Check returns an error unless the parts of the model fit together.
func (m *Model) Check() error {
	columns := len(m.Labels)
	switch {
	case m.Kind() == Forest:
		return m.checkForest()
	case m.Codes.Cols != columns || m.Atoms.Rows != columns || m.Meta.Axes < 0 || m.Meta.Axes >= columns:
		return fmt.Errorf("%d labels have %d columns, %d atoms and %d axes", columns, m.Codes.Cols, m.Atoms.Rows, m.Meta.Axes)
	case m.Meta.Forms < 0 || m.Meta.Forms > m.Meta.Axes:
		return fmt.Errorf("%d forms are among %d axes", m.Meta.Forms, m.Meta.Axes)
	case m.Meta.Components < 0 || m.Meta.Components > m.Meta.Axes-m.Meta.Forms:
		return fmt.Errorf("%d components are among %d axes", m.Meta.Components, m.Meta.Axes-m.Meta.Forms)
	case len(m.Mean) != m.Atoms.Cols || len(m.Mean) == 0:
		return fmt.Errorf("the mean has %d numbers and the atoms %d", len(m.Mean), m.Atoms.Cols)
	case (m.Kind() == Explained) != (len(m.Direction) > 0) || len(m.Direction)%len(m.Mean) != 0:
		return fmt.Errorf("a direction of %d numbers does not suit the model", len(m.Direction))
	case m.Lengths != nil && len(m.Lengths) != columns:
		return fmt.Errorf("%d atoms have %d lengths", columns, len(m.Lengths))
	}
	return cmp.Or(m.Atoms.Check(), m.Rows().checkCounts(), m.Nearest.Check(), m.Grammar.check(m.Meta.Forms),
		checkFinite(m.Atoms.Data, m.Mean, m.Direction, m.Lengths, m.Codes.Data, m.Scale, m.Error, m.Nearest.Data), m.Codes.Check())
}

func (r Rows) checkCounts() error {
	if rows := len(r.Words); r.Codes.Rows() != rows || len(r.Scale) != rows || len(r.Error) != rows {
		return fmt.Errorf("%d words have %d codes, %d scales and %d errors", rows, r.Codes.Rows(), len(r.Scale), len(r.Error))
	}
	if near := r.Nearest.Rows(); near != 0 && near != len(r.Words) {
		return fmt.Errorf("%d words have %d lists of nearest atoms", len(r.Words), near)
	}
	return nil
}

func checkFinite(lists ...[]float32) error {
	for _, values := range lists {
		if !simd.Finite(values) {
			return errors.New("a value is not finite")
		}
	}
	return nil
}
