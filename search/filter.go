package search

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/spelling"
)

// FilterColumns returns those of some columns whose label or name contains a text. Case does not
// count, and a space matches a hyphen. An exact match comes first, then the names that have the
// text as a whole word, then at the start of a word. Otherwise the order is kept.
func (c *Catalog) FilterColumns(columns []int32, text string) []int32 {
	f, texts := newFilter(text), c.columnTexts()
	return bestMatchesFirst(columns, func(j int32) match { return f.match(c.Labels[j], texts[j]) })
}

// FilterRows is like FilterColumns for rows. It searches their names and the labels of their terms.
func (c *Catalog) FilterRows(rows []int32, text string) []int32 {
	f, texts, byColumn := newFilter(text), c.rowTexts(), make([]match, len(c.Labels))
	for j, folded := range c.columnTexts() {
		byColumn[j] = min(f.match(c.Labels[j], folded), anyCase) // a row's own name comes before any term
	}
	matches := make([]match, len(c.Words))
	parallel.Chunks(len(matches), rowsAtOnce, func(from, to int) {
		for row := from; row < to; row++ {
			matches[row] = f.match(c.Words[row], texts[row])
			columns, _ := c.Codes.Row(row)
			for _, column := range columns {
				matches[row] = max(matches[row], byColumn[column])
			}
		}
	})
	return bestMatchesFirst(rows, func(row int32) match { return matches[row] })
}

// match is how well a name fits a filter. Higher is better.
type match uint8

const (
	noMatch match = iota
	insideAWord
	startOfAWord
	wholeWord
	anyCase
	exact
)

type filter struct{ typed, folded string }

func newFilter(text string) filter {
	text = strings.TrimSpace(text)
	return filter{text, fold(text)}
}

func (f filter) match(name, folded string) match {
	switch {
	case name == f.typed || f.typed == "":
		return exact
	case folded == f.folded:
		return anyCase
	}
	best := noMatch
	for start := 0; ; start++ {
		i := strings.Index(folded[start:], f.folded)
		if i < 0 {
			return best
		}
		start += i
		before, _ := utf8.DecodeLastRuneInString(folded[:start])
		after, _ := utf8.DecodeRuneInString(folded[start+len(f.folded):])
		switch {
		case isLetterOrDigit(before):
			best = max(best, insideAWord)
		case isLetterOrDigit(after):
			best = startOfAWord
		default:
			return wholeWord
		}
	}
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func bestMatchesFirst(items []int32, matchOf func(item int32) match) []int32 {
	var groups [exact + 1][]int32
	for _, item := range items {
		if m := matchOf(item); m != noMatch {
			groups[exact-m] = append(groups[exact-m], item)
		}
	}
	return slices.Concat(groups[:]...)
}

var dashesToSpaces = strings.NewReplacer("-", " ", "_", " ")

func fold(text string) string { return dashesToSpaces.Replace(spelling.Fold(text)) }

// foldOnce folds n texts when they are first needed.
func foldOnce(n int, text func(i int) string) func() []string {
	return sync.OnceValue(func() []string {
		texts := make([]string, n)
		for i := range texts {
			texts[i] = fold(text(i))
		}
		return texts
	})
}
