package search

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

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
	operands := []operand{{text, 1}}
	for _, reading := range readings(text) {
		if len(reading) > maxOperands {
			return Query{}, ErrLongSum
		}
		if !slices.ContainsFunc(reading, func(o operand) bool { return model.Index(s.Words, o.word) < 0 }) {
			return s.sum(reading)
		}
		if len(operands) == 1 || len(reading) > len(operands) {
			operands = reading
		}
	}
	return s.sum(operands)
}

type operand struct {
	word string
	sign float32
}

// Words may hold spaces and signs, as "new york", "e-mail" and "C++" do. So text is split first at the
// signs that stand alone, then at those with a space on one side, and only then at the others.
var (
	loneSign   = regexp.MustCompile(`\s+[-+−–]\s+`)
	spacedSign = regexp.MustCompile(`\s+[-+−–]\s*|[-+−–]\s+`)
	plusSign   = regexp.MustCompile(`\+`)
	anySign    = regexp.MustCompile(`[-+−–]`)
)

// readings returns the ways to read text, the likelier first.
func readings(text string) [][]operand {
	trimmed := strings.Trim(text, " \t")
	all := [][]operand{{{text, 1}}, {{trimmed, 1}}}
	signs := []*regexp.Regexp{loneSign, spacedSign}
	if strings.Contains(text, "+") && !strings.Contains(trimmed, " ") { // without a +, an unknown "king-size" is no difference
		signs = append(signs, plusSign, anySign)
	}
	for _, sign := range signs {
		words, marks := sign.Split(" "+trimmed, -1), append([]string{"+"}, sign.FindAllString(" "+trimmed, -1)...)
		if words[0] = strings.TrimLeft(words[0], " "); words[0] == "" { // a leading sign
			words, marks = words[1:], marks[1:]
		}
		reading := make([]operand, len(words))
		for i, word := range words {
			if reading[i] = (operand{word, -1}); strings.Contains(marks[i], "+") {
				reading[i].sign = 1
			}
		}
		if len(words) > 1 && !slices.Contains(words, "") {
			all = append(all, reading)
		}
	}
	return all
}

// LastOperand splits text before the word that is being typed.
func LastOperand(text string) (head, word string) {
	start := 0
	for _, span := range spacedSign.FindAllStringIndex(text, -1) {
		start = span[1]
	}
	return text[:start], strings.TrimLeft(text[start:], " ")
}

// Replace puts another word in the place of one that text is, or has as an operand.
func Replace(text, old, word string) string {
	for _, reading := range readings(text) {
		if i := slices.IndexFunc(reading, func(o operand) bool { return o.word == old }); i >= 0 {
			reading[i].word = word
			return spell(reading)
		}
	}
	return text
}

func spell(operands []operand) string {
	var text strings.Builder
	for i, o := range operands {
		if o.sign < 0 {
			text.WriteString(" - ")
		} else if i > 0 {
			text.WriteString(" + ")
		}
		text.WriteString(o.word)
	}
	if operands[0].sign < 0 {
		return text.String()[1:]
	}
	return text.String()
}

func (s *Space) sum(operands []operand) (Query, error) {
	q := Query{code: make([]float32, len(s.Labels))}
	for i, o := range operands {
		row, err := s.Row(o.word)
		if err != nil {
			return Query{}, err
		}
		columns, weights := s.Codes.Row(row)
		for k, column := range columns {
			q.code[column] += o.sign * weights[k]
		}
		q.Rows, operands[i].word = append(q.Rows, row), s.Words[row]
	}
	if q.IsSum() {
		q.Word, q.Terms = spell(operands), s.terms(q.code)
	} else {
		q.Equation = s.EquationAt(q.Rows[0])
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
