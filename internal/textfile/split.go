package textfile

import (
	"bufio"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
)

// Trim drops spaces, tabs and CR. Any other white space may be a word.
func Trim(text string) string {
	if text == "" || text[0] > ' ' && text[len(text)-1] > ' ' { // most cells, and several times as fast
		return text
	}
	return strings.Trim(text, " \t\r")
}

// Filled counts the cells up to the last that is not blank, since spreadsheets pad their rows.
func Filled(cells []string) int {
	n := len(cells)
	for n > 0 && Trim(cells[n-1]) == "" {
		n--
	}
	return n
}

// Splitter cuts text into records and records into cells, for one goroutine.
// Where a space separates, so does a tab or a run of either.
type Splitter struct {
	separator string
	text      strings.Reader
	buffer    *bufio.Reader
	reader    *csv.Reader
	cells     []string
	// R's write.table escapes a quote with a backslash, and people type a space after one.
	repair *strings.Replacer
}

// NewSplitter returns a Splitter for an ASCII separator.
func NewSplitter(separator rune) *Splitter {
	s := &Splitter{separator: string(separator), buffer: bufio.NewReader(nil)}
	s.repair = strings.NewReplacer(`\"`, `""`, `" `+s.separator, `"`+s.separator)
	s.reader = csv.NewReader(s.buffer)
	s.reader.Comma = separator
	s.reader.TrimLeadingSpace = separator != '\t'
	s.reader.FieldsPerRecord = -1
	s.reader.ReuseRecord = true
	return s
}

// A line such as `word,0.5` inside quotes shows that they belong to two words of a file that has no quoting.
var rowInQuotes = regexp.MustCompile(`(?m)^[^ \n\[(]*[^ \n\d][,;|]-?\d[^ \n]*\n`)

// Record returns the first record of a text, without its line end. That is one line, unless a cell
// in quotes goes on. Open says that the text ends within such quotes.
func (s *Splitter) Record(text string) (record string, open bool) {
	line, _, _ := strings.Cut(text, "\n")
	if s.separator == " " || strings.Count(line, `"`)%2 == 0 {
		return line, false
	}
	cells, length, err := s.readCSV(text)
	holdsRows := func(cell string) bool {
		return strings.Contains(cell, "\n") && (s.separator == "\t" && strings.Contains(cell, "\t") || rowInQuotes.MatchString(cell))
	}
	if err != nil || slices.ContainsFunc(cells, holdsRows) {
		return line, err != nil && length == len(text)
	}
	return strings.TrimSuffix(text[:length], "\n"), false
}

// wholeRecords returns how much of a text of whole lines can be split without what follows it.
func (s *Splitter) wholeRecords(text string) int {
	for start := 0; start < len(text); {
		record, open := s.Record(text[start:])
		if open && start > 0 {
			return start
		}
		start += len(record) + 1
	}
	return len(text)
}

// Split returns cells that hold until the next call. Quotes that are not those of CSV belong to the text.
func (s *Splitter) Split(record string) []string {
	record = strings.TrimRight(record, "\r")
	if s.separator == " " {
		record = strings.ReplaceAll(Trim(record), "\t", " ")
	}
	s.cells = s.cells[:0]
	// Past the last quote a plain split is the same as CSV's, and twice as fast.
	if last := strings.LastIndexByte(record, '"'); last >= 0 && (s.separator != "\t" || record[0] == '"' || strings.Contains(record, "\t\"")) {
		end, rest, more := strings.Cut(record[last:], s.separator)
		head := strings.TrimRight(record[:last+len(end)], " ")
		cells, _, err := s.readCSV(head)
		if err != nil {
			cells, _, err = s.readCSV(s.repair.Replace(head))
		}
		if err == nil && !more {
			return cells
		}
		if err == nil {
			s.cells, record = append(s.cells, cells...), rest
		}
	}
	for cell := range strings.SplitSeq(record, s.separator) {
		if cell != "" || s.separator != " " {
			s.cells = append(s.cells, cell)
		}
	}
	return s.cells
}

// readCSV returns the first record of a text, and its length with the line end.
func (s *Splitter) readCSV(text string) (cells []string, length int, err error) {
	s.text.Reset(text)
	s.buffer.Reset(&s.text)
	start := s.reader.InputOffset()
	cells, err = s.reader.Read()
	return cells, int(s.reader.InputOffset() - start), err
}
