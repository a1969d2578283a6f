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

// layout is what the first lines tell of a text file. Every later line must bear it out.
type layout struct {
	width     int
	promised  int // the header's word count, or noHeader
	newline   byte
	start     int    // the offset of the first row
	firstLine int    // and its line number
	header    []byte // the line that names the columns, if one does
	table     *table // nil for the text of word2vec and GloVe
	remarks   []string
}

func (l layout) promise() string {
	if l.promised <= 0 {
		return ""
	}
	return fmt.Sprintf(" of the header's %d words", l.promised)
}

type sampledLine struct {
	number, start int
	text          []byte
	cells         [][]byte
	run           int // the most cells in a row that are numbers
}

func sample(text []byte, newline byte, whole bool) (lines []sampledLine) {
	for number, start := 1, 0; start < len(text) && len(lines) < sampledLines; number++ {
		line, _, ended := bytes.Cut(text[start:], []byte{newline})
		if len(trim(line)) > 0 && (ended || whole) {
			lines = append(lines, sampledLine{number: number, start: start, text: line})
		}
		start += len(line) + 1
	}
	return lines
}

// usual returns the commonest measure of some lines.
func usual(lines []sampledLine, measure func(sampledLine) int) (best int) {
	votes := map[int]int{}
	for _, line := range lines {
		n := measure(line)
		votes[n]++
		if votes[n] > votes[best] {
			best = n
		}
	}
	return best
}

// usualRun returns how many numbers a row has.
func usualRun(lines []sampledLine) int {
	longest := 0
	for _, line := range lines {
		longest = max(longest, line.run)
	}
	rows := slices.DeleteFunc(slices.Clone(lines), func(line sampledLine) bool { return 2*line.run < longest })
	return usual(rows, func(line sampledLine) int { return line.run })
}

// detectLayout reads the start of a file, which may be the whole of it.
func detectLayout(text []byte, whole bool, o Options) (layout, error) {
	l := layout{promised: noHeader, newline: '\n', firstLine: 1}
	if err := foreignFormat(text); err != nil {
		return l, err
	}
	if !bytes.Contains(text, []byte{'\n'}) && bytes.Contains(text, []byte{'\r'}) {
		l.newline = '\r'
	}
	lines := sample(text, l.newline, whole)
	d := findDialect(lines)
	lines = d.records(text, lines)
	switch {
	case len(lines) == 0 && whole:
		return l, errors.New("the file is empty")
	case len(lines) == 0:
		return l, fmt.Errorf("no line of text ends within the limit of %d bytes", maxLine)
	}
	header, rows := l.readHead(d, lines)
	if len(rows) == 0 {
		return l, errors.New("the file has a header but no vectors")
	}
	l.start, l.firstLine = rows[0].start, rows[0].number
	if err := checkSeparators(rows); err != nil {
		return l, err
	}
	var err error
	if header == nil && l.isPlain(d, rows, o) {
		err = l.settleWidth(rows)
	} else {
		err = l.settleColumns(d, header, rows, o)
	}
	if err == nil && l.width > MaxWidth {
		err = fmt.Errorf("vectors of %d numbers are over the limit of %d", l.width, MaxWidth)
	}
	return l, err
}

// countsOf reads word2vec's header.
func countsOf(cells [][]byte) (words, width int, ok bool) {
	if len(cells) != 2 {
		return 0, 0, false
	}
	words, wordsErr := strconv.Atoi(string(cells[0]))
	width, widthErr := strconv.Atoi(string(cells[1]))
	return words, width, wordsErr == nil && widthErr == nil && words >= 0 && width > 0
}

