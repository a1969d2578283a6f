package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

const maxOperands = 100 // each costs a pass over the vocabulary

// ErrLongSum is the error for a sum of too many words.
var ErrLongSum = fmt.Errorf("a sum may have at most %d words", maxOperands)

// Query is a word or a sum of words. A sum has no Explained.
type Query struct {
	model.Equation
	Rows  []int     // of its words
	Signs []float32 // one a row: 1 or -1

	columns []int32
	weights []float32
	vector  []float32 // of a sum that was solved again, which its terms only approach
}

// Code returns the query's terms as rising columns and their weights. The caller must not change them.
func (q Query) Code() (columns []int32, weights []float32) { return q.columns, q.weights }

// IsSum reports whether the query has several words.
func (q Query) IsSum() bool { return len(q.Rows) > 1 }

// Cancels reports whether the query is a sum that subtracts each word as often as it adds it.
func (q Query) Cancels() bool {
	totals := map[int]float32{}
	for i, row := range q.Rows {
		totals[row] += q.Signs[i]
	}
	return q.IsSum() && !slices.ContainsFunc(q.Rows, func(row int) bool { return totals[row] != 0 })
}

// Find returns the word that text is, or else the sum that it spells, such as "king - man + woman".
// In a readable or explained model a sum is solved again, and in any other its codes are added.
// Its error is ErrLongSum or a *model.UnknownWordError, each of whose suggestions can replace the whole text.
func (s *Space) Find(text string) (Query, error) {
	likeliest, mostKnown := []operand{{Word: text, Sign: 1}}, -1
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
	return Query{}, s.unknownWords(likeliest)
}

// rows returns those of the operands that the model has.
func (s *Space) rows(operands []operand) (rows []int) {
	for _, o := range operands {
		if row := s.Index(o.Word); row >= 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// At returns the query for a row.
func (s *Space) At(row int) Query {
	q := Query{Equation: s.EquationAt(row), Rows: []int{row}, Signs: []float32{1}}
	q.columns, q.weights = s.Codes.Row(row)
	return q
}

func (s *Space) sum(operands []operand, rows []int) (Query, error) {
	if len(rows) == 1 {
		return s.At(rows[0]), nil
	}
	q := Query{Rows: rows}
	for i, row := range rows {
		operands[i].Word, q.Signs = s.Words[row], append(q.Signs, operands[i].Sign)
	}
	q.Word = spellSum(operands)
	var err error
	if s.Kind().HasForms() || s.Kind() == model.Explained {
		err = s.solve(&q)
	} else {
		s.addCodes(&q)
	}
	q.Terms = s.Terms(q.columns, q.weights)
	return q, err
}

func (s *Space) addCodes(q *Query) {
	code := matrix.NewDense(1, len(s.Labels))
	for i, row := range q.Rows {
		columns, weights := s.Codes.Row(row)
		linear.AddScaled(code.Data, q.Signs[i], columns, weights)
	}
	q.columns, q.weights = linear.Compress(code).Row(0)
}

// solve is for a model that writes each word by its neighbours, so that near words share few terms
// and their codes do not cancel. It takes a millisecond or two, and so no context.
func (s *Space) solve(q *Query) error {
	encoder, err := s.encoder()
	if err != nil {
		return err
	}
	solved, vector, err := encoder.Sum(context.Background(), q.Word, q.Rows, q.Signs)
	if err != nil {
		return err
	}
	q.columns, q.weights = solved.Codes.Row(0)
	q.vector = vector
	return nil
}

// With returns a query for the same word with another equation, over the same labels.
func (s *Space) With(q Query, e model.Equation) Query {
	code := matrix.NewDense(1, len(s.Labels))
	for _, t := range e.Terms {
		code.Data[s.Column(t)] += t.Weight
	}
	q.Equation, q.vector = e, nil
	q.columns, q.weights = linear.Compress(code).Row(0)
	return q
}
