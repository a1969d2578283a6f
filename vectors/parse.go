package vectors

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/wordeq/wordeq/matrix"
)

// parsed is a block's rows, up to any that is at fault. A row with no word has "".
type parsed struct {
	Chunk
	lines []int
	err   error
}

// Only ASCII splits: a word may hold, or be, any other kind of space.
func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func trim(line []byte) []byte { return bytes.TrimLeft(bytes.TrimRight(line, " \t\r"), " \t") }

func split(line []byte) [][]byte {
	return bytes.FieldsFunc(trim(line), func(r rune) bool { return r == ' ' || r == '\t' })
}

func (l layout) parse(b block) parsed {
	// A number takes two bytes at least, which bounds what blank lines can make us allocate.
	room := min((bytes.Count(b.text, []byte{l.newline})+1)*l.width, len(b.text)/2+1)
	p := parsed{Chunk: Chunk{Vectors: matrix.Dense{Cols: l.width, Data: make([]float32, 0, room)}, Share: b.share}}
	row, number := make([]float32, l.width), b.firstLine-1
	for line := range bytes.SplitSeq(b.text, []byte{l.newline}) {
		number++
		if line = trim(line); len(line) == 0 {
			continue
		}
		word, ok := parsePlainRow(row, line)
		if !ok {
			if word, p.err = parseOddRow(row, line); p.err != nil {
				p.err = fmt.Errorf("line %d: %w", number, p.err)
				break
			}
		}
		p.Words, p.lines = append(p.Words, string(word)), append(p.lines, number)
		p.Vectors.Append(row)
	}
	return p
}

// parsePlainRow reads a word without spaces followed by just enough finite numbers.
func parsePlainRow(row []float32, line []byte) (word []byte, ok bool) {
	at := slices.IndexFunc(line, isSpace)
	if at < 0 {
		return nil, false
	}
	word = line[:at]
	for i := range row {
		for at < len(line) && isSpace(line[at]) {
			at++
		}
		if row[i], at, ok = parseNumber(line, at); !ok {
			return nil, false
		}
	}
	return word, at == len(line)
}

// parseOddRow takes the last fields as the numbers, and whatever comes before as the word.
func parseOddRow(row []float32, line []byte) (word []byte, err error) {
	fields := split(line)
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
		var ok bool
		if row[i], _, ok = parseNumber(field, 0); !ok {
			return nil, fmt.Errorf("the vector of %.40q holds %.40s, which is not a finite float32", word, field)
		}
	}
	return word, nil
}

// isFraction reports whether a field is a number with several decimals.
func isFraction(field []byte) bool {
	point := bytes.IndexByte(field, '.')
	return point >= 0 && len(field)-point > 3 && trailingNumbers([][]byte{field}) == 1
}

// trailingNumbers counts the last fields that are spelled as numbers, finite or not.
func trailingNumbers(fields [][]byte) (count int) {
	for _, field := range slices.Backward(fields) {
		// C's printf writes -nan, which Go does not read.
		if _, err := strconv.ParseFloat(string(bytes.TrimPrefix(field, []byte("-"))), 32); errors.Is(err, strconv.ErrSyntax) {
			break
		}
		count++
	}
	return count
}

// maxExactDigits keeps a number's digits, and the power of ten under them, exact in float64.
const maxExactDigits = 15

var powersOfTen = [maxExactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseNumber reads the field at line[start:] as float64 and rounds it, as NumPy does.
// Plain short decimals, which are nearly all, skip strconv and take a third of its time.
func parseNumber(line []byte, start int) (value float32, end int, finite bool) {
	if start == len(line) {
		return 0, start, false
	}
	var negative uint32
	if line[start] == '-' {
		negative = 1
	}
	end = start + int(negative)
	var digits uint64
	first := end
	for ; end < len(line) && line[end]-'0' <= 9; end++ {
		digits = 10*digits + uint64(line[end]-'0')
	}
	count, decimals := end-first, 0
	if end < len(line) && line[end] == '.' {
		end++
		for first = end; end < len(line) && line[end]-'0' <= 9; end++ {
			digits = 10*digits + uint64(line[end]-'0')
		}
		decimals = end - first
	}
	if count += decimals; count > 0 && count <= maxExactDigits && (end == len(line) || isSpace(line[end])) {
		size := float32(float64(int64(digits)) / powersOfTen[decimals])
		return math.Float32frombits(math.Float32bits(size) | negative<<31), end, true
	}
	for end < len(line) && !isSpace(line[end]) {
		end++
	}
	wide, err := strconv.ParseFloat(string(line[start:end]), 64)
	value = float32(wide)
	return value, end, err == nil && math.Abs(float64(value)) <= math.MaxFloat32
}
