// Package sheet writes CSV files that a spreadsheet opens without running any cell as a formula.
package sheet

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
)

var number = regexp.MustCompile(`^-[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$`)

// Cell puts an apostrophe before text that a spreadsheet would take for a formula.
// A negative number stays a number.
func Cell(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 && !number.MatchString(text) {
		return "'" + text
	}
	return text
}

// Text undoes Cell.
func Text(cell string) string {
	if text := strings.TrimPrefix(cell, "'"); Cell(text) == cell {
		return text
	}
	return cell
}

// Write writes rows as CSV, with each cell passed through Cell.
func Write(w io.Writer, rows [][]string) error {
	safe := make([][]string, len(rows))
	for i, row := range rows {
		for _, text := range row {
			safe[i] = append(safe[i], Cell(text))
		}
	}
	return csv.NewWriter(w).WriteAll(safe)
}
