package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/sheet"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

// equationLines is how every command prints an equation of a model: its heaviest terms, or all
// if most is 0, and the share that all of them explain. It needs only the model's Meta.
func equationLines(m *model.Model, e model.Equation, most int) []string {
	terms := heaviest(e.Terms, most)
	var ending []string
	if len(terms) < len(e.Terms) {
		ending = append(ending, "+ ...")
	}
	if note := standing(m, e); note != "" {
		ending = append(ending, " "+note)
	}
	isGrammar := func(t model.Term) bool { return t.Axis && basis.Describe(t.Label) != "" } // not the user's own axes
	meaning := slices.DeleteFunc(slices.Clone(terms), isGrammar)
	grammar := slices.DeleteFunc(slices.Clone(terms), func(t model.Term) bool { return !isGrammar(t) })
	if m.Kind() == model.Readable || len(meaning) == 0 || len(grammar) == 0 {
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

// standing says how well an equation fits, if that is known.
func standing(m *model.Model, e model.Equation) string {
	switch {
	case m.Kind() == model.Forest || e.Explained == 0 && len(e.Terms) > 0: // the second is a sum
		return ""
	case m.Kind() == model.Explained && len(e.Terms) == 0:
		return "(no better than chance)"
	case m.Kind() == model.Explained && e.Explained <= m.Meta.Chance && len(e.Terms) < m.Meta.Terms:
		// It would seem to do worse than noise, which had the whole budget.
		return fmt.Sprintf("(explains %.0f%%, chance %.0f%% for as many terms)", 100*e.Explained, 100*m.ChanceAt(len(e.Terms)))
	case m.Kind() == model.Explained:
		return fmt.Sprintf("(explains %.0f%%, chance %.0f%%)", 100*e.Explained, 100*m.Meta.Chance)
	}
	return fmt.Sprintf("(explains %.0f%%)", 100*e.Explained)
}

// latexText keeps each character what it is in text mode: no command, ligature or babel shorthand.
var latexText = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `_`, `\_`, `%`, `\%`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	`"`, `\texttt{\char34}`, "`", `\textasciigrave{}`, `''`, `'{}'{}`, `--`, `-{}-{}`, `,,`, `,{},{}`,
)

// latexLines gives equations as one align* environment of amsmath.
func latexLines(m *model.Model, equations []model.Equation, most int) []string {
	const termsPerLine = 3
	text := func(s string) string { return `\text{` + latexText.Replace(spelling.Printable(s)) + `}` }
	var rows []string
	for _, e := range equations {
		row, terms := text(e.Word)+" &=", heaviest(e.Terms, most)
		for i, t := range terms {
			if i > 0 && i%termsPerLine == 0 {
				rows = append(rows, row)
				row = `  &\quad`
			}
			if t.Weight < 0 {
				row += " -"
			} else if i > 0 {
				row += " +"
			}
			row += " " + t.Size() + ` \cdot ` + text(t.Label) // a mere space would join the weight to a label such as 1990
		}
		if len(terms) == 0 {
			row += " 0"
		} else if len(terms) < len(e.Terms) {
			row += ` + \dots`
		}
		if note := standing(m, e); note != "" {
			row += ` \quad ` + text(note)
		}
		rows = append(rows, row)
	}
	return strings.Split(`\begin{align*}`+"\n"+strings.Join(rows, ` \\`+"\n")+"\n"+`\end{align*}`, "\n")
}

// csvLines gives a row for each term, and one for a word with none.
func csvLines(answers []search.Answer) ([]string, error) {
	number := func(x float32) string { return strconv.FormatFloat(float64(x), 'f', -1, 32) }
	rows := [][]string{{"word", "label", "weight", "axis", "explained"}}
	for _, a := range answers {
		word, explained := spelling.Printable(string(a.Word)), ""
		if a.Explained != nil {
			explained = number(*a.Explained)
		}
		for _, t := range a.Terms {
			rows = append(rows, []string{word, spelling.Printable(t.Label), number(t.Weight), strconv.FormatBool(t.Axis), explained})
		}
		if len(a.Terms) == 0 {
			rows = append(rows, []string{word, "", "", "", explained})
		}
	}
	var text strings.Builder
	err := sheet.Write(&text, rows)
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n"), err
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
