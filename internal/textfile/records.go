package textfile

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// Record is a row of a table whose cells keep their places, and may hold several lines.
type Record struct {
	Line  int // where it starts
	Cells []string
}

// Separators returns what may part the cells of a table, the likeliest first.
func Separators() []rune { return slices.Clone(separators) }

// Records returns the rows that are not blank, less the empty cells at their ends.
// Where the separator is a space, only the first in a line counts.
func Records(text string, separator rune) (records []Record) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	records, ok := quoted(text, separator)
	if !ok {
		for i, line := range strings.Split(text, "\n") {
			records = append(records, Record{i + 1, split(line, separator)})
		}
	}
	for i := range records {
		row := records[i].Cells
		for k := range row {
			row[k] = strings.Trim(row[k], " \t\r")
		}
		for len(row) > 0 && isBlank(row[len(row)-1]) {
			row = row[:len(row)-1]
		}
		records[i].Cells = row
	}
	return slices.DeleteFunc(records, func(r Record) bool { return len(r.Cells) == 0 })
}

// quoted reads text as CSV, if it has quotes and they all pair up.
func quoted(text string, separator rune) (records []Record, ok bool) {
	if separator == ' ' || !strings.Contains(text, `"`) {
		return nil, false
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	for {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, true
		} else if err != nil {
			return nil, false
		}
		line, _ := reader.FieldPos(0)
		records = append(records, Record{line, row})
	}
}

func split(line string, separator rune) []string {
	if separator == ' ' {
		line = strings.TrimLeft(line, " \t")
		if at := strings.IndexAny(line, " \t\u00a0"); at >= 0 {
			return []string{line[:at], line[at:]}
		}
	} else if records, _ := quoted(line, separator); len(records) == 1 {
		return records[0].Cells
	}
	return strings.Split(line, string(separator))
}
