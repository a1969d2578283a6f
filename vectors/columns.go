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

// The header of a dimension has its number, as 0, V1 and dim_2 do.
var dimensionHeader = regexp.MustCompile(`\d[\])]?$`)

// isLabelHeader reports whether a column of this name is never a dimension, even if it has numbers.
func isLabelHeader(name string) bool {
	for _, role := range textfile.WordList.Roles {
		if role.MatchString(name) {
			return true
		}
	}
	return name == ""
}

func wholeNumber(cell []byte) (int, bool) {
	n, err := strconv.Atoi(string(trim(cell)))
	return n, err == nil
}

func isWhole(cell []byte) bool {
	_, ok := wholeNumber(cell)
	return ok
}

// rise reports whether cells are whole numbers from 0 up, each larger than the last.
func rise(cells [][]byte) bool {
	last := -1
	for _, cell := range cells {
		n, ok := wholeNumber(cell)
		if !ok || n <= last {
			return false
		}
		last = n
	}
	return true
}

// countsUp reports whether cells are the whole numbers from 0 or from 1, in order.
func countsUp(cells [][]byte) bool {
	first, _ := wholeNumber(cells[0])
	last, _ := wholeNumber(cells[len(cells)-1])
	return rise(cells) && first <= 1 && last-first == len(cells)-1
}

// So many numbers that count up are no vector. A made-up one may well be 1 2 3.
const beyondChance = 8

// numbersColumns tells pandas's header, such as "token 0 1 2", from a row.
func (d dialect) numbersColumns(line sampledLine, run int, below []sampledLine) bool {
	numbers := slices.DeleteFunc(slices.Clone(line.cells), func(cell []byte) bool { return !d.isNumber(cell) })
	if len(below) == 0 || len(numbers) < 2 {
		return false
	}
	overFractions := most(below, func(row sampledLine) bool { return slices.ContainsFunc(row.cells, d.isFractional) })
	// What is left of 0 1 2 when some columns have been dropped still rises.
	if last := numbers[max(len(numbers)-run, 0):]; !countsUp(last) && (len(last) < 3 || !overFractions || !rise(last)) {
		return false
	}
	if len(numbers) >= beyondChance || isLabelHeader(string(trim(line.cells[0]))) || len(line.cells) == len(below[0].cells)-1 {
		return true
	}
	fromZero := string(trim(numbers[0])) == "0"
	return fromZero && overFractions && (len(numbers) > 2 || len(numbers) == len(line.cells) || !d.isBlank())
}

// namesOfColumns returns the cells of a line that is a header, and nil for a title.
func (d dialect) namesOfColumns(line sampledLine, rows []sampledLine) (names []string) {
	columns := usual(rows, func(row sampledLine) int { return len(row.cells) })
	cells := line.cells
	if d.separator == ' ' && string(cells[0]) == "#" {
		cells = cells[1:] // numpy.savetxt's mark
	}
	missing := columns - len(cells)
	if missing > 1 || missing < 0 && d.separator == ' ' || len(cells) < 2 {
		return nil
	}
	for _, cell := range cells {
		names = append(names, string(trim(cell)))
	}
	switch {
	case missing < 1:
		return names
	case most(column(rows, 0), d.isFractional):
		return append(names, "")
	}
	return slices.Insert(names, 0, "") // R gives the rows' names no header
}

// column returns the cells of a column that are not empty.
func column(rows []sampledLine, k int) (cells [][]byte) {
	for _, row := range rows {
		if k < len(row.cells) && len(trim(row.cells[k])) > 0 {
			cells = append(cells, trim(row.cells[k]))
		}
	}
	return cells
}

// isText reports whether a column holds words, such as 2020 and nan, and not numbers with a fault.
func (d dialect) isText(cells [][]byte) bool {
	isWord := func(cell []byte) bool {
		_, err := d.parseValue(cell)
		return err != nil
	}
	unlikeValue := func(cell []byte) bool { return !d.isFractional(cell) }
	return most(cells, isWord) || slices.ContainsFunc(cells, isWord) && most(cells, unlikeValue) && distinct(cells) == len(cells)
}

// areNames reports whether a column of numbers names the rows: as ids do, of which a few may
// repeat, or as the first words of a sorted vocabulary do.
func areNames(cells [][]byte) bool {
	if !all(cells, isWhole) {
		return len(cells) > sampledLines/2 && slices.IsSortedFunc(cells, bytes.Compare) && slices.ContainsFunc(cells, isWhole) && distinct(cells) == len(cells)
	}
	return len(cells) > 0 && 10*distinct(cells) >= 9*len(cells)
}

func distinct(cells [][]byte) int {
	return len(slices.CompactFunc(slices.SortedFunc(slices.Values(cells), bytes.Compare), bytes.Equal))
}

// columns sorts the columns of a table by what they hold.
type columns struct {
	header []string // nil if there is none
	rows   []sampledLine

	text, labels, values []int // labels are numbers that are no part of the vector
}

