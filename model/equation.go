package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Term is one part of an equation.
type Term struct {
	Label  string
	Weight float32
	Axis   bool // a grammar axis, not a word
}

// Equation is a word as a sum of terms, largest first.
type Equation struct {
	Word  string
	Terms []Term
	// Explained is the share of the word's squared length that the terms account for.
	// Weights are rescaled to unit length, so they alone do not show a poor fit. It is 0 in a forest.
	Explained float64
}

// Equation returns the equation of a word, or an *UnknownWordError.
func (m *Model) Equation(word string) (Equation, error) {
	row := slices.Index(m.Words, word)
	if row < 0 {
		return Equation{}, &UnknownWordError{word, m.suggest(word)}
	}
	e := Equation{Word: word}
	columns, weights := m.Codes.Row(row)
	for k, column := range columns {
		e.Terms = append(e.Terms, Term{m.Labels[column], weights[k], int(column) < m.Meta.Axes})
	}
	slices.SortStableFunc(e.Terms, func(a, b Term) int { return cmp.Compare(b.size(), a.size()) })
	if len(e.Terms) > 0 && !m.IsForest() {
		e.Explained = max(1-float64(m.Error[row]), 0)
	}
	return e, nil
}

func (t Term) size() float64 { return math.Abs(float64(t.Weight)) }

// Parts returns the pieces of String, between which a line may break.
func (e Equation) Parts() []string {
	parts := []string{Printable(e.Word) + " ="}
	for i, t := range e.Terms {
		sign := "+ "
		switch {
		case i == 0 && t.Weight < 0:
			sign = "-"
		case i == 0:
			sign = ""
		case t.Weight < 0:
			sign = "- "
		}
		parts = append(parts, sign+strconv.FormatFloat(t.size(), 'g', 2, 64)+" * "+Printable(t.Label))
	}
	if len(e.Terms) == 0 {
		parts = append(parts, "0")
	}
	return parts
}

// String gives, for example, "carbon = 0.79 * nitrogen - 0.38 * CAPITALIZATION".
func (e Equation) String() string { return strings.Join(e.Parts(), " ") }

// UnknownWordError reports a word that a model lacks.
type UnknownWordError struct {
	Word        string
	Suggestions []string // words of the model that are spelled much like it
}

func (e *UnknownWordError) Error() string {
	text := fmt.Sprintf("%q is not in the model", e.Word)
	if len(e.Suggestions) > 0 {
		text += "; try " + Printable(strings.Join(e.Suggestions, ", "))
	}
	return text
}

// suggest returns the closest spellings whatever their case, the more frequent first.
func (m *Model) suggest(word string) []string {
	const most = 5
	word = strings.ToLower(word)
	length := utf8.RuneCountInString(word)
	byEdits := make([][]string, 1+min(length/3, 2))
	for _, other := range m.Words {
		if gap := utf8.RuneCountInString(other) - length; max(gap, -gap) >= len(byEdits) {
			continue
		}
		if edits := levenshtein.ComputeDistance(word, strings.ToLower(other)); edits < len(byEdits) {
			byEdits[edits] = append(byEdits[edits], other)
		}
	}
	near := slices.Concat(byEdits...)
	return near[:min(len(near), most)]
}
