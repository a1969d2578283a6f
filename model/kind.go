package model

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/wordeq/wordeq/lasso"
)

// Kind says what a model's atoms and rows are.
type Kind string

// The kinds of model.
const (
	Readable  Kind = "readable" // words in lemmas and forms
	Topics    Kind = "topics"   // words in topics and forms; see [Model.LabelWords]
	Paper     Kind = "paper"    // words in a few thousand words and axes of grammar
	Learned   Kind = "learned"  // words in learned atoms, whose labels are only numbers
	Explained Kind = "explain"  // any vectors in the atoms of another source
	// Forest is trained on a corpus, with its columns in trees. It has no Atoms, Mean, Scale or Error,
	// and its codes are not rescaled.
	Forest Kind = "forest"
)

// HasForms reports whether the grammar of a kind of model is forms, which stand among the terms of
// an equation, and not axes that every word has.
func (k Kind) HasForms() bool { return k == Readable || k == Topics }

// HasWordAtoms reports whether a word and a label of one spelling are the same thing in a kind of model.
func (k Kind) HasWordAtoms() bool { return k == Readable || k == Paper }

// TopicSeparator stands between the words of a topic's label.
const TopicSeparator = "/"

// LabelWords returns the words that name a column: the three of a topic, or else its label.
func (m *Model) LabelWords(column int) []string {
	if m.Kind() == Topics && column >= m.Meta.Axes {
		return strings.Split(m.Labels[column], TopicSeparator)
	}
	return m.Labels[column : column+1]
}

// Kind is the only reader of the three settings by which a file records its kind.
func (m *Model) Kind() Kind {
	switch {
	case len(m.Meta.Parents) > 0:
		return Forest
	case m.Meta.Select == string(Learned):
		return Learned
	}
	return cmp.Or(Kind(m.Meta.Method), Paper)
}

// Training is the settings of learned atoms, topics and forests.
type Training struct {
	Method string `json:"method,omitempty"` // batch or stochastic in a forest; else see Model.Kind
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

// ChanceAt returns the chance of an explained row with so many terms: the share of a random direction
// that as many terms seldom explain. A row with no term has that of one term, which it failed to beat.
func (m *Model) ChanceAt(terms int) (share float64) {
	if len(m.Meta.Gains) == 0 { // a lasso has no budget
		return m.Meta.Chance
	}
	for _, gain := range m.Meta.Gains[:min(max(terms, 1), len(m.Meta.Gains))] {
		share += gain
	}
	return min(share, m.Meta.Chance)
}

// ChanceQuantile returns the share of random directions that stay under chance. Each sign that terms
// may have lets 1% pass, so that allowing negative terms does not raise the bar for positive ones.
func (m *Model) ChanceQuantile() float64 {
	if m.Meta.StandOut && !m.Meta.NonNegative {
		return 0.98
	}
	return 0.99
}

func (m *Model) checkForest() error {
	columns := len(m.Labels)
	if m.Codes.Cols != columns || len(m.Meta.Parents) != columns || m.Meta.Axes != 0 {
		return fmt.Errorf("%d labels have %d columns, %d parents and %d axes", columns, m.Codes.Cols, len(m.Meta.Parents), m.Meta.Axes)
	}
	if m.Codes.Rows() != len(m.Words) {
		return fmt.Errorf("%d words have %d codes", len(m.Words), m.Codes.Rows())
	}
	return cmp.Or(lasso.Forest(m.Meta.Parents).Check(), checkFinite(m.Codes.Data), m.Codes.Check())
}
