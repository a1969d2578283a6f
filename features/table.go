// Package features turns texts into sparse vectors whose columns have readable names.
//
// A text is split into words, each word has a row of a [Table], and the text is a weighted sum of
// those rows. The rows are not a model's stored codes. There a word never uses its own atom, and
// bad uses that of good, so a classifier would learn that good is a bad sign. Here a word that has
// an atom is that atom, and any other word is its equation.
package features

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// Table gives words their features. It is safe for concurrent use.
type Table struct {
	Words  []string // one a row
	Labels []string // one a column
	Axes   int      // how many of the first columns are forms or axes

	row        func(word int) (columns []int32, values []float32)
	rules      rules
	vocabulary func() *vocabulary
}

// New returns the features of one model, or of several side by side, such as a readable model and
// its topics. Only the first gives its forms. A label that an earlier model also has gets the number
// of its own model, as in "cat (2)". The words are the first model's, then those that it lacks.
func New(models ...*model.Model) (*Table, error) {
	if len(models) == 0 {
		return nil, errors.New("the features of a text need a model")
	}
	t := &Table{Axes: models[0].Meta.Axes}
	words, labels := map[string]int{}, map[string]bool{}
	parts, values := make([]part, len(models)), 0
	for i, m := range models {
		if len(m.Words) == 0 {
			return nil, errors.New("a basis has no words, and the features of a text are those of its words")
		}
		parts[i] = part{Model: m, atoms: basis.WordAtoms(m), rows: make([]int32, len(t.Words), len(t.Words)+len(m.Words))}
		p := &parts[i]
		for row, word := range m.Words {
			if place, ok := words[word]; !ok {
				words[word], t.Words, p.rows = len(t.Words), append(t.Words, word), append(p.rows, int32(row+1))
			} else if p.rows[place] == 0 {
				p.rows[place] = int32(row + 1)
			}
		}
		if i > 0 {
			p.first = int32(m.Meta.Forms)
		}
		p.shift = int32(len(t.Labels)) - p.first
		for _, label := range m.Labels[p.first:] {
			if labels[label] {
				label = fmt.Sprintf("%s (%d)", label, i+1)
			}
			t.Labels = append(t.Labels, label)
		}
		for _, label := range m.Labels {
			labels[label] = true
		}
		values += len(m.Codes.Data)
	}
	rows := matrix.NewSparse(len(t.Words), len(t.Labels), values)
	for place, word := range t.Words {
		for _, p := range parts {
			p.add(&rows, place, word)
		}
		rows.EndRow()
	}
	t.row = rows.Row
	t.rules = rules{
		hasAtom: func(word string) bool {
			return slices.ContainsFunc(parts, func(p part) bool { _, ok := p.atoms[word]; return ok })
		},
		english: models[0].Meta.Lexicon == "english",
	}
	return t.Restrict(len(t.Words)), nil
}

// part is one model's share of a table.
type part struct {
	*model.Model
	atoms        map[string]int32 // see basis.WordAtoms
	rows         []int32          // for each word of the table, 1 + its row in the model, or 0
	first, shift int32            // the first column that the table has, and how far columns move
}

// add puts a word's features in the row being built.
func (p part) add(dst *matrix.Sparse, place int, word string) {
	if place >= len(p.rows) || p.rows[place] == 0 {
		return
	}
	from, to := p.first, int32(len(p.Labels))
	atom, hasAtom := p.atoms[word]
	if hasAtom { // axes are projected out of the atoms, so the word keeps its terms on them
		from, to = int32(p.Meta.Forms), int32(p.Meta.Axes)
	}
	columns, weights := p.Codes.Row(int(p.rows[place] - 1))
	for k, column := range columns {
		if from <= column && column < to {
			dst.Add(column+p.shift, weights[k])
		}
	}
	if hasAtom {
		dst.Add(int32(p.Meta.Axes)+atom+p.shift, 1)
	}
}

// Plain returns a table of any vectors, such as dense ones or a model's stored codes, for comparing
// them. row gives the nonzeros of a word by rising column. As in the published evaluations, a word
// has the row of its most frequent spelling whatever its case, and punctuation counts as a word.
func Plain(words, labels []string, axes int, row func(word int) (columns []int32, values []float32)) *Table {
	t := &Table{Words: words, Labels: labels, Axes: axes, row: row, rules: rules{plain: true}}
	return t.Restrict(len(words))
}

// Restrict returns a table that finds only the n most frequent words in texts. Its rows are the same.
func (t *Table) Restrict(n int) *Table {
	r := *t
	r.vocabulary = sync.OnceValue(func() *vocabulary { return newVocabulary(r.Words, n, r.rules) })
	return &r
}

// Row returns the features of Words[word], by rising column. The caller must not change them.
func (t *Table) Row(word int) (columns []int32, values []float32) { return t.row(word) }
