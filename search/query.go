package search

import (
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/model"
)

const maxOperands = 100 // each costs a pass over the vocabulary

// ErrLongSum is the error for a sum of too many words.
var ErrLongSum = fmt.Errorf("a sum may have at most %d words", maxOperands)

// Query is a word or a sum of words. A sum has no Explained.
type Query struct {
	model.Equation
	Rows []int     // of its words
	code []float32 // one a column
}

// IsSum reports whether the query has several words.
func (q Query) IsSum() bool { return len(q.Rows) > 1 }

// Find returns the word that text is, or else the sum that it spells, such as "king - man + woman".
// Its error is a *model.UnknownWordError or ErrLongSum.
func (s *Space) Find(text string) (Query, error) {
	likeliest, mostKnown := []operand{{text, 1}}, -1
	for _, reading := range readings(text) {
		if len(reading) > maxOperands {
			return Query{}, ErrLongSum
		}
		rows := s.rows(reading)
		if len(rows) == len(reading) {
			return s.sum(reading, rows)
		}
		if len(reading) > 1 && len(rows) > mostKnown {
			likeliest, mostKnown = reading, len(rows)
		}
	}
	i := slices.IndexFunc(likeliest, func(o operand) bool { return s.Index(o.word) < 0 })
	return Query{}, s.unknownWord(likeliest[i].word)
}

// rows returns those of the operands that the model has.
func (s *Space) rows(operands []operand) (rows []int) {
	for _, o := range operands {
		if row := s.Index(o.word); row >= 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// unknownWord suggests "king - man" for "king-man", and then other spellings.
func (s *Space) unknownWord(word string) error {
	err := &model.UnknownWordError{Word: word, Suggestions: model.Suggest(s.Words, word)}
	if parts := split(word, anySign); parts != nil && len(parts) <= maxOperands && len(s.rows(parts)) == len(parts) {
		err.Suggestions = slices.Insert(err.Suggestions, 0, spell(parts))
	}
	return err
}

func (s *Space) sum(operands []operand, rows []int) (Query, error) {
	q := Query{Rows: rows, code: make([]float32, len(s.Labels))}
	for i, row := range rows {
		columns, weights := s.Codes.Row(row)
		for k, column := range columns {
			q.code[column] += operands[i].sign * weights[k]
		}
		operands[i].word = s.Words[row]
	}
	if q.IsSum() {
		q.Word, q.Terms = spell(operands), s.terms(q.code)
	} else {
		q.Equation = s.EquationAt(rows[0])
	}
	return q, nil
}

// With returns a query for the same word with another equation, over the same labels.
func (s *Space) With(q Query, e model.Equation) Query {
	q.Equation, q.code = e, make([]float32, len(s.Labels))
	for _, t := range e.Terms {
		first := s.Meta.Axes
		if t.Axis {
			first = 0
		}
		q.code[first+slices.Index(s.Labels[first:], t.Label)] += t.Weight
	}
	return q
}

func (s *Space) terms(code []float32) []model.Term { return s.Terms(nonzeros(code)) }

func nonzeros(code []float32) (columns []int32, weights []float32) {
	for column, weight := range code {
		if weight != 0 {
			columns, weights = append(columns, int32(column)), append(weights, weight)
		}
	}
	return columns, weights
}
