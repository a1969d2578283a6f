package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/wordeq/wordeq/model"
)

// equationLines is how every command prints an equation of a model: its heaviest terms, or all
// if most is 0, and the share that all of them explain. It needs only the model's Meta.
func equationLines(m *model.Model, e model.Equation, most int) []string {
	terms := heaviest(e.Terms, most)
	var ending []string
	if len(terms) < len(e.Terms) {
		ending = append(ending, "+ ...")
	}
	if e.Explained > 0 || len(e.Terms) == 0 { // a sum has terms but no share
		ending = append(ending, " ("+standing(m, e.Explained)+")")
	}
	meaning := slices.DeleteFunc(slices.Clone(terms), func(t model.Term) bool { return t.Axis })
	grammar := slices.DeleteFunc(slices.Clone(terms), func(t model.Term) bool { return !t.Axis })
	if m.IsReadable() || len(meaning) == 0 || len(grammar) == 0 {
		return wrap(append(model.Equation{Word: e.Word, Terms: terms}.Parts(), ending...))
	}
	// The paper's method gives every word every axis, and those would bury its word terms.
	lines := wrap(append(model.Equation{Word: e.Word, Terms: meaning}.Parts(), ending...))
	parts := model.Equation{Terms: grammar}.Parts()
	parts[0] = "  grammar:"
	return append(lines, wrap(parts)...)
}

func heaviest(terms []model.Term, most int) []model.Term {
	if most == 0 {
		return terms
	}
	return terms[:min(most, len(terms))]
}

func standing(m *model.Model, explained float64) string {
	if m.IsExplained() {
		return fmt.Sprintf("explains %.0f%%, chance %.0f%%", 100*explained, 100*m.Meta.Chance)
	}
	return fmt.Sprintf("explains %.0f%%", 100*explained)
}

// wrap joins parts into one line for a pipe, or as many as a terminal needs.
func wrap(parts []string) []string {
	const widest = 100
	width := math.MaxInt
	if columns, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && columns > 0 {
		width = min(columns, widest)
	}
	lines := []string{parts[0]}
	for _, part := range parts[1:] {
		if last := &lines[len(lines)-1]; utf8.RuneCountInString(*last+part) < width {
			*last += " " + part
		} else {
			lines = append(lines, "    "+strings.TrimSpace(part))
		}
	}
	return lines
}
