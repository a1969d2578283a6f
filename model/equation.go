package model

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
)

// Term is one part of an equation.
type Term struct {
	Label  string
	Weight float32
	Axis   bool // a grammar axis, not a word
	Sense  int  // its group, from 1, once search.Space.Senses has set it
}

// Equation is a word as a sum of terms, largest first.
type Equation struct {
	Word  string
	Terms []Term
	// Explained is the share of the word's squared length that the terms account for.
	// Weights are rescaled to unit length, so they alone do not show a poor fit. It is 0 in a forest.
	Explained float64
	// Chance is the share that 99% of random directions stay under, when they are solved the same way.
	// It is 0 where that was not measured. For an explained model, see [Model.ChanceAt].
	Chance float64
	// Nearest is the atoms nearest to a row of an explained model, the largest cosine in size first.
	// If terms may be negative, it has the most opposite atoms too.
	Nearest []Near
}

// Near is an atom with its cosine with a row.
type Near struct {
	Label  Text    `json:"label"`
	Cosine float32 `json:"cosine"`
}

// UnknownWordError reports a word that a model lacks.
type UnknownWordError struct {
	Word        string
	Suggestions []string // words of the model that are spelled much like it
}

func (e *UnknownWordError) Error() string {
	return fmt.Sprintf("%q is not in the model", e.Word) + spelling.Try(e.Suggestions)
}

// Equation returns the equation of a word, or an *UnknownWordError.
func (m *Model) Equation(word string) (Equation, error) {
	row, err := m.Row(word)
	if err != nil {
		return Equation{}, err
	}
	return m.EquationAt(row), nil
}

// Row returns the first row of a word, or an *UnknownWordError. In an explained model it also
// takes a row's number, from 0: "4" unless that is a row's name, and "#4".
func (m *Model) Row(word string) (int, error) {
	row := m.Index(word)
	if row < 0 {
		return row, &UnknownWordError{word, spelling.Suggest(m.Words, word)}
	}
	return row, nil
}

// Index is like Row, but gives -1 for an unknown word and spends no time on suggestions.
func (m *Model) Index(word string) int {
	if row := spelling.Index(m.Words, word); row >= 0 {
		return row
	}
	return m.numbered(word)
}

// Indexes is like Index for each word of a list, in one pass over the model. A word that is absent
// as it is listed gives way to its first spelling in another case.
func (m *Model) Indexes(words []string) []int {
	spellings := make(map[string][]int, len(words))
	for _, word := range words {
		spellings[strings.ToLower(word)] = nil
	}
	for row, word := range m.Words {
		key := strings.ToLower(word)
		if rows, listed := spellings[key]; listed {
			spellings[key] = append(rows, row)
		}
	}
	rows := make([]int, len(words))
	for i, word := range words {
		candidates := spellings[strings.ToLower(word)]
		if len(candidates) == 0 {
			rows[i] = m.numbered(word)
			continue
		}
		exact := slices.IndexFunc(candidates, func(row int) bool { return m.Words[row] == word })
		rows[i] = candidates[max(exact, 0)]
	}
	return rows
}

// numbered returns the row of an explained model that text numbers, or -1.
func (m *Model) numbered(text string) int {
	n, err := strconv.ParseUint(strings.TrimPrefix(text, "#"), 10, 64)
	if m.Kind() != Explained || err != nil || n >= uint64(len(m.Words)) {
		return -1
	}
	return int(n)
}

// EquationAt returns the equation of a row.
func (m *Model) EquationAt(row int) Equation {
	e := Equation{Word: m.Words[row], Terms: m.Terms(m.Codes.Row(row))}
	if len(e.Terms) > 0 && m.Kind() != Forest {
		e.Explained = m.Explained(row)
	}
	if m.Kind().HasForms() {
		e.Chance = m.Meta.Chance
	}
	if m.Nearest.Rows() > 0 {
		for _, t := range m.Terms(m.Nearest.Row(row)) {
			e.Nearest = append(e.Nearest, Near{Text(t.Label), t.Weight})
		}
	}
	return e
}

// Explained returns the share of a row's squared length that its terms account for. Where the model
// has principal components as axes, it is the share of what they leave.
func (m *Model) Explained(row int) float64 {
	// A smaller difference from 1 has lost its digits in float32.
	const leastLeft = 1e-3
	columns, weights := m.Codes.Row(row)
	first, _ := slices.BinarySearch(columns, int32(m.Meta.Forms))
	end, _ := slices.BinarySearch(columns, int32(m.Meta.Forms+m.Meta.Components))
	missed := float64(m.Error[row])
	if first == end {
		return max(1-missed, 0)
	}
	squaredScale := float64(m.Scale[row]) * float64(m.Scale[row])
	left := 1 - simd.Dot(weights[first:end], weights[first:end])/squaredScale
	if left < leastLeft {
		rebuilt := make([]float32, m.Atoms.Cols)
		m.Rebuild(rebuilt, slices.Concat(columns[:first], columns[end:]), slices.Concat(weights[:first], weights[end:]))
		left = missed + simd.Dot(rebuilt, rebuilt)/squaredScale
	}
	if !(missed < left) {
		return 0
	}
	return 1 - missed/left
}

// IsByChance reports whether the equation explains no more than its Chance.
func (e Equation) IsByChance() bool { return e.Chance > 0 && e.Explained <= e.Chance }

// Terms labels the nonzeros of a code, and puts the largest first.
func (m *Model) Terms(columns []int32, weights []float32) []Term {
	keys := make([]uint64, len(columns)) // falling size above the place, since a classifier has thousands to sort
	for k := range keys {
		keys[k] = uint64(^math.Float32bits(weights[k])&math.MaxInt32)<<32 | uint64(k)
	}
	slices.Sort(keys)
	terms := make([]Term, len(columns))
	for i, key := range keys {
		column := columns[uint32(key)]
		terms[i] = Term{Label: m.Labels[column], Weight: weights[uint32(key)], Axis: int(column) < m.Meta.Axes}
	}
	return terms
}

// Size returns the weight as equations give it: without its sign, to two digits.
func (t Term) Size() string {
	size := math.Abs(float64(t.Weight))
	if size >= 10 { // 157, not 160
		return strconv.FormatFloat(size, 'f', 0, 64)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(size, 'g', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) // never with an exponent
}

// Parts returns the pieces of String, between which a line may break.
func (e Equation) Parts() []string {
	parts := []string{spelling.Printable(e.Word) + " ="}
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
		parts = append(parts, sign+t.Size()+" * "+spelling.Printable(t.Label))
	}
	if len(e.Terms) == 0 {
		parts = append(parts, "0")
	}
	return parts
}

// String gives, for example, "carbon = 0.79 * nitrogen - 0.38 * CAPITALIZATION".
func (e Equation) String() string { return strings.Join(e.Parts(), " ") }
