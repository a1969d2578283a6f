package vectors

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

const (
	noHeader     = -1
	sampledLines = 64
	maxTitle     = 5 // lines that may stand above a header
)

// layout is what the first lines tell of a text file.
type layout struct {
	width     int
	promised  int // the header's word count, or noHeader
	newline   byte
	start     int // the offset of the first row
	firstLine int // and its line number
	titled    bool
}

func (l layout) promise() string {
	if l.promised <= 0 {
		return ""
	}
	return fmt.Sprintf(" of the header's %d words", l.promised)
}

type sampledLine struct {
	number, end int
	fields      [][]byte
}

// numbers counts the fields at the end that are numbers, leaving one for the word.
func (s sampledLine) numbers() int { return trailingNumbers(s.fields[1:]) }

// header returns the two counts of a header line.
func (s sampledLine) header() (words, width int, ok bool) {
	if len(s.fields) != 2 {
		return 0, 0, false
	}
	words, wordsErr := strconv.Atoi(string(s.fields[0]))
	width, widthErr := strconv.Atoi(string(s.fields[1]))
	return words, width, wordsErr == nil && widthErr == nil && words >= 0 && width > 0
}

func sample(text []byte, newline byte, whole bool) (lines []sampledLine) {
	for number, end := 1, 0; end < len(text) && len(lines) < sampledLines; number++ {
		line, _, ended := bytes.Cut(text[end:], []byte{newline})
		end = min(end+len(line)+1, len(text))
		if fields := split(line); len(fields) > 0 && (ended || whole) {
			lines = append(lines, sampledLine{number, end, fields})
		}
	}
	return lines
}

// detectLayout reads the start of a file, which may be the whole of it.
func detectLayout(text []byte, whole bool) (layout, error) {
	l := layout{promised: noHeader, newline: '\n', firstLine: 1}
	if err := foreignFormat(text); err != nil {
		return l, err
	}
	if !bytes.Contains(text, []byte{'\n'}) && bytes.Contains(text, []byte{'\r'}) {
		l.newline = '\r'
	}
	rows := sample(text, l.newline, whole)
	switch {
	case len(rows) == 0 && whole:
		return l, errors.New("the file is empty")
	case len(rows) == 0:
		return l, fmt.Errorf("no line of text ends within the limit of %d bytes", MaxLine)
	}
	for i, line := range rows[:min(len(rows), maxTitle+1)] {
		words, width, ok := line.header()
		if ok && !slices.ContainsFunc(rows[:i], func(above sampledLine) bool { return above.numbers() >= min(width, 2) }) {
			l.promised, l.width, l.start, l.firstLine, l.titled = words, width, line.end, line.number+1, i > 0
			rows = rows[i+1:]
			break
		}
	}
	return l, l.settleWidth(rows)
}

var decimals = regexp.MustCompile(`\d[.,]\d`)

// settleWidth takes the width that most rows have, or checks the header's against them.
func (l *layout) settleWidth(rows []sampledLine) error {
	if len(rows) == 0 {
		return errors.New("the file has a header but no vectors")
	}
	votes, usual, fractions := map[int]int{}, 0, 0
	var misspelt []sampledLine
	for _, row := range rows {
		n := row.numbers()
		if votes[n]++; votes[n] > votes[usual] {
			usual = n
		}
		if trailingNumbers(row.fields[:1]) == 1 && bytes.ContainsRune(row.fields[0], '.') {
			fractions++
		}
		if last := len(row.fields) - 1 - n; last > 0 && decimals.Match(row.fields[last]) {
			misspelt = append(misspelt, row)
		}
	}
	switch {
	case usual == 0:
		return fmt.Errorf("line %d: %w", rows[0].number, whyNotNumbers(rows[0].fields))
	case l.promised == noHeader && 2*len(misspelt) >= len(rows):
		// Else numbers with a comma or a typographic minus would pass for parts of the words.
		return fmt.Errorf("line %d: %w", misspelt[0].number, whyNotNumbers(misspelt[0].fields))
	case max(usual, l.width) > MaxWidth:
		return fmt.Errorf("vectors of %d numbers are over the limit of %d", max(usual, l.width), MaxWidth)
	case fractions == len(rows):
		return errors.New("the rows hold only numbers, and each must start with its word")
	case l.promised == noHeader:
		l.width = usual
	case usual > l.width && votes[l.width] == 0:
		// Left to the parser, the extra numbers would pass for parts of the words.
		return fmt.Errorf("the header says %d numbers a word, but line %d has %d", l.width, rows[0].number, rows[0].numbers())
	}
	return nil
}
