package textfile

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
)

// Row is a line of a table, or several if a cell in quotes spans them.
type Row struct {
	Line  int // counted from 1
	Text  string
	cells []string // untrimmed, with no empty one at the end
	split bool     // the separator is in it
}

// Cell returns "" for a column that the row lacks.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return trim(r.cells[column])
}

// Width counts the cells, up to the last that is not empty.
func (r Row) Width() int { return len(r.cells) }

func (r Row) quoted() string { return fmt.Sprintf("%.60q", r.Text) }

func trim(text string) string {
	if text == "" || text[0] > ' ' && text[len(text)-1] > ' ' { // most cells, and several times as fast
		return text
	}
	return strings.Trim(text, " \t\r")
}

// split returns the rows that are not blank. Where a space separates, so does a tab or a run of either.
// Quotes that are not those of CSV belong to the text, and then no cell spans lines.
func split(text string, separator rune, prose bool) []Row {
	rows := make([]Row, 0, strings.Count(text, "\n")+1)
	buffer := bufio.NewReader(nil) // for every csv.Reader, which would else make its own
	for rest, number := text, 1; rest != ""; number++ {
		row := Row{Line: number}
		row.Text, _, _ = strings.Cut(rest, "\n")
		line := row.Text
		if separator == ' ' {
			line = strings.ReplaceAll(trim(line), "\t", " ")
		}
		row.cells = strings.Split(line, string(separator))
		if strings.Contains(line, `"`) && (!prose || separator != ' ') {
			if prose {
				line = rest
			}
			buffer.Reset(strings.NewReader(line))
			reader := csv.NewReader(buffer)
			reader.Comma, reader.TrimLeadingSpace = separator, separator != '\t'
			cells, err := reader.Read()
			switch {
			case err != nil && prose:
				return split(text, separator, false)
			case prose:
				row.cells, row.Text = cells, strings.TrimSuffix(rest[:reader.InputOffset()], "\n")
				number += strings.Count(row.Text, "\n")
			case err == nil:
				row.cells = cells
			}
		}
		rest = rest[min(len(row.Text)+1, len(rest)):]
		if separator == ' ' {
			row.cells = slices.DeleteFunc(row.cells, func(cell string) bool { return cell == "" })
		}
		row.split = row.Width() > 1
		for row.Width() > 0 && row.Cell(row.Width()-1) == "" {
			row.cells = row.cells[:row.Width()-1]
		}
		if row.Text = trim(row.Text); row.Width() > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}
