package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

// lineWidth is 0, which means no limit, unless standard output is a terminal.
func lineWidth() int {
	const widest = 100
	columns, _, _ := term.GetSize(int(os.Stdout.Fd()))
	return min(max(columns, 0), widest)
}

func linesOf(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

// equationLines is how every command prints an equation: its heaviest terms, or all if most is 0.
func equationLines(space *search.Space, e model.Equation, most int) []string {
	return linesOf(space.Text(e, most, lineWidth()))
}

// withNumber puts a row's number before its name, for a list in which its place does not tell it.
func withNumber(row int, name string) string {
	if name == strconv.Itoa(row) {
		return name
	}
	return fmt.Sprintf("#%d %s", row, name)
}

// ranked gives each word a line, after its weight.
func ranked(uses []search.Use) (lines []string) {
	for _, use := range uses {
		lines = append(lines, fmt.Sprintf("  %6.3f  %s", use.Weight, use.Word))
	}
	return lines
}

// listed puts words and their weights after a title.
func listed(title, weightFormat string, uses []search.Use) []string {
	return titled(title, uses, func(use search.Use) string { return fmt.Sprintf("%s "+weightFormat, use.Word, use.Weight) })
}

// titled puts items after a title, with commas, and gives no line for none.
func titled[T any](title string, items []T, text func(T) string) []string {
	if len(items) == 0 {
		return nil
	}
	parts := []string{"  " + title + ":"}
	for _, item := range items {
		parts = append(parts, text(item)+",")
	}
	parts[len(items)] = strings.TrimSuffix(parts[len(items)], ",")
	return spelling.Wrap(parts, lineWidth())
}

// atomNoun is what the columns after a model's axes are.
func atomNoun(m *model.Model) string {
	if m.Kind() == model.Topics {
		return "topics"
	}
	return "words"
}

func figure(x *float64) string {
	if x == nil {
		return "-"
	}
	return fmt.Sprintf("%.3f", *x)
}

// aligned lays out rows in columns. flags are those of tabwriter.
func aligned(rows [][]string, flags uint) []string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', flags)
	for _, row := range rows {
		cells := make([]string, len(row))
		for k, cell := range row {
			cells[k] = spelling.Printable(cell)
		}
		_, _ = fmt.Fprintln(w, strings.Join(cells, "\t")) // a Builder never fails
	}
	_ = w.Flush()
	return linesOf(text.String())
}
