package textfile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// Lines that may stand above a list: a title, a note and the names of the columns.
	maxHeadings = 3
	// Lines that decide which separator a list has.
	sampledLines = 200
)

var separators = []rune{'\t', ';', ',', '|', ' '}

// A list that was typed may mix these.
var typedSeparators = map[rune]rune{'\t': ' ', ' ': '\t'}

// cells splits a line, and drops the empty cells that a spreadsheet pads it with.
func cells(line string, separator rune) []string {
	fields := strings.Split(line, string(separator))
	if strings.Contains(line, `"`) {
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma, reader.TrimLeadingSpace = separator, true
		// Where the quotes do not pair up, they are part of a word.
		if quoted, err := reader.Read(); err == nil {
			fields = quoted
		}
	}
	for i, field := range fields {
		fields[i] = strings.Trim(field, " \t")
	}
	return slices.DeleteFunc(fields, func(field string) bool { return field == "" })
}

// likeliest returns the choice that suits most of the first lines, the earlier of equals, and
// the share of them that it suits.
func likeliest[T any](lines []string, choices []T, suits func(choice T, line string) bool) (best T, share float64) {
	sample := slices.DeleteFunc(slices.Clone(lines[:min(len(lines), sampledLines)]), isBlank)
	best, most := choices[0], 0
	for _, choice := range choices {
		count := 0
		for _, line := range sample {
			if suits(choice, line) {
				count++
			}
		}
		if count > most {
			best, most = choice, count
		}
	}
	return best, float64(most) / float64(max(len(sample), 1))
}

// isBlank also knows the empty row of a spreadsheet.
func isBlank(line string) bool { return strings.Trim(line, " \t,;|") == "" }

// Entry is a word with its value.
type Entry[T any] struct {
	Word  string
	Value T
}

type pairLayout struct {
	separator  rune
	valueFirst bool
}

func cutPair[T any](l pairLayout, line string, parse func(string) (T, bool)) (e Entry[T], ok bool) {
	row := cells(line, l.separator)
	switch {
	case len(row) < 2:
		return e, false
	case l.separator == ' ' && l.valueFirst:
		row = []string{row[0], strings.Join(row[1:], " ")}
	case l.separator == ' ':
		row = []string{strings.Join(row[:len(row)-1], " "), row[len(row)-1]}
	case len(row) > 2 && isNumber(row[0]) && !l.valueFirst:
		row = row[1:] // a row number
	}
	if l.valueFirst {
		row[0], row[1] = row[1], row[0]
	}
	e.Word = row[0]
	e.Value, ok = parse(row[1])
	return e, ok
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return err == nil
}

// ErrOneColumn is the error of Pairs for a list with nothing beside its words.
var ErrOneColumn = errors.New("the list has only words")

// Pairs reads a word and a value from each line, in either order, split by a tab, semicolon,
// comma, bar or spaces. It skips headings, row numbers and later columns.
// The description of a value is for errors.
func Pairs[T any](lines []string, description string, parse func(string) (T, bool)) ([]Entry[T], error) {
	var layouts []pairLayout
	for _, separator := range separators {
		layouts = append(layouts, pairLayout{separator, false}, pairLayout{separator, true})
	}
	layout, _ := likeliest(lines, layouts, func(l pairLayout, line string) bool {
		_, ok := cutPair(l, line, parse)
		return ok
	})
	if _, wide := likeliest(lines, separators, func(separator rune, line string) bool { return len(cells(line, separator)) > 1 }); wide < 0.5 {
		return nil, fmt.Errorf("%w, and each line needs %s", ErrOneColumn, description)
	}
	var entries []Entry[T]
	headings := 0
	for i, line := range lines {
		e, ok := cutPair(layout, line, parse)
		if other, mixes := typedSeparators[layout.separator]; !ok && mixes {
			e, ok = cutPair(pairLayout{other, layout.valueFirst}, line, parse)
		}
		switch {
		case ok:
			entries = append(entries, e)
		case isBlank(line):
		case len(entries) == 0 && headings < maxHeadings:
			if headings++; layout.separator != ' ' && len(cells(line, layout.separator)) > 1 {
				headings = maxHeadings // those were the names of the columns
			}
		default:
			return nil, fmt.Errorf("line %d: %.40q is not a word and %s", i+1, line, description)
		}
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("no line is a word and %s", description)
	}
	return entries, nil
}

// Names returns the name on each line, or "" for a blank one. That is the whole line, unless
// nearly all lines are quoted, or have only numbers and empty cells beside the name.
func Names(lines []string) []string {
	const nearlyAll = 0.9 // many a sentence ends in a number
	separator, share := likeliest(lines, separators, func(separator rune, line string) bool {
		name, ok := cutName(line, separator)
		return ok && name != line
	})
	if share < nearlyAll {
		return lines
	}
	names := slices.Clone(lines)
	for i, line := range lines {
		if name, ok := cutName(line, separator); ok {
			names[i] = name
		}
	}
	// The words of a vocabulary with counts differ. Those of "item 1" and "item 2", or of
	// "bank|1" and "bank|2", do not.
	if sample := slices.Sorted(slices.Values(names[:min(len(names), sampledLines)])); separator != '\t' &&
		float64(len(slices.Compact(sample))) < nearlyAll*float64(len(sample)) {
		return lines
	}
	return names
}

// Words returns the words of a list whose order and blank lines mean nothing.
func Words(lines []string) (words []string) {
	for _, name := range Names(lines) {
		if row := cells(name, '\t'); len(row) > 0 { // a spreadsheet quotes only the cells that need it
			words = append(words, row[0])
		}
	}
	return words
}

// cutName takes a row's first cell if the rest are numbers, or its second after a row number.
func cutName(line string, separator rune) (name string, ok bool) {
	row := cells(line, separator)
	switch {
	case len(row) == 0:
		return "", true
	case len(row) == 2 && isNumber(row[0]) && !isNumber(row[1]):
		return row[1], true
	}
	return row[0], !slices.ContainsFunc(row[1:], func(cell string) bool { return !isNumber(cell) })
}
