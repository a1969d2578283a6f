package vectors

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/mem"
)

// Only ASCII splits: a word may hold, or be, any other kind of space.
func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func trim(line []byte) []byte { return bytes.TrimLeft(bytes.TrimRight(line, " \t\r"), " \t") }

func split(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
}

// parse reads a block of whole lines, which keeps no hold on text.
func (l layout) parse(text []byte, firstLine, lines int) parsed {
	// A number takes two bytes at least, which bounds what blank lines can make us allocate.
	room := min(lines, len(text)/(2*l.width)+1)
	p, m := parsed{Chunk: Chunk{Words: make([]string, 0, room)}, places: make([]int, 0, room)}, mem.Get(room+1, l.width)
	length, parseRow := lineLength, parsePlainLine
	if l.table != nil {
		length, parseRow = l.table.recordLength, l.table.rowParser()
	}
	for number := firstLine; len(text) > 0; number++ {
		record := text[:length(text, l.newline)]
		text = text[min(len(record)+1, len(text)):]
		word, blank, err := parseRow(m.Row(len(p.Words)), record)
		if err != nil {
			p.err = fmt.Errorf("line %d: %w", number, err)
			break
		}
		if !blank {
			p.Words, p.places = append(p.Words, string(word)), append(p.places, number)
		}
		if l.table != nil {
			number += bytes.Count(record, []byte{l.newline})
		}
	}
	p.Vectors = mem.Cut(m, len(p.Words))
	return p
}

func lineLength(text []byte, newline byte) int {
	if length := bytes.IndexByte(text, newline); length >= 0 {
		return length
	}
	return len(text)
}

// parsePlainLine reads a line of word2vec or GloVe.
func parsePlainLine(row []float32, line []byte) (word []byte, blank bool, err error) {
	line = trim(line)
	if len(line) == 0 {
		return nil, true, nil
	}
	word, ok := parsePlainRow(row, line)
	if !ok {
		word, err = parseOddRow(row, line)
	}
	return word, false, err
}

// parsePlainRow reads a word without spaces followed by just enough finite numbers.
func parsePlainRow(row []float32, line []byte) (word []byte, ok bool) {
	at := slices.IndexFunc(line, isSpace)
	if at < 0 {
		return nil, false
	}
	for word = line[:at]; ; row = row[1:] {
		var count int
		count, at = parseShortNumbers(row, line, at)
		row = row[count:]
		if len(row) == 0 {
			return word, at == len(line)
		}
		for at < len(line) && isSpace(line[at]) {
			at++
		}
		row[0], at, ok = parseNumber(line, at)
		if !ok {
			return nil, false
		}
	}
}

// parseOddRow takes the last fields as the numbers, and whatever comes before as the word.
func parseOddRow(row []float32, line []byte) (word []byte, err error) {
	fields := split(string(line))
	switch found := trailingNumbers(fields); {
	case found < len(row) && found >= len(fields)-1:
		return nil, fmt.Errorf("found %d numbers after %.40q, expected %d", len(fields)-1, fields[0], len(row))
	case found < len(row):
		return nil, whyNotNumbers(fields)
	}
	numbers := fields[len(fields)-len(row):]
	word = line
	for _, field := range slices.Backward(numbers) {
		word = bytes.TrimRight(word[:len(word)-len(field)], " \t")
	}
	// A word may end in a number, as apollo 11 does, but not in one like its vector's.
	if extra := fields[min(1, len(fields)-len(row)) : len(fields)-len(row)]; slices.ContainsFunc(extra, isFraction) {
		return nil, fmt.Errorf("found %d numbers after %.40q, expected %d", trailingNumbers(fields[1:]), fields[0], len(row))
	}
	for i, field := range numbers {
		row[i], err = parseValue(field)
		if err != nil {
			return nil, notFinite(string(word), field)
		}
	}
	return word, nil
}

// isFraction reports whether a field is a number with several decimals.
func isFraction(field string) bool {
	point := strings.IndexByte(field, '.')
	return point >= 0 && len(field)-point > 3 && isNumber(field)
}

// isNumber reports whether a field is spelled as a number, finite or not.
func isNumber(field string) bool {
	if _, end, ok := parseNumber([]byte(field), 0); ok {
		return end == len(field)
	}
	// C's printf writes -nan, which Go does not read.
	_, err := strconv.ParseFloat(strings.TrimPrefix(field, "-"), 32)
	return !errors.Is(err, strconv.ErrSyntax)
}

// trailingNumbers counts the last fields that are numbers.
func trailingNumbers(fields []string) (count int) {
	for _, field := range slices.Backward(fields) {
		if !isNumber(field) {
			break
		}
		count++
	}
	return count
}
