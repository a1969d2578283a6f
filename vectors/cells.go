package vectors

import (
	"bytes"
	"slices"
)

// dialect is how the cells of a line are written.
type dialect struct {
	separator    byte // a space means any run of spaces and tabs
	decimalComma bool
}

var quote = []byte{'"'}

func (d dialect) isBlank() bool { return isSpace(d.separator) }

// findDialect returns the dialect in which the longest lines have the longest runs of numbers.
func findDialect(lines []sampledLine) (best dialect) {
	const enough = 8
	lines = slices.SortedStableFunc(slices.Values(lines), func(a, b sampledLine) int { return len(b.text) - len(a.text) })
	mostNumbers, tabs := -1, 0
	lines = lines[:min(len(lines), enough)]
	// Commas between spaces are taken for decimal ones, so that they are refused as such.
	for _, d := range []dialect{{' ', true}, {';', true}, {',', false}, {'|', false}} {
		numbers := 0
		for _, line := range lines {
			numbers += d.run(d.split(nil, line.text))
		}
		if numbers > mostNumbers {
			best, mostNumbers = d, numbers
		}
	}
	for _, line := range lines {
		tabs += bytes.Count(trim(line.text), []byte{'\t'})
	}
	switch {
	case best.separator != ' ':
		return best
	case 2*tabs >= mostNumbers:
		return dialect{separator: '\t'}
	}
	return dialect{separator: ' '}
}

// records splits the sampled lines of a text, joins those that a word in quotes spans, and drops
// those with no cells.
func (d dialect) records(text []byte, lines []sampledLine) (records []sampledLine) {
	for i := range lines {
		room := make([][]byte, 0, min(bytes.Count(lines[i].text, []byte{d.separator}), MaxWidth)+1)
		lines[i].cells = dropBlanks(d.split(room, lines[i].text), 0)
		lines[i].run = d.run(lines[i].cells)
	}
	run := usualRun(lines)
	hasVector := func(line sampledLine) bool { return 2*line.run >= run }
	opensQuote := func(line sampledLine) bool { return bytes.Count(line.text, quote)%2 == 1 }
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if opensQuote(line) {
			more := slices.IndexFunc(lines[i+1:], opensQuote) + 1
			span := lines[i : i+more+1]
			if more == 0 && len(lines) == sampledLines && !slices.ContainsFunc(lines[i+1:], hasVector) {
				break // the sample ends within the word
			}
			// As in table.recordLength, a quote that would take in a second vector is only text.
			if first := slices.IndexFunc(span, hasVector); !slices.ContainsFunc(span[first+1:], hasVector) {
				i += more
				line.text = text[line.start : lines[i].start+len(lines[i].text)]
				line.cells = dropBlanks(d.split(nil, line.text), 0)
				line.run = d.run(line.cells)
			}
		}
		if len(line.cells) > 0 {
			records = append(records, line)
		}
	}
	return records
}

// run returns the most cells in a row that are numbers.
func (d dialect) run(cells [][]byte) (longest int) {
	length := 0
	for _, cell := range cells {
		if length++; !d.isNumber(cell) {
			length = 0
		}
		longest = max(longest, length)
	}
	return longest
}

func (d dialect) isNumber(cell []byte) bool { return isNumber(d.withPoint(trim(cell))) }

func (d dialect) withPoint(cell []byte) []byte {
	if comma := bytes.IndexByte(cell, ','); d.decimalComma && comma >= 0 && comma < len(cell)-1 {
		return slices.Concat(cell[:comma], []byte{'.'}, cell[comma+1:])
	}
	return cell
}

// split appends the cells of a line to dst, less their quotes.
// encoding/csv knows neither R's \" nor a vocabulary's lone quote, and allocates for each line.
func (d dialect) split(dst [][]byte, line []byte) [][]byte {
	line = bytes.TrimRight(line, "\r")
	for len(line) > 0 {
		if d.separator == ' ' {
			line = bytes.TrimLeft(line, " \t")
		}
		cell, end, quoted := d.cutQuoted(line)
		if !quoted {
			for end < len(line) && !d.separates(line[end]) {
				end++
			}
			cell = line[:end]
		}
		dst, line = append(dst, cell), line[min(end+1, len(line)):]
	}
	return dst
}

// dropBlanks drops the blank cells that a spreadsheet pads a row with, but none of the first ones.
func dropBlanks(cells [][]byte, first int) [][]byte {
	for len(cells) > first && len(trim(cells[len(cells)-1])) == 0 {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func (d dialect) separates(c byte) bool { return c == d.separator || d.separator == ' ' && c == '\t' }

// cutQuoted reads a cell in quotes, in which a quote is "" or, failing that, \" as R writes it.
func (d dialect) cutQuoted(line []byte) (cell []byte, end int, ok bool) {
	start := 0
	for start < len(line) && line[start] == ' ' {
		start++
	}
	if start == len(line) || line[start] != '"' {
		return nil, 0, false
	}
	for _, escape := range []string{`""`, `\"`} {
		end = start + 1
		for end < len(line) && (line[end] != '"' || bytes.HasPrefix(line[end:], []byte(escape))) {
			if bytes.HasPrefix(line[end:], []byte(escape)) {
				end++
			}
			end++
		}
		if end >= len(line) {
			continue
		}
		cell = line[start+1 : end]
		for end++; end < len(line) && line[end] == ' ' && d.separator != ' '; {
			end++
		}
		if end == len(line) || d.separates(line[end]) {
			if bytes.Contains(cell, quote) {
				cell = bytes.ReplaceAll(cell, []byte(escape), quote)
			}
			return cell, end, true
		}
	}
	return nil, 0, false
}
