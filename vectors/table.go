package vectors

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

const noColumn = -1

// table is the layout of vectors as pandas, R, a spreadsheet or the embedding projector saves them.
type table struct {
	dialect
	header       []byte // which comes again where tables were joined
	columns      int
	word         int  // its column, or noColumn in a bare matrix
	first, width int  // the columns of the vector
	padded       bool // cells have spaces around them, which are no part of a word
}

// hasVector reports whether a line has enough cells for one. Any other may be within a word in quotes.
func (t *table) hasVector(line []byte) bool {
	return bytes.Count(line, []byte{t.separator}) >= max(t.width-1, 1)
}

// recordLength returns how much of a text its first record takes, less the line end. That is one
// line, unless a word in quotes goes on. A quote that would take in a second vector is only text.
func (t *table) recordLength(text []byte, newline byte) int {
	first, length, quotes, vectors := lineLength(text, newline), -1, 0, 0
	for length < len(text) {
		line := text[length+1:]
		line = line[:lineLength(line, newline)]
		length += len(line) + 1
		quotes += bytes.Count(line, quote)
		if t.hasVector(line) {
			vectors++
		}
		if vectors > 1 || vectors == 1 && t.word < t.first && length == first {
			break
		} else if quotes%2 == 0 {
			return length
		}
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
	var cells [][]byte
	return func(row []float32, line []byte) ([]byte, bool, error) {
		cells = dropBlanks(t.split(cells[:0], line), t.columns)
		if len(dropBlanks(cells, 0)) == 0 || bytes.Equal(trim(line), t.header) {
			return nil, true, nil
		}
		word, err := t.parseRow(row, cells)
		return word, false, err
	}
}

func (t *table) parseRow(row []float32, cells [][]byte) (word []byte, err error) {
	if len(cells) < t.first+t.width {
		return nil, fmt.Errorf("found %d columns, expected %d", len(cells), t.columns)
	}
	if extra := len(cells) - t.columns; extra > 0 {
		// A word may hold the separator with no quotes, as 1,000 does, but no number like its vector's.
		if t.word == noColumn || slices.ContainsFunc(cells[t.word+1:][:extra], t.isFractional) {
			return nil, fmt.Errorf("found %d columns, expected %d", len(cells), t.columns)
		}
		whole := bytes.Join(cells[t.word:][:extra+1], []byte{t.separator})
		cells = slices.Replace(cells, t.word, t.word+extra+1, whole)
	}
	if t.word != noColumn && t.word < len(cells) {
		// A token may start with a space, or be one, but spaces after a word only align it.
		if word = cells[t.word]; t.padded || bytes.HasSuffix(word, []byte{' '}) && len(trim(word)) > 0 {
			word = trim(word)
		}
	}
	for i, cell := range cells[t.first:][:t.width] {
		value, end, ok := parseNumber(cell, 0)
		if !ok || end < len(cell) {
			if value, err = t.parseValue(cell); err != nil {
				return nil, fmt.Errorf("column %d %w", t.first+i+1, err)
			}
		}
		row[i] = value
	}
	return word, nil
}

// parseValue reads a number in any spelling, or says what is wrong with its column.
func (d dialect) parseValue(cell []byte) (float32, error) {
	number := d.withPoint(trim(cell))
	value, end, ok := parseNumber(number, 0)
	switch {
	case ok && end == len(number):
		return value, nil
	case len(number) == 0:
		return 0, errors.New("is empty")
	case dialect{decimalComma: true}.isNumber(cell) && !isNumber(number):
		return 0, fmt.Errorf("holds %.40q, with a decimal comma, and numbers need a point", cell)
	}
	return 0, fmt.Errorf("holds %.40q, which is not a finite float32", cell)
}

func (d dialect) isFractional(cell []byte) bool {
	return d.isNumber(cell) && bytes.ContainsAny(cell, ".,")
}
