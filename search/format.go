package search

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/sheet"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

// Text gives an equation as the commands print it: its heaviest terms, or all if most is 0, and the
// share that all of them explain. Lines are shorter than width, unless that is 0.
func (s *Space) Text(e model.Equation, most, width int) string {
	wrap := func(parts []string) string { return strings.Join(spelling.Wrap(parts, width), "\n") }
	terms := heaviest(e.Terms, most)
	var ending []string
	if len(terms) < len(e.Terms) {
		ending = append(ending, "+ ...")
	}
	if note := s.Fit(e); note != "" {
		ending = append(ending, " "+note)
	}
	if len(e.Terms) == 0 {
		ending = append(ending, nearestParts(e.Nearest)...)
	}
	isGrammar := func(t model.Term) bool { return t.Axis && s.Describe(t.Label).Text != "" } // not the user's own axes
	meaning := slices.DeleteFunc(slices.Clone(terms), isGrammar)
	grammar := slices.DeleteFunc(slices.Clone(terms), func(t model.Term) bool { return !isGrammar(t) })
	if s.Kind().HasForms() || len(meaning) == 0 || len(grammar) == 0 {
		return wrap(append(model.Equation{Word: e.Word, Terms: terms}.Parts(), ending...))
	}
	// The paper's method gives every word every axis, and those would bury its word terms.
	parts := model.Equation{Terms: grammar}.Parts()
	parts[0] = "  grammar:"
	return wrap(append(model.Equation{Word: e.Word, Terms: meaning}.Parts(), ending...)) + "\n" + wrap(parts)
}

// nearestParts lists a few atoms of each sign, the nearest first and then the most opposite.
func nearestParts(nearest []model.Near) (parts []string) {
	const each = 3
	for _, sign := range []float32{1, -1} {
		side := slices.DeleteFunc(slices.Clone(nearest), func(n model.Near) bool { return n.Cosine*sign <= 0 })
		if len(side) < len(nearest) {
			side = side[:min(len(side), each)]
		}
		for _, n := range side {
			parts = append(parts, fmt.Sprintf("%s %.2f,", spelling.Printable(string(n.Label)), n.Cosine))
		}
	}
	if len(parts) > 0 {
		parts[0] = " nearest: " + parts[0]
		parts[len(parts)-1] = strings.TrimSuffix(parts[len(parts)-1], ",")
	}
	return parts
}

func heaviest(terms []model.Term, most int) []model.Term {
	if most == 0 {
		return terms
	}
	return terms[:min(most, len(terms))]
}

// Fit says how well an equation fits, such as "(explains 81%)", or is "" if that is not known.
func (s *Space) Fit(e model.Equation) string {
	switch {
	case s.Kind() == model.Forest || e.Explained == 0 && len(e.Terms) > 0: // the second is a sum
		return ""
	case (s.Kind() == model.Explained || e.IsByChance()) && len(e.Terms) == 0:
		return "(no better than chance)"
	case e.IsByChance():
		return fmt.Sprintf("(explains %.0f%%, no better than chance)", 100*e.Explained)
	case s.Kind() == model.Explained:
		return fmt.Sprintf("(explains %.0f%%, chance %.0f%%)", 100*e.Explained, 100*s.ChanceAt(len(e.Terms)))
	}
	return fmt.Sprintf("(explains %.0f%%)", 100*e.Explained)
}

// latexText keeps each character what it is in text mode: no command, ligature or babel shorthand.
var latexText = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `#`, `\#`, `_`, `\_`, `%`, `\%`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	`"`, `\texttt{\char34}`, "`", `\textasciigrave{}`, `''`, `'{}'{}`, `--`, `-{}-{}`, `,,`, `,{},{}`,
)

// LaTeX is like Text, but gives several equations as one align* environment of amsmath.
func (s *Space) LaTeX(equations []model.Equation, most int) string {
	const termsPerLine = 3
	text := func(name string) string { return `\text{` + latexText.Replace(spelling.Printable(name)) + `}` }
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
		if note := s.Fit(e); note != "" {
			row += ` \quad ` + text(note)
		}
		rows = append(rows, row)
	}
	return `\begin{align*}` + "\n" + strings.Join(rows, ` \\`+"\n") + "\n" + `\end{align*}`
}

// CSV gives a row for each term, and one for a word with none. A spreadsheet runs none of its cells.
// With senses, a last column has those that [Space.Senses] has set.
func CSV(answers []Answer, senses bool) string {
	number := func(x float32) string { return strconv.FormatFloat(float64(x), 'f', -1, 32) }
	rows := [][]string{{"word", "label", "weight", "axis", "explained", "sense"}}
	for _, a := range answers {
		word, explained := spelling.Printable(string(a.Word)), ""
		if a.Explained != nil {
			explained = number(*a.Explained)
		}
		for _, t := range a.Terms {
			sense := strings.TrimPrefix(strconv.Itoa(t.Sense), "0")
			rows = append(rows, []string{word, spelling.Printable(t.Label), number(t.Weight), strconv.FormatBool(t.Axis), explained, sense})
		}
		if len(a.Terms) == 0 {
			rows = append(rows, []string{word, "", "", "", explained, ""})
		}
	}
	for i := 0; i < len(rows) && !senses; i++ {
		rows[i] = rows[i][:len(rows[i])-1]
	}
	var text strings.Builder
	_ = sheet.Write(&text, rows) // a Builder never fails
	return text.String()
}

// AxisLike returns the user's axis that differs from a word atom only in case, or "". Axes are
// stored in capitals, so a user who types the word may mean the axis.
func (s *Space) AxisLike(label string) string {
	for _, axis := range s.Labels[:s.Meta.Axes] {
		if axis != label && strings.EqualFold(axis, label) && s.Describe(axis).Text == "" && slices.Contains(s.Labels, label) {
			return axis
		}
	}
	return ""
}
