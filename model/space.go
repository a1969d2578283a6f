package model

import (
	"errors"
	"fmt"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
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

// Width returns how many numbers a word has in a space.
func (m *Model) Width(space Space) int {
	if space == Rebuilt && m.Kind() != Forest {
		return m.Atoms.Cols
	}
	return len(m.Labels)
}

// Expand sets the rows of dst to the vectors of the words from first on.
func (m *Model) Expand(dst matrix.Dense, first int, space Space) error {
	if space == Rebuilt && m.Kind() == Forest {
		return fmt.Errorf("%w, so it has no rebuilt space", ErrNoAtoms)
	}
	for i := range dst.Rows {
		vector := dst.Row(i)
		columns, weights := m.Codes.Row(first + i)
		if space == Rebuilt {
			m.Rebuild(vector, columns, weights)
		} else {
			clear(vector)
			linear.AddScaled(vector, 1, columns, weights)
		}
	}
	return nil
}
