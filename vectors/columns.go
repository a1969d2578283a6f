package vectors

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

// The header of a dimension has its number, as 0, V1 and dim_2 do.
var dimensionHeader = regexp.MustCompile(`(\d+)[\])]?$`)

// isLabelHeader reports whether a column of this name is never a dimension, even if it has numbers.
func isLabelHeader(name string) bool {
	name = textfile.Trim(name)
	return name == "" || textfile.WordList.RoleOf(name) != ""
}

func isID(cell string) bool {
	id, err := strconv.Atoi(textfile.Trim(cell))
	return err == nil && id >= 0
}

// isWhole is like isID, but takes 2.0 and 2e+00 too.
func isWhole(cell string) bool {
	x, err := parseValue(cell)
	return err == nil && x >= 0 && float64(x) == math.Trunc(float64(x))
}

// countsUp reports whether cells are the whole numbers from 0 or from 1, in order.
func countsUp(cells []string) bool {
	first, _ := parseValue(cells[0])
	for i, cell := range cells {
		if x, err := parseValue(cell); err != nil || x != first+float32(i) {
			return false
		}
	}
	return first == 0 || first == 1
}

// columns sorts the columns of a table's first rows by what they hold.
type columns struct {
	*textfile.Table
	text, labels, values []int // labels are the other columns that are no part of the vector
}

func newColumns(header []string, rows []sampledLine) *columns {
	width := cmp.Or(len(header), usual(rows, sampledLine.Width))
	var fitting, others []textfile.Row
	for _, row := range rows {
		if row.Width() <= width && row.Width() >= min(width, rows[0].Width()) {
			fitting = append(fitting, row.Row)
		} else {
			others = append(others, row.Row)
		}
	}
	if fitting == nil {
		fitting = others
	}
	return &columns{Table: textfile.WordList.NewTable(header, fitting, width)}
}

func (c *columns) cells(k int) (cells []string) {
	for _, row := range c.Rows {
		cells = append(cells, row.Cell(k))
	}
	return cells
}

// A number such as −0.5 or (0.5) is a fault, not a word.
var misspeltNumber = regexp.MustCompile(`^[−–(]\d+[.,]\d+\)?$|^\d+[.,]\d+-$`)

// isText reports whether a column holds words, such as 2020 and nan, and not numbers with a fault.
func (c *columns) isText(k int) bool {
	cells := slices.DeleteFunc(c.cells(k), func(cell string) bool { return cell == "" })
	isWord := func(cell string) bool {
		_, err := parseValue(cell)
		return err != nil && !misspeltNumber.MatchString(cell)
	}
	switch {
	case most(cells, isWord):
		return true
	case !slices.ContainsFunc(cells, isWord) || !c.Varies(k):
		return false
	case k == 0: // a sorted vocabulary may start with many fractions
		return !most(cells, isFractional) || slices.IsSorted(cells)
	}
	return most(cells, func(cell string) bool { return isWord(cell) || !isFractional(cell) })
}

// areNames reports whether a column of numbers names the rows, as ids or the first words of a sorted vocabulary do.
func (c *columns) areNames(k int) bool {
	cells := c.cells(k)
	sorted := len(cells) > sampledLines/2 && slices.IsSorted(cells) && slices.ContainsFunc(cells, isID)
	return (sorted || all(cells, func(cell string) bool { return isID(strings.TrimPrefix(cell, "-")) })) && c.Varies(k)
}

// standsOut reports whether a column has counts or ids, where the vector has fractions.
func (c *columns) standsOut(k int) bool {
	hasFractions := func(row textfile.Row) bool {
		return most(row.Cells, func(cell string) bool { return isFractional(cell) && !isWhole(strings.TrimPrefix(cell, "-")) })
	}
	return min(len(c.Rows), c.Width) > beyondChance && all(c.cells(k), isWhole) && c.Variety(k) > 0.5 && most(c.Rows, hasFractions)
}

// settleColumns finds the word and the vector in the rows of a table.
func (l *layout) settleColumns(t *table, c *columns, o Options) (err error) {
	chosen := c.chooseWords(o)
	if err := c.sort(o); err != nil {
		return err
	}
	if len(c.values) == 0 {
		return fmt.Errorf("line %d: %w", c.Rows[0].Line, whyNotNumbers(c.Rows[0].Cells))
	}
	t.columns, t.first, t.width = c.Width, c.values[0], len(c.values)
	for i, k := range c.values {
		if k != t.first+i {
			return fmt.Errorf("the columns of the vector must be next to each other, and %s is not one of them", c.name(t.first+i))
		}
	}
	t.word, err = c.wordColumn(chosen, o.Words != "")
	if err != nil {
		return err
	}
	if l.promised != noHeader && l.width != t.width {
		return l.wrongWidth(c.Rows[0].Line, t.width)
	}
	l.table, l.width = t, t.width
	if unused := c.unused(t.word); len(unused) > 0 {
		l.remark("left out as neither the words nor the vectors: %s", strings.Join(unused, ", "))
	}
	if c.dimension(t.first) >= 0 && !slices.IsSortedFunc(c.values, func(a, b int) int { return c.dimension(a) - c.dimension(b) }) {
		l.remark("the dimensions are read in the order of their columns, which is not that of their numbers")
	}
	if c.text == nil && c.Header.Width() > beyondChance && c.dimension(t.first) < 0 {
		l.remark("a vector is a row, so if the header holds the words, transpose the table")
	}
	if t.first == 0 && c.standsOut(0) {
		l.remark("read %s as a dimension, though it has only whole numbers", c.name(0))
	}
	return nil
}

