package model

import (
	"errors"

	"github.com/wordeq/wordeq/internal/simd"
)

// Space is a way to see a model's words as vectors.
type Space int

const (
	// Sparse gives a word its code, with a number for every column.
	Sparse Space = iota
	// Rebuilt gives it the unit vector that its code rebuilds, with the mean left out.
	Rebuilt
)

// Spaces names each Space, in order.
var Spaces = []string{"sparse", "rebuilt"}

func (s Space) String() string { return Spaces[s] }

// ErrNoAtoms is the error for a job that needs the atoms of a forest.
var ErrNoAtoms = errors.New("a forest has no atoms")

// Rebuild sets dst, which is as wide as an atom, to the weighted sum of some columns' atoms.
func (m *Model) Rebuild(dst []float32, columns []int32, weights []float32) {
	simd.Combine(dst, m.Atoms.Data, columns, weights)
}
