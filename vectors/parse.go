package vectors

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/mem"
)

// Only ASCII splits: a word may hold, or be, any other kind of space.
func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func split(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
}

// parse reads a block of whole lines, which keeps no hold on text.
func (l layout) parse(text []byte, firstLine, lines int) parsed {
	// A number takes two bytes at least, which bounds what blank lines can make us allocate.
	room := min(lines, len(text)/(2*l.width)+1)
	p, m := parsed{Chunk: Chunk{Words: make([]string, 0, room)}, places: make([]int, 0, room)}, mem.Get(room+1, l.width)
	parseRow := l.plainRowParser(text)
	if l.table != nil {
		parseRow = l.table.rowParser(text)
	}
	for start, number := 0, firstLine; start < len(text) && p.err == nil; number++ {
		word, length, err := parseRow(m.Row(len(p.Words)), start)
		if err == nil {
			p.Words, p.places = append(p.Words, word), append(p.places, number)
		} else if !errors.Is(err, errNoRow) {
			p.err = fmt.Errorf("line %d: %w", number, err)
		}
		if l.table != nil {
			number += bytes.Count(text[start:][:length], []byte{'\n'})
		}
		start += length + 1
	}
	p.Vectors = mem.Cut(m, len(p.Words))
	return p
}

// A rowParser reads the record at an offset of its block into row. It is for one goroutine.
type rowParser func(row []float32, start int) (word string, length int, err error)

var errNoRow = errors.New("the line is blank, or repeats the header")

// A word in quotes because it has a quote or a separator.
var quotedForCSV = regexp.MustCompile(`^"([^"]|"")*(""|[ \t])([^"]|"")*"$`)

// plainRowParser reads the lines of word2vec and GloVe.
func (l layout) plainRowParser(block []byte) rowParser {
	return func(row []float32, start int) (_ string, length int, err error) {
		whole, _, _ := bytes.Cut(block[start:], []byte{'\n'})
		line := bytes.TrimLeft(bytes.TrimRight(whole, " \t\r"), " \t")
		if len(line) == 0 {
			return "", len(whole), errNoRow
		}
		word, ok := parsePlainRow(row, line)
		if !ok {
			word, err = parseOddRow(row, line)
		}
		if l.unquote && line[0] == '"' && quotedForCSV.Match(word) {
			word = bytes.ReplaceAll(word[1:len(word)-1], []byte(`""`), []byte(`"`))
		}
		return string(word), len(whole), err
	}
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
