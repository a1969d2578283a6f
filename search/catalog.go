package search

import (
	"cmp"
	"strings"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

// summaryWords is how many words a Catalog keeps from each end of a dimension.
const summaryWords = 4

// Catalog is a Space with indexes, for a program that searches many times. It names dimensions,
// and filters lists of them and of rows.
type Catalog struct {
	*Space
	Columns []Summary

	columnTexts, rowTexts func() []string // what the filters search, folded
}

// NewCatalog takes one pass over the model.
func NewCatalog(m *model.Model) *Catalog {
	c := &Catalog{Space: New(m)}
	c.Columns, c.rowOf = c.Summaries(summaryWords), spelling.Places(m.Words)
	c.rowTexts = foldOnce(len(m.Words), func(row int) string { return m.Words[row] })
	c.columnTexts = foldOnce(len(m.Labels), func(column int) string {
		if c.IsNumbered(column) {
			return m.Labels[column] + "\n" + c.Name(column, 0)
		}
		return m.Labels[column]
	})
	return c
}

// IsNumbered reports whether a column's label is only a number, as for a learned atom or a node.
func (c *Catalog) IsNumbered(column int) bool {
	return column >= c.Meta.Axes && (c.Kind() == model.Learned || c.Kind() == model.Forest)
}

// Name returns a column's label or, if that is only a number, the words at one end of it: the highest
// for a positive sign, the lowest for a negative one, and both for 0. An end that is only noise is not
// named by its own words, but as "away from" those of the other end.
func (c *Catalog) Name(column int, sign float32) string {
	if !c.IsNumbered(column) {
		return c.Labels[column]
	}
	summary := c.Columns[column].WithoutNoise()
	near, far := joinWords(summary.Highest), joinWords(summary.Lowest)
	if sign < 0 {
		near, far = far, near
	}
	switch {
	case sign == 0 && near != "" && far != "":
		return near + " ↔ " + far
	case sign != 0 && near == "" && far != "":
		return "away from " + far
	}
	return cmp.Or(near, far, c.Labels[column])
}

func joinWords(end []Use) string {
	var words []string
	for _, use := range end[:min(len(end), nameWords)] {
		words = append(words, string(use.Word))
	}
	return strings.Join(words, ", ")
}
