package model

import (
	"cmp"
	"fmt"
)

// SelectLearned is the [Meta.Select] of a model whose atoms were learned, and are no words.
const SelectLearned = "learned"

// The values of [Training.Method] for models that no training made. The paper's method has none.
const (
	MethodReadable = "readable"
	MethodExplain  = "explain"
)

// Training is the settings of wordeq learn and wordeq forest.
type Training struct {
	Method string `json:"method,omitempty"` // batch or stochastic in a forest; else MethodReadable, MethodExplain or ""
	Rounds int    `json:"rounds,omitempty"`
	Seed   uint64 `json:"seed,omitempty"`
}

// Counting is how a corpus became the counts that a forest was trained on.
type Counting struct {
	Window    int     `json:"window,omitempty"`    // words to each side
	MinCount  int     `json:"min_count,omitempty"` // words seen less often become #rare#
	MaxWords  int     `json:"max_words,omitempty"`
	Subsample float64 `json:"subsample,omitempty"` // words more frequent than this share are thinned; 0 thins none
	Flat      bool    `json:"flat,omitempty"`      // far pairs count as much as near ones
	Cased     bool    `json:"cased,omitempty"`
}

// IsReadable reports whether the model is of the readable method.
func (m *Model) IsReadable() bool { return m.Meta.Method == MethodReadable }

// IsExplained reports whether the rows are any vectors, written in the atoms of another source.
func (m *Model) IsExplained() bool { return m.Meta.Method == MethodExplain }

// ChanceAt is like Meta.Chance, which is for the whole budget, but for a row with so many terms.
func (m *Model) ChanceAt(terms int) (share float64) {
	for _, gain := range m.Meta.Gains[:min(terms, len(m.Meta.Gains))] {
		share += gain
	}
	return min(share, m.Meta.Chance)
}

// FileVersion returns the format in which the model is saved. A reader of version 1 would take form
// atoms for projections, and centre the rows of an explained model as it does words.
func (m *Model) FileVersion() int {
	if m.IsReadable() || m.IsExplained() {
		return 2
	}
	return 1
}

// IsLearned reports whether the atoms were learned. Their labels are then only numbers.
func (m *Model) IsLearned() bool { return m.Meta.Select == SelectLearned }

// IsForest reports whether the model was trained on a corpus, with its columns in trees.
// It then has no Atoms, Mean, Scale or Error, and its codes are not rescaled.
func (m *Model) IsForest() bool { return len(m.Meta.Parents) > 0 }

func (m *Model) checkForest() error {
	columns := len(m.Labels)
	if m.Codes.Cols != columns || len(m.Meta.Parents) != columns || m.Meta.Axes != 0 {
		return fmt.Errorf("%d labels have %d columns, %d parents and %d axes", columns, m.Codes.Cols, len(m.Meta.Parents), m.Meta.Axes)
	}
	for j, parent := range m.Meta.Parents {
		if parent < -1 || int(parent) >= j {
			return fmt.Errorf("column %d has the parent %d, which is neither -1 nor an earlier column", j, parent)
		}
	}
	if m.Codes.Rows() != len(m.Words) {
		return fmt.Errorf("%d words have %d codes", len(m.Words), m.Codes.Rows())
	}
	return cmp.Or(checkFinite(m.Codes.Data), m.Codes.Check())
}