// settleColumns finds the word and the vector in the rows of a table.
func (l *layout) settleColumns(d dialect, header []string, rows []sampledLine, o Options) (err error) {
	t := &table{dialect: d, header: l.header, columns: cmp.Or(len(header), usual(rows, func(row sampledLine) int { return len(row.cells) }))}
	c := columns{header: header, rows: slices.DeleteFunc(slices.Clone(rows), func(row sampledLine) bool {
		return len(row.cells) > t.columns || len(row.cells) < min(t.columns, len(rows[0].cells))
	})}
	if len(c.rows) == 0 {
		c.rows = rows
	}
	chosen, err := c.chosenWord(t.columns, o)
	if err != nil {
		return err
	}
	c.sort(d, t.columns, chosen, o.Words != "")
	if len(c.values) == 0 {
		return fmt.Errorf("line %d: %w", rows[0].number, whyNotNumbers(rows[0].cells))
	}
	t.first, t.width = c.values[0], len(c.values)
	if last := c.values[t.width-1]; last-t.first >= t.width {
		return errors.New("the columns of the vector must be next to each other, and " + c.name(c.firstGap()) + " is not one of them")
	}
	if t.word = chosen; chosen == noColumn {
		if t.word, err = c.wordColumn(o.Words != ""); err != nil {
			return err
		}
	}
	t.padded = most(c.rows, func(row sampledLine) bool {
		return len(row.cells) >= t.first+t.width && len(trim(row.cells[t.first+t.width-1])) < len(row.cells[t.first+t.width-1])
	})
	if l.promised != noHeader && l.width != t.width {
		return l.wrongWidth(rows[0].number, t.width)
	}
	l.table, l.width = t, t.width
	if unused := c.unused(t.word); len(unused) > 0 {
		l.remarks = append(l.remarks, "left out as neither the words nor the vectors: "+strings.Join(unused, ", "))
	}
	return nil
}

// chosenWord returns the column that the options give the words, or noColumn.
func (c *columns) chosenWord(count int, o Options) (int, error) {
	for _, choice := range o.Columns {
		name, isWord := strings.CutPrefix(choice, "word=")
		if !isWord || o.Words != "" { // then it is a column of that file
			continue
		}
		number, err := strconv.Atoi(name)
		if err != nil {
			number = 1 + slices.IndexFunc(c.header, func(header string) bool { return strings.EqualFold(header, name) })
		}
		if number < 1 || number > count {
			return noColumn, fmt.Errorf("there is no column %q to hold the words", name)
		}
		return number - 1, nil
	}
	return noColumn, nil
}

func (c *columns) sort(d dialect, count, chosen int, named bool) {
	numbered := 0
	for _, name := range c.header {
		if dimensionHeader.MatchString(name) {
			numbered++
		}
	}
	for k := range count {
		cells := column(c.rows, k)
		isDimension := c.header != nil && dimensionHeader.MatchString(c.header[k]) && !isLabelHeader(c.header[k])
		switch {
		case len(cells) == 0 && !isDimension:
		case k == chosen, d.isText(cells):
			c.text = append(c.text, k)
		case c.header != nil && (isLabelHeader(c.header[k]) || numbered > 1 && !isDimension):
			c.labels = append(c.labels, k)
		default:
			c.values = append(c.values, k)
		}
	}
	// The first column may number or name the rows, and have no header that says so.
	if len(c.values) < 2 || c.values[0] > 0 {
		return
	}
	first := column(c.rows, 0)
	beforeWords := slices.Contains(c.text, 1) && all(first, isWhole)
	if beforeWords || areNames(first) && (!named || len(first) > 2 && countsUp(first)) {
		c.labels, c.values = slices.Insert(c.labels, 0, 0), c.values[1:]
	}
}

// wordColumn returns the only column that can hold the words, or noColumn for a bare matrix.
func (c *columns) wordColumn(named bool) (int, error) {
	candidates := slices.DeleteFunc(slices.Concat(c.text, c.labels), func(k int) bool {
		return c.header == nil || !textfile.WordHeader.MatchString(c.header[k])
	})
	// A header such as "label" may stand over classes, which name no row.
	candidates = slices.DeleteFunc(candidates, func(k int) bool { return 2*distinct(column(c.rows, k)) <= len(c.rows) })
	if len(candidates) == 0 {
		candidates = c.text
	}
	if len(candidates) == 0 {
		ids := slices.DeleteFunc(slices.Clone(c.labels), func(k int) bool { return !areNames(column(c.rows, k)) })
		candidates = slices.DeleteFunc(slices.Clone(ids), func(k int) bool { return countsUp(column(c.rows, k)) })
		if len(candidates) == 0 && !named {
			candidates = ids[max(len(ids)-1, 0):]
		}
	}
	switch len(candidates) {
	case 0:
		return noColumn, nil
	case 1:
		return candidates[0], nil
	}
	return noColumn, textfile.Ambiguous(c.reading(candidates[0]), c.reading(candidates[1]))
}

func (c *columns) reading(k int) textfile.Reading {
	return textfile.Reading{Choice: fmt.Sprint("word=", k+1), Example: fmt.Sprintf("%.20q", column(c.rows, k)[0])}
}

func (c *columns) firstGap() int {
	k := c.values[0]
	for slices.Contains(c.values, k) {
		k++
	}
	return k
}

func (c *columns) name(k int) string {
	if c.header == nil || c.header[k] == "" {
		return fmt.Sprint("column ", k+1)
	}
	return fmt.Sprintf("column %.20q", c.header[k])
}

// unused names the columns that are not read, less an index that is plainly one.
func (c *columns) unused(word int) (names []string) {
	for _, k := range slices.Sorted(slices.Values(slices.Concat(c.text, c.labels))) {
		isIndex := c.header != nil && (c.header[k] == "" || textfile.IDHeader.MatchString(c.header[k])) || k == 0 && word == 1 && slices.Contains(c.labels, k)
		if k != word && !isIndex {
			names = append(names, c.name(k))
		}
	}
	return names
}
