package vectors

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

const noColumn = -1

// table is the layout of vectors as pandas, R, a spreadsheet or the embedding projector saves them.
type table struct {
	separator    rune   // a space means any run of spaces and tabs
	header       string // which comes again where tables were joined
	columns      int
	word         int // its column, or noColumn in a bare matrix
	first, width int // the columns of the vector
}

// hasVector reports whether a line has enough cells for one. Any other may be within a word in quotes.
func (t *table) hasVector(line []byte) bool {
	return bytes.Count(line, []byte{byte(t.separator)}) >= max(t.width-1, 1)
}

// recordLength returns how much of a text its first record takes, less the line end. That is one
// line, unless a word in quotes goes on. A quote that would take in a second vector is only text.
func (t *table) recordLength(text []byte, newline byte) int {
	first := lineLength(text, newline)
	quotes, vectors := 0, 0
	for start := 0; start <= len(text) && vectors < 2; {
		line := text[start:][:lineLength(text[start:], newline)]
		quotes += bytes.Count(line, []byte{'"'})
		if t.hasVector(line) {
			vectors++
		}
		if quotes%2 == 0 && vectors < 2 {
			return start + len(line)
		}
		start += len(line) + 1
	}
	return first
}

// lastRecordEnd returns where to cut a text of whole lines so that no record is split.
func (t *table) lastRecordEnd(text []byte, newline byte) int {
	for end := len(text); end > 0; {
		start := bytes.LastIndexByte(text[:end-1], newline) + 1
		switch {
		case !t.hasVector(text[start:end]):
		case t.word < t.first:
			return end
		case start > 0:
			return start
		}
		end = start
	}
	return len(text)
}

// rowParser returns a function that reads a line into row. It is for one goroutine.
func (t *table) rowParser() func(row []float32, line []byte) (word []byte, blank bool, err error) {
	splitter := textfile.NewSplitter(t.separator)
	return func(row []float32, line []byte) ([]byte, bool, error) {
		text := string(line)
		cells := textfile.DropBlanks(splitter.Split(text), t.columns)
		if len(textfile.DropBlanks(cells, 0)) == 0 || textfile.Trim(text) == t.header {
			return nil, true, nil
		}
		word, err := t.parseRow(row, cells)
		return []byte(word), false, err
	}
}

func (t *table) parseRow(row []float32, cells []string) (word string, err error) {
	// A word may hold the separator with no quotes, as 1,000 does, but no number like its vector's.
	if len(cells) > t.columns && t.word != noColumn {
		end := t.word + 1 + len(cells) - t.columns
		surplus := cells[t.word+1 : end]
		if !slices.ContainsFunc(surplus, isFractional) && (!all(surplus, isValue) || slices.ContainsFunc(cells, isFractional)) {
			cells = slices.Replace(cells, t.word, end, strings.Join(cells[t.word:end], string(t.separator)))
		}
	}
	if len(cells) < t.first+t.width || len(cells) > t.columns {
		return "", fmt.Errorf("found %d columns, expected %d", len(cells), t.columns)
	}
	values := cells[t.first:][:t.width]
	for i, cell := range values {
		row[i], err = parseValue(cell)
		if err != nil {
			return "", fmt.Errorf("column %d %w", t.first+i+1, err)
		}
	}
	if t.width >= beyondChance && row[1] == row[0]+1 && countsUp(values) {
		return "", errors.New("this is the header of another table; give joined tables one header")
	}
	if t.word == noColumn || t.word >= len(cells) {
		return "", nil
	}
	// A token may start with a space, or be one, but spaces after a word or before a number only align them.
	word = cells[t.word]
	if strings.HasPrefix(values[t.width-1], " ") || strings.HasSuffix(word, " ") && textfile.Trim(word) != "" {
		return textfile.Trim(word), nil
	}
	return word, nil
}

// parseValue reads a number in any spelling, or says what is wrong with its column.
func parseValue(cell string) (float32, error) {
	value, end, ok := parseNumber([]byte(cell), 0)
	if ok && end == len(cell) {
		return value, nil
	}
	wide, ok := textfile.Number(textfile.Trim(cell))
	switch {
	case ok && isFinite(float32(wide)):
		return float32(wide), nil
	case textfile.Trim(cell) == "":
		return 0, errors.New("is empty")
	}
	return 0, fmt.Errorf("holds %.40q, which is not a finite float32", cell)
}

// isValue reports whether a cell is spelled as a number, perhaps with a decimal comma.
func isValue(cell string) bool {
	cell = textfile.Trim(cell)
	return !strings.HasSuffix(cell, ",") && isNumber(strings.Replace(cell, ",", ".", 1))
}

func isFractional(cell string) bool { return strings.ContainsAny(cell, ".,") && isValue(cell) }
