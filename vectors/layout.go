package vectors

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

const (
	noHeader     = -1
	sampledLines = 64
	maxTitle     = 5 // lines that may stand above a header
	// So many whole numbers among fractions are no accident. A made-up vector may well be 1 2 3.
	beyondChance = 8
)

// layout is what the first lines tell of a text file. Every later line must bear it out.
type layout struct {
	width     int
	promised  int // the header's word count, or noHeader
	newline   byte
	start     int    // the offset of the first row
	firstLine int    // and its line number
	table     *table // nil for the text of word2vec and GloVe
	remarks   []string
}

func (l layout) promise() string {
	if l.promised <= 0 {
		return ""
	}
	return fmt.Sprintf(" of the header's %d words", l.promised)
}

func (l *layout) remark(format string, args ...any) {
	l.remarks = append(l.remarks, fmt.Sprintf(format, args...))
}

type sampledLine struct {
	textfile.Row
	start int
	run   int // the most cells in a row that are numbers
}

// sample returns the first records of a text that have cells.
func (t *table) sample(text []byte, newline byte, whole bool) (lines []sampledLine) {
	splitter := textfile.NewSplitter(t.separator)
	for number, start := 1, 0; start < len(text) && len(lines) < sampledLines; number++ {
		record := string(text[start:][:t.recordLength(text[start:], newline)])
		row := textfile.NewRow(number, record, slices.Clone(splitter.Split(record)))
		if row.Width() > 0 && (whole || start+len(record) < len(text)) {
			lines = append(lines, sampledLine{row, start, longestRun(row.Cells)})
		}
		number += strings.Count(record, string(newline))
		start += len(record) + 1
	}
	return lines
}

func longestRun(cells []string) (longest int) {
	length := 0
	for _, cell := range cells {
		length++
		if !isValue(cell) {
			length = 0
		}
		longest = max(longest, length)
	}
	return longest
}

// roughTable returns the separator that gives the longest lines the most numbers in a row, and how many that is.
func roughTable(text []byte, newline byte) *table {
	const enough = 8
	lines := bytes.SplitN(text, []byte{newline}, 4*sampledLines)
	lines = lines[:min(len(lines), 4*sampledLines-1)]
	slices.SortStableFunc(lines, func(a, b []byte) int { return len(b) - len(a) })
	lines = lines[:min(len(lines), enough)]
	best, mostNumbers := &table{}, -1
	for _, separator := range " ;,|" {
		splitter := textfile.NewSplitter(separator)
		runs, numbers := make([]int, len(lines)), 0
		for i, line := range lines {
			runs[i] = longestRun(splitter.Split(string(line)))
			numbers += runs[i]
		}
		if numbers > mostNumbers {
			best, mostNumbers = &table{separator: separator, width: usualRun(runs)}, numbers
		}
	}
	tabs := 0
	for _, line := range lines {
		tabs += bytes.Count(trim(line), []byte{'\t'})
	}
	if best.separator == ' ' && 2*tabs >= mostNumbers {
		best.separator = '\t'
	}
	return best
}

// usualRun returns how many numbers a row has, leaving out the lines that have far too few for one.
func usualRun(runs []int) int {
	longest := slices.Max(runs)
	return usual(slices.DeleteFunc(runs, func(run int) bool { return 2*run < longest }), func(run int) int { return run })
}

// detectLayout reads the start of a file, which may be the whole of it.
func detectLayout(text []byte, whole bool, o Options) (layout, error) {
	l := layout{promised: noHeader, newline: '\n'}
	if err := foreignFormat(text); err != nil {
		return l, err
	}
	if !bytes.Contains(text, []byte{'\n'}) && bytes.Contains(text, []byte{'\r'}) {
		l.newline = '\r'
	}
	t := roughTable(text, l.newline)
	lines := t.sample(text, l.newline, whole)
	switch {
	case len(lines) == 0 && whole:
		return l, errors.New("the file is empty")
	case len(lines) == 0:
		return l, fmt.Errorf("no line of text ends within the limit of %d bytes", maxLine)
	}
	header, rows := l.readHead(t, lines)
	if len(rows) == 0 {
		return l, errors.New("the file has a header but no vectors")
	}
	l.start, l.firstLine = rows[0].start, rows[0].Line
	if err := checkSeparators(rows); err != nil {
		return l, err
	}
	c := newColumns(header, rows)
	var err error
	if header == nil && isSpace(byte(t.separator)) && l.isPlain(c, rows, o) {
		err = l.settleWidth(rows)
	} else {
		err = l.settleColumns(t, c, o)
	}
	if err == nil && l.width > MaxWidth {
		err = fmt.Errorf("vectors of %d numbers are over the limit of %d", l.width, MaxWidth)
	}
	return l, err
}

// countsOf reads word2vec's header.
func countsOf(cells []string) (words, width int, ok bool) {
	if len(cells) != 2 {
		return 0, 0, false
	}
	words, wordsErr := strconv.Atoi(cells[0])
	width, widthErr := strconv.Atoi(cells[1])
	return words, width, wordsErr == nil && widthErr == nil && words >= 0 && width > 0
}

