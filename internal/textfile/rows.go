package textfile

import (
	"bufio"
	"encoding/csv"
	"strings"
)

// Row is a line of a table, or several if a cell in quotes spans them.
type Row struct {
	Line  int // counted from 1
	Text  string
	Cells []string // untrimmed, with no empty one at the end
	split bool     // the separator is in it
}

// NewRow drops the blank cells that a spreadsheet pads a row with.
func NewRow(line int, text string, cells []string) Row {
	return Row{Line: line, Text: Trim(text), Cells: DropBlanks(cells, 0), split: len(cells) > 1}
}

// Cell returns "" for a column that the row lacks.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return Trim(r.Cells[column])
}

// Width counts the cells, up to the last that is not empty.
func (r Row) Width() int { return len(r.Cells) }

// Trim drops spaces, tabs and CR. Any other white space may be a word.
func Trim(text string) string {
	if text == "" || text[0] > ' ' && text[len(text)-1] > ' ' { // most cells, and several times as fast
		return text
	}
	return strings.Trim(text, " \t\r")
}

// DropBlanks drops the last cells while they are blank, and more than keep are left.
func DropBlanks(cells []string, keep int) []string {
	for len(cells) > keep && Trim(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// Splitter cuts records into cells, for one goroutine. Where a space separates, so does a tab or a run of either.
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

// Split returns cells that hold until the next call. Quotes that are not those of CSV belong to the text.
func (s *Splitter) Split(record string) []string { return s.split(record, true) }

func (s *Splitter) split(record string, quotes bool) []string {
	record = strings.TrimRight(record, "\r")
	if s.separator == " " {
		record = strings.ReplaceAll(Trim(record), "\t", " ")
	}
	s.cells = s.cells[:0]
	// Past the last quote a plain split is the same as CSV's, and twice as fast.
	last := strings.LastIndexByte(record, '"')
	if quotes && last >= 0 {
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

// splitRows returns the rows that are not blank. In prose a cell may span lines, if all quotes are those of CSV.
func splitRows(text string, separator rune, prose bool) []Row {
	rows := make([]Row, 0, strings.Count(text, "\n")+1)
	splitter := NewSplitter(separator)
	var room []string // for the cells of many rows, which spares an allocation for each
	for rest, number := text, 1; rest != ""; number++ {
		record, _, _ := strings.Cut(rest, "\n")
		var cells []string
		if prose && separator != ' ' && strings.Contains(record, `"`) {
			quoted, length, err := splitter.readCSV(rest)
			if err != nil {
				return splitRows(text, separator, false)
			}
			cells, record = quoted, strings.TrimSuffix(rest[:length], "\n")
		} else {
			cells = splitter.split(record, !prose)
		}
		if len(room) < len(cells) {
			room = make([]string, max(len(cells), 1024))
		}
		n := copy(room, cells)
		row := NewRow(number, record, room[:n:n])
		room = room[n:]
		if row.Width() > 0 {
			rows = append(rows, row)
		}
		number += strings.Count(record, "\n")
		rest = rest[min(len(record)+1, len(rest)):]
	}
	return rows
}
