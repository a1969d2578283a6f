package features

import (
	"cmp"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// Equation is one text as a sum of terms.
type Equation struct {
	Terms   []Term   // the heaviest first
	Unknown []string // the words that the table lacks, each once, in the order of the text
}

// Term is a feature of a text, and the words that bring it.
type Term struct {
	Label  string
	Weight float32
	Axis   bool // a form or an axis
	Column int
	Words  []Share // they add up to Weight; those that do most for it come first
}

// Share is what one word of a text adds to a term. The word is spelled as the table has it.
type Share struct {
	Word   model.Text `json:"word"`
	Weight float32    `json:"weight"`
}

// Equation returns the features of one text. It has no terms if the text has no known word.
func (t *Table) Equation(text string, w Weighting) (e Equation) {
	var found tokens
	var bag, vector matrix.Sparse
	t.vocabulary().split(&found, text)
	found.count(&bag, linear.NewAccumulator(len(t.Words)))
	t.vector(&vector, linear.NewAccumulator(len(t.Labels)), bag.Indices, bag.Data, w)
	shares := map[int32][]Share{}
	for k, word := range bag.Indices {
		columns, values := t.row(int(word))
		for j, column := range columns {
			shares[column] = append(shares[column], Share{model.Text(t.Words[word]), bag.Data[k] * values[j]})
		}
	}
	for k, column := range vector.Indices {
		term := Term{t.Labels[column], vector.Data[k], int(column) < t.Axes, int(column), shares[column]}
		slices.SortStableFunc(term.Words, func(a, b Share) int { return cmp.Compare(b.Weight/term.Weight, a.Weight/term.Weight) })
		e.Terms = append(e.Terms, term)
	}
	slices.SortStableFunc(e.Terms, func(a, b Term) int { return cmp.Compare(math.Abs(float64(b.Weight)), math.Abs(float64(a.Weight))) })
	seen := map[string]bool{}
	for _, word := range found.unknown {
		if !seen[word] {
			seen[word], e.Unknown = true, append(e.Unknown, word)
		}
	}
	return e
}
