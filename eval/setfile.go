package eval

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

// Lines that may stand above a table: a title, a note and the names of the columns.
const maxHeadings = 3

// shape is a way to lay out an item, with a w for each word and an n for each number in its row.
type shape struct {
	pattern      *regexp.Regexp
	first, count int // where the words are
	score        int // -1 in an analogy
}

// Of shapes that fit equally many lines the earlier wins, so a number is a word only if it must be.
var shapes = []shape{
	{regexp.MustCompile(`^wwn`), 0, 2, 2}, // the mean may be followed by each person's score
	{regexp.MustCompile(`^nwwn`), 1, 2, 3},
	{regexp.MustCompile(`^wwwn`), 0, 2, 3}, // SimLex and SimVerb give a part of speech
	{regexp.MustCompile(`^nww$`), 1, 2, 0},
	{regexp.MustCompile(`^..n$`), 0, 2, 2},
	{regexp.MustCompile(`^....$`), 0, 4, -1},
	{regexp.MustCompile(`^n....$`), 1, 4, -1},
}

// columnNames matches the header of analogies, which is four words like any other line.
var columnNames = regexp.MustCompile(`(?i)^(((word|w|term|col|column|question)?[ _]?([a-d]|[1-4]|[ab]['*12]|[ab]_?(star|prime))|expected|answer|target)\n){4}$`)

// Open reads a set of either kind: four words a line under headings such as ": family", or two
// words and a score.
func Open(ctx context.Context, path string) (*Set, error) {
	return textfile.Read(ctx, path, func(text string) (*Set, error) {
		lines := textfile.Lines(asUTF8(text))
		body := lines[min(maxHeadings, len(lines)/2):] // a header of four names would pass for an analogy
		separator, layout := textfile.Layout(body, shapes, func(s shape, row []string) bool {
			_, ok := s.cut(row)
			return ok
		})
		set := &Set{Name: path, Kind: Similarity}
		if layout.score < 0 {
			set.Kind = Analogy
		}
		return set, set.parse(lines, separator, layout)
	})
}

func (set *Set) parse(lines []string, separator rune, layout shape) error {
	splitScores, belowHeader := 0, false
	for i, line := range lines {
		row := textfile.Cells(line, separator)
		it, ok := layout.cut(row)
		names := ok && len(set.items) == 0 && columnNames.MatchString(strings.Join(it.words, "\n")+"\n")
		switch {
		case len(row) == 0 || strings.HasPrefix(row[0], "#") && (!ok || row[0] == "#" || strings.HasPrefix(row[0], "# ")):
		case set.Kind == Analogy && strings.HasPrefix(row[0], ":") && (!ok || row[0] == ":"):
			set.startSection(strings.TrimLeft(strings.Join(row, " "), ": "))
		case names && shuffled(it.words):
			return fmt.Errorf("line %d: the columns must stand in the order of a is to b as c is to d", i+1)
		case (!ok || names) && len(set.items)+len(set.sections) == 0 && len(set.Headings) < maxHeadings && !belowHeader:
			set.Headings, belowHeader = append(set.Headings, line), separator != ' ' && len(row) > 2
		case !ok:
			return fmt.Errorf("line %d: %.60q is not %s", i+1, line, set.expected())
		default:
			it.section = len(set.sections)
			set.items = append(set.items, it)
			if separator == ',' && layout.score > 0 && len(row) == layout.score+2 && digits.MatchString(row[layout.score]+row[layout.score+1]) {
				splitScores++
			}
		}
	}
	set.Headings = slices.DeleteFunc(set.Headings, plainHeader.MatchString)
	switch {
	case len(set.items) == 0:
		return errors.New("no line is " + set.expected())
	case splitScores > len(set.items)/2:
		return errors.New("the lines end in two whole numbers, which may be one score with a decimal comma; write one score a line, as in 7.35")
	}
	return nil
}

// shuffled reports whether names that differ only in their last letter or digit are out of order.
func shuffled(names []string) bool {
	stem := func(name string) string { return name[:len(name)-1] }
	return !slices.IsSorted(names) && !slices.ContainsFunc(names, func(name string) bool { return stem(name) != stem(names[0]) })
}

func (set *Set) expected() string {
	switch {
	case len(set.items) == 0:
		return "the four words of an analogy, or two words and a score"
	case set.Kind == Analogy:
		return "four words"
	}
	return "two words and a score"
}

func (set *Set) startSection(name string) {
	if len(set.sections) == 0 && len(set.items) == 1 { // a title of four words
		set.Headings, set.items = append(set.Headings, strings.Join(set.items[0].words, " ")), nil
	}
	set.sections = append(set.sections, name)
}

var (
	digits      = regexp.MustCompile(`^[0-9]+$`)
	plainHeader = regexp.MustCompile(`(?i)\bw(ord)?[ _]?1\b`)
)

func (s shape) cut(row []string) (it item, ok bool) {
	kinds := slices.Repeat([]byte{'w'}, len(row))
	for k, cell := range row {
		if x, ok := parseNumber(cell); ok {
			if kinds[k] = 'n'; k == s.score {
				it.score = x
			}
		}
	}
	if !s.pattern.Match(kinds) {
		return item{}, false
	}
	it.words = row[s.first:][:s.count]
	return it, true
}

// parseNumber takes a decimal comma too. To it, nan and infinity are words.
func parseNumber(cell string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return x, err == nil && math.Abs(x) <= math.MaxFloat64
}