// readHead passes over a title, and then word2vec's header or the names of the columns.
func (l *layout) readHead(d dialect, lines []sampledLine) (header []string, rows []sampledLine) {
	top := lines[:min(len(lines), maxTitle+1)]
	for i, line := range top {
		words, width, ok := countsOf(split(line.text))
		if !ok && i+1 < len(lines) && len(lines[i+1].cells) > 2 {
			words, width, ok = countsOf(line.cells) // as a spreadsheet saves it
		}
		pandas := words == 0 && width == 1 // its names for two columns
		if ok && !pandas && !slices.ContainsFunc(lines[:i], func(above sampledLine) bool { return above.run >= min(width, 2) }) {
			l.promised, l.width = words, width
			l.remarkOnTitle(i, "header", line)
			return nil, lines[i+1:]
		}
	}
	run := usualRun(lines)
	for i, line := range lines[:min(len(lines), len(top)+1)] {
		if !isRow(line, run) || d.numbersColumns(line, run, lines[i+1:]) {
			continue
		}
		if i > 0 {
			header = d.namesOfColumns(lines[i-1], lines[i:])
		}
		if header == nil {
			l.remarkOnTitle(i, "first row", line)
			return nil, lines[i:]
		}
		above := lines[i-1]
		l.remarkOnTitle(i-1, "header", above)
		if above.run > 0 && above.run < min(beyondChance, len(header)) && !slices.ContainsFunc(header, isLabelHeader) {
			l.remarks = append(l.remarks, fmt.Sprintf("took line %d for the names of the columns", above.number))
		}
		l.header = bytes.Clone(trim(above.text))
		return header, slices.DeleteFunc(lines[i:], func(row sampledLine) bool { return bytes.Equal(trim(row.text), l.header) })
	}
	return nil, lines
}

func (l *layout) remarkOnTitle(titles int, below string, line sampledLine) {
	if titles > 0 {
		l.remarks = append(l.remarks, fmt.Sprintf("skipped the text above the %s on line %d", below, line.number))
	}
}

// isRow tells a row, even a damaged one, from a title or a header.
func isRow(line sampledLine, run int) bool {
	return 2*line.run >= run || slices.ContainsFunc(line.cells, isFraction)
}

// isPlain reports whether rows with no names of columns are each a word, as it stands, and its numbers.
func (l *layout) isPlain(d dialect, rows []sampledLine, o Options) bool {
	quoted := all(rows, func(row sampledLine) bool {
		_, _, ok := d.cutQuoted(row.text)
		return ok
	})
	first := column(rows, 0)
	switch {
	case !d.isBlank() || quoted:
		return false
	case !all(first, isNumber) && (!most(first, d.isFractional) || slices.IsSortedFunc(first, bytes.Compare)), d.isText(first):
		return true
	case l.promised != noHeader:
		return o.Words == "" || len(rows[0].cells) != l.width
	case all(rows, func(row sampledLine) bool { return row.run == len(row.cells) }):
		return o.Words == "" && areNames(first)
	}
	return len(rows) == 1 // or else the words stand after row numbers, or after the vectors
}

var decimals = regexp.MustCompile(`\d[.,]\d`)

// settleWidth takes the width that most rows have, or checks the header's against them.
func (l *layout) settleWidth(rows []sampledLine) error {
	var misspelt []sampledLine
	for i, row := range rows {
		row.cells = split(row.text)
		row.run = trailingNumbers(row.cells[1:])
		if last := len(row.cells) - 1 - row.run; last > 0 && decimals.Match(row.cells[last]) {
			misspelt = append(misspelt, row)
		}
		rows[i] = row
	}
	width := usual(rows, func(row sampledLine) int { return row.run })
	switch {
	case width == 0:
		row := slices.Concat(misspelt, rows)[0]
		return fmt.Errorf("line %d: %w", row.number, whyNotNumbers(row.cells))
	case l.promised == noHeader && 2*len(misspelt) >= len(rows):
		// Else numbers with a comma or a typographic minus would pass for parts of the words.
		return fmt.Errorf("line %d: %w", misspelt[0].number, whyNotNumbers(misspelt[0].cells))
	case l.promised == noHeader:
		l.width = width
	case width > l.width && all(rows, func(row sampledLine) bool { return row.run != l.width }):
		// Left to the parser, the extra numbers would pass for parts of the words.
		return l.wrongWidth(rows[0].number, rows[0].run)
	}
	return nil
}

func (l *layout) wrongWidth(line, found int) error {
	return fmt.Errorf("the header says %d numbers a word, but line %d has %d", l.width, line, found)
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func most[T any](items []T, test func(T) bool) bool {
	count := 0
	for _, item := range items {
		if test(item) {
			count++
		}
	}
	return 2*count > len(items)
}