// readHead passes over a title, and then word2vec's header or the names of the columns.
func (l *layout) readHead(t *table, lines []sampledLine) (header []string, rows []sampledLine) {
	skipTitle := func(below int, what string) {
		if below > 0 {
			l.remark("skipped the text above the %s on line %d", what, lines[below].Line)
		}
	}
	for i, line := range lines[:min(len(lines), maxTitle+1)] {
		words, width, ok := countsOf(strings.Fields(line.Text))
		if !ok && i+1 < len(lines) && lines[i+1].Width() > 2 {
			words, width, ok = countsOf(line.Cells) // as a spreadsheet saves it
		}
		pandas := words == 0 && width == 1 // its names for two columns
		if ok && !pandas && all(lines[:i], func(above sampledLine) bool { return above.run < min(width, 2) }) {
			l.promised, l.width = words, width
			skipTitle(i, "header")
			return nil, lines[i+1:]
		}
	}
	for i, line := range lines[:min(len(lines), maxTitle+2)] {
		isRow := 2*line.run >= t.width || slices.ContainsFunc(line.Cells, isFraction) // even a damaged one
		if !isRow || t.numbersColumns(line, lines[i+1:]) {
			continue
		}
		if i > 0 {
			header = t.namesOfColumns(lines[i-1].Cells, lines[i:])
		}
		if header == nil {
			skipTitle(i, "first row")
			return nil, lines[i:]
		}
		skipTitle(i-1, "header")
		above := lines[i-1]
		if above.run > 0 && above.run < min(beyondChance, len(header)) && !slices.ContainsFunc(header, isLabelHeader) {
			l.remark("took line %d for the names of the columns", above.Line)
		}
		t.header = above.Text
		return header, slices.DeleteFunc(lines[i:], func(row sampledLine) bool { return row.Text == t.header })
	}
	return nil, lines
}

// numbersColumns tells pandas's header, such as "token 0 1 2", from a row. Its columns may have been dropped or sorted.
func (t *table) numbersColumns(line sampledLine, below []sampledLine) bool {
	numbers := slices.DeleteFunc(slices.Clone(line.Cells), func(cell string) bool { return !isValue(cell) })
	if len(below) == 0 || len(numbers) < 2 {
		return false
	}
	overFractions := most(below, func(row sampledLine) bool { return slices.ContainsFunc(row.Cells, isFractional) })
	last := numbers[max(len(numbers)-t.width, 0):]
	distinct := all(last, isID) && len(slices.Compact(slices.Sorted(slices.Values(last)))) == len(last)
	if !countsUp(last) && (len(last) < 3 || !overFractions || !distinct) {
		return false
	}
	if len(numbers) >= beyondChance || isLabelHeader(line.Cell(0)) || line.Width() == below[0].Width()-1 {
		return true
	}
	return textfile.Trim(numbers[0]) == "0" && overFractions && (len(numbers) > 2 || len(numbers) == line.Width() || !isSpace(byte(t.separator)))
}

// namesOfColumns returns the cells of a line that is a header, and nil for a title.
func (t *table) namesOfColumns(cells []string, rows []sampledLine) []string {
	if t.separator == ' ' && cells[0] == "#" {
		cells = cells[1:] // numpy.savetxt's mark
	}
	missing := usual(rows, sampledLine.Width) - len(cells)
	switch {
	case missing > 1 || missing < 0 && t.separator == ' ' || len(cells) < 2:
		return nil
	case missing < 1:
		return cells
	case most(rows, func(row sampledLine) bool { return isFractional(row.Cell(0)) }):
		return append(cells, "")
	}
	return slices.Insert(cells, 0, "") // R gives the rows' names no header
}

var quotedStart = regexp.MustCompile(`^".*"[ \t]`)

// isPlain reports whether rows with no names of columns are each a word, as it stands, and its numbers.
func (l *layout) isPlain(c *columns, rows []sampledLine, o Options) bool {
	switch {
	case all(rows, func(row sampledLine) bool { return quotedStart.MatchString(row.Text) }):
		return false
	case l.promised != noHeader:
		return o.Words == "" || c.Width != l.width
	case c.isText(0):
		return !c.standsOut(1) && !c.standsOut(c.Width-1)
	case all(rows, func(row sampledLine) bool { return row.run == row.Width() }):
		return o.Words == "" && c.areNames(0)
	}
	return len(rows) == 1 // or else the words stand after row numbers, or after the vectors
}

var decimals = regexp.MustCompile(`\d[.,]\d`)

// settleWidth takes the width that most rows have, or checks the header's against them.
func (l *layout) settleWidth(rows []sampledLine) error {
	var misspelt []sampledLine
	for i, row := range rows {
		fields := split(row.Text)
		rows[i].run = trailingNumbers(fields[1:])
		last := len(fields) - 1 - rows[i].run
		if last > 0 && decimals.MatchString(fields[last]) {
			misspelt = append(misspelt, row)
		}
	}
	width := usual(rows, func(row sampledLine) int { return row.run })
	switch {
	// Else numbers with a comma or a typographic minus would pass for parts of the words.
	case width == 0, l.promised == noHeader && 2*len(misspelt) >= len(rows):
		row := slices.Concat(misspelt, rows)[0]
		return fmt.Errorf("line %d: %w", row.Line, whyNotNumbers(split(row.Text)))
	// So would extra numbers.
	case l.promised != noHeader && width > l.width && all(rows, func(row sampledLine) bool { return row.run != l.width }):
		return l.wrongWidth(rows[0].Line, rows[0].run)
	}
	l.width = cmp.Or(l.width, width)
	return nil
}

func (l *layout) wrongWidth(line, found int) error {
	return fmt.Errorf("the header says %d numbers a word, but line %d has %d", l.width, line, found)
}

// usual returns the commonest measure of some items.
func usual[T any](items []T, measure func(T) int) (best int) {
	votes := map[int]int{}
	for _, item := range items {
		n := measure(item)
		votes[n]++
		if votes[n] > votes[best] {
			best = n
		}
	}
	return best
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func most[T any](items []T, test func(T) bool) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(items), test)) < len(items)
}
