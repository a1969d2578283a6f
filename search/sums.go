package search

import (
	"regexp"
	"slices"
	"strings"
)

// operand is a word of a sum.
type operand struct {
	Word string
	Sign float32 // 1 or -1
}

// Words may hold spaces and signs, as "new york", "e-mail" and "C++" do. So text is split first at the
// signs that stand alone, then at those with a space on one side, and only then at the others.
var (
	loneSign     = regexp.MustCompile(`\s+[-+−–]\s+`)
	spacedSign   = regexp.MustCompile(`\s+[-+−–]\s*|[-+−–]\s+`)
	spacedOrPlus = regexp.MustCompile(spacedSign.String() + `|\+`)
	anySign      = regexp.MustCompile(`\s*[-+−–]\s*`)
	tightPlus    = regexp.MustCompile(`(^|\S)\+\S`)
)

// readings returns the ways to read text, the likelier first.
func readings(text string) [][]operand {
	trimmed := strings.Trim(text, " \t")
	all := [][]operand{{{text, 1}}, {{trimmed, 1}}}
	signs := []*regexp.Regexp{loneSign, spacedSign}
	if tightPlus.MatchString(trimmed) { // without one, an unknown "king-size" is no difference
		signs = append(signs, spacedOrPlus, anySign)
	}
	for _, sign := range signs {
		if reading := split(trimmed, sign); reading != nil {
			all = append(all, reading)
		}
	}
	return all
}

// split returns nil unless the signs part text into two words or more.
func split(text string, sign *regexp.Regexp) []operand {
	words := sign.Split(" "+text, -1)
	marks := append([]string{"+"}, sign.FindAllString(" "+text, -1)...)
	words[0] = strings.TrimLeft(words[0], " ")
	if words[0] == "" { // a leading sign
		words, marks = words[1:], marks[1:]
	}
	if len(words) < 2 || slices.Contains(words, "") {
		return nil
	}
	operands := make([]operand, len(words))
	for i, word := range words {
		operands[i] = operand{word, -1}
		if strings.Contains(marks[i], "+") {
			operands[i].Sign = 1
		}
	}
	return operands
}

// LastOperand splits text before the word that is being typed.
func LastOperand(text string) (head, word string) {
	start := 0
	for _, span := range spacedOrPlus.FindAllStringIndex(text, -1) {
		start = span[1]
	}
	return text[:start], strings.TrimLeft(text[start:], " ")
}

// spellSum writes a sum with spaces around its signs.
func spellSum(operands []operand) string {
	var parts []string
	for _, o := range operands {
		sign := "+"
		if o.Sign < 0 {
			sign = "-"
		}
		parts = append(parts, sign, o.Word)
	}
	return strings.TrimPrefix(strings.Join(parts, " "), "+ ")
}