// chooseWords gives the columns their roles, and reports whether the options chose that of the words.
// A choice is meant for another file if that names the rows, or if its column here cannot hold words.
func (c *columns) chooseWords(o Options) bool {
	choices := slices.DeleteFunc(slices.Clone(o.Columns), func(choice string) bool { return !strings.HasPrefix(choice, "word=") })
	if len(choices) == 1 && o.Words == "" && c.Name(choices) == nil && !most(c.cells(c.Named("word")[0]), isFractional) {
		return true
	}
	_ = c.Name(nil) // only a choice can fail
	return false
}

// dimension returns the number in a dimension's header, or -1.
func (c *columns) dimension(k int) int {
	match := dimensionHeader.FindStringSubmatch(c.Header.Cell(k))
	if match == nil || match[0] != c.Header.Cell(k) && isLabelHeader(c.Header.Cell(k)) {
		return -1
	}
	number, _ := strconv.Atoi(match[1])
	return number
}

func (c *columns) sort(o Options) error {
	numbered := len(slices.DeleteFunc(slices.Clone(c.Header.Cells), func(name string) bool { return !dimensionHeader.MatchString(name) }))
	words := c.Named("word")
	for k := range c.Width {
		switch {
		case slices.Contains(words, k), c.isText(k):
			c.text = append(c.text, k)
		case c.dimension(k) >= 0:
			c.values = append(c.values, k)
		case numbered > 1, c.Header.Width() > 0 && isLabelHeader(c.Header.Cell(k)), strings.Join(c.cells(k), "") == "":
			c.labels = append(c.labels, k)
		default:
			c.values = append(c.values, k)
		}
	}
	if len(c.values) < 2 {
		return nil
	}
	leaveOut := func(k int) {
		c.labels = append(c.labels, k)
		c.values = slices.DeleteFunc(c.values, func(value int) bool { return value == k })
	}
	// The first column may number or name the rows, and have no header that says so.
	first := c.cells(0)
	beforeWords := slices.Contains(c.text, 1) && all(first, isID)
	if c.values[0] == 0 && (beforeWords || c.areNames(0) && (o.Words == "" || len(first) > 2 && countsUp(first))) {
		leaveOut(0)
	}
	for _, k := range slices.Compact([]int{c.values[0], c.values[len(c.values)-1]}) {
		count, dimension := c.Reading("count", k), c.Reading("dimension", k)
		switch {
		case k == 0, c.dimension(k) >= 0, !c.standsOut(k), slices.Contains(o.Columns, dimension.Choice):
		case slices.Contains(o.Columns, count.Choice):
			leaveOut(k)
		default:
			return textfile.Ambiguous(count, dimension)
		}
	}
	return nil
}

// wordColumn returns the only column that can hold the words, or noColumn for a bare matrix.
func (c *columns) wordColumn(chosen, named bool) (int, error) {
	candidates := c.Named("word")
	if !chosen { // a header such as "name" may stand over classes, which name no row
		candidates = slices.DeleteFunc(candidates, func(k int) bool { return c.Variety(k) <= 0.5 })
	}
	if len(candidates) == 0 {
		candidates = c.text
	}
	if len(candidates) == 0 {
		ids := slices.DeleteFunc(slices.Sorted(slices.Values(c.labels)), func(k int) bool { return !c.areNames(k) })
		candidates = slices.DeleteFunc(slices.Clone(ids), func(k int) bool { return countsUp(c.cells(k)) })
		if len(candidates) == 0 && !named {
			candidates = ids[max(len(ids)-1, 0):]
		}
	}
	if len(candidates) == 0 {
		return noColumn, nil
	}
	return c.One("word", candidates)
}

func (c *columns) name(k int) string {
	if c.Header.Cell(k) == "" {
		return fmt.Sprint("column ", k+1)
	}
	return fmt.Sprintf("column %.20q", c.Header.Cell(k))
}

// unused names the columns that are not read, less an index that is plainly one.
func (c *columns) unused(word int) (names []string) {
	for _, k := range slices.Sorted(slices.Values(slices.Concat(c.text, c.labels))) {
		headedIndex := c.Header.Width() > 0 && (c.Header.Cell(k) == "" || textfile.IDHeader.MatchString(c.Header.Cell(k)))
		beforeWords := k == 0 && word == 1 && slices.Contains(c.labels, k)
		if k != word && !headedIndex && !beforeWords {
			names = append(names, c.name(k))
		}
	}
	return names
}
