package textfile

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// Lines that may stand above the data: a title, a note and a header.
	maxHeadings = 3
	// Later columns have a role only if it is named.
	maxColumns = 100
)

// Header matches the names in a pattern, in any letter case. A space stands for any gap, or none.
func Header(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(` + strings.ReplaceAll(pattern, " ", `[ _.-]?`) + `)$`)
}

// IDHeader names a column that numbers the rows.
var IDHeader = Header(`((row|token|word|pair|item) )?(id|index|idx)|row|n[or]\.?|#|unnamed: 0`)

// findHeader takes the last of the first lines that names roles, and drops it where joined files repeat it.
func (t *Table) findHeader(choices []string) {
	at := -1
	for i, r := range t.Rows[:min(maxHeadings+1, len(t.Rows))] {
		if at >= 0 && t.Rows[at].Width() >= t.Width && t.Separator != ' ' {
			break
		}
		if t.isHeader(r, choices) && (at < 0 || r.Text != t.Rows[at].Text) {
			at = i
		}
	}
	if at < 0 {
		return
	}
	t.Header, t.Headings = t.Rows[at], t.Rows[:at:at]
	t.Rows = slices.DeleteFunc(t.Rows[at+1:], func(r Row) bool { return r.Text == t.Header.Text })
	clear(t.numbers)
	if t.Numbers(0) && !slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Width() != t.Header.Width()+1 }) {
		t.Header.Cells = slices.Insert(t.Header.Cells, 0, "") // R gives its row numbers no header
	}
	t.Width = t.Header.Width()
}

// isHeader tells "word,count" from a row about the word "word".
func (t *Table) isHeader(r Row, choices []string) bool {
	if r.Width() < 2 || t.Separator == ' ' && r.Width() > t.Width {
		return false
	}
	names, recurring, overNumbers := 0, 0, false
	for column := range min(r.Width(), maxColumns) {
		cell := r.Cell(column)
		if t.RoleOf(cell) != "" || isText(cell) && slices.ContainsFunc(choices, func(c string) bool { return chooses(c, cell) }) {
			names++
		}
		overNumbers = overNumbers || isText(cell) && t.Numbers(column)
	}
	switch {
	case slices.ContainsFunc(r.Cells, IsNumber):
		return overNumbers && names > 2 // as where each judge's column has a number
	case overNumbers || names == 0:
		return names > 0
	}
	for column := range min(r.Width(), maxColumns) {
		if slices.ContainsFunc(t.Rows, func(other Row) bool { return other.Cell(column) == r.Cell(column) && other.Text != r.Text }) {
			recurring++
		}
	}
	return recurring < names && (names >= t.Names || t.Separator == '\t' && t.Free != "")
}

func chooses(choice, header string) bool {
	_, column, _ := strings.Cut(choice, "=")
	return strings.EqualFold(column, header)
}

// RoleOf returns the role that a header names, or "".
func (f Format) RoleOf(header string) string {
	for role, pattern := range f.Roles {
		if pattern.MatchString(header) {
			return role
		}
	}
	return ""
}

// Name gives columns the roles that are chosen, and then the other roles by the header.
// A choice for a role that the format lacks is meant for another file.
func (t *Table) Name(choices []string) error {
	t.roles = make([]string, t.Width)
	for _, choice := range choices {
		role, name, _ := strings.Cut(choice, "=")
		if t.Roles[role] == nil {
			continue
		}
		number, err := strconv.Atoi(name)
		if err != nil {
			number = 1 + slices.IndexFunc(t.Header.Cells, func(cell string) bool { return chooses(choice, Trim(cell)) })
		}
		if number < 1 || number > t.Width {
			return fmt.Errorf("there is no column %q to hold the %s", name, role)
		}
		t.roles[number-1] = role
	}
	chosen := slices.Clone(t.roles)
	for column := range t.Header.Width() {
		if role := t.RoleOf(t.Header.Cell(column)); chosen[column] == "" && !slices.Contains(chosen, role) {
			t.roles[column] = role
		}
	}
	return nil
}

// Named returns the columns that the header or a choice gives a role.
func (t *Table) Named(role string) (columns []int) {
	for column, other := range t.roles {
		if other == role {
			columns = append(columns, column)
		}
	}
	return columns
}

// Find returns the columns named for a role, or else those with no role that fit it.
func (t *Table) Find(role string, fits func(column int) bool) (columns []int) {
	columns = t.Named(role)
	if columns != nil {
		return columns
	}
	for column := range min(t.Width, maxColumns) {
		if t.roles[column] == "" && fits(column) {
			columns = append(columns, column)
		}
	}
	return columns
}

// One gives a role to the only column that could have it.
func (t *Table) One(role string, columns []int) (int, error) {
	switch len(columns) {
	case 0:
		return -1, t.noColumn()
	case 1:
		t.roles[columns[0]] = role
		return columns[0], nil
	}
	return -1, Ambiguous(t.Reading(role, columns[0]), t.Reading(role, columns[1]))
}

// Words returns the n columns that hold words. Others may hold categories, which vary far less.
func (t *Table) Words(columns []int, n int) ([]int, error) {
	if len(columns) < n {
		return nil, t.noColumn()
	}
	if len(columns) == n {
		return columns, nil
	}
	variety := map[int]float64{}
	for _, column := range columns {
		variety[column] = t.Variety(column)
	}
	varied := slices.SortedStableFunc(slices.Values(columns), func(a, b int) int { return cmp.Compare(variety[b], variety[a]) })
	if variety[varied[n-1]] < 2*variety[varied[n]] {
		return nil, Ambiguous(t.Reading("word", columns[:n]...), t.Reading("word", columns[len(columns)-n:]...))
	}
	return slices.Sorted(slices.Values(varied[:n])), nil
}

// Share returns the share of a column's cells that pass a test, leaving out any that may be headings.
func (t *Table) Share(column int, test func(cell string) bool) float64 {
	passed := 0
	for _, r := range t.body() {
		if test(r.Cell(column)) {
			passed++
		}
	}
	return float64(passed) / float64(max(len(t.body()), 1))
}

// Variety returns the share of a column's cells that differ from all before them, in as many rows as show it.
func (t *Table) Variety(column int) float64 {
	rows, seen := t.Rows[:min(len(t.Rows), 20_000)], map[string]bool{}
	for _, r := range rows {
		seen[r.Cell(column)] = true
	}
	return float64(len(seen)) / float64(max(len(rows), 1))
}

// Varies reports whether nearly all cells of a column differ, as words and ids do.
func (t *Table) Varies(column int) bool { return t.Variety(column) >= nearlyAll }

// Numbers reports whether a column has more numbers than other text. The rest are then faults, not words.
func (t *Table) Numbers(column int) bool {
	if _, known := t.numbers[column]; !known {
		numbers := t.Share(column, IsNumber)
		t.numbers[column] = numbers > 0.5 || numbers > 0 && numbers > t.Share(column, isText)
	}
	return t.numbers[column]
}

// Text reports whether a column is half filled or more, and not with numbers.
func (t *Table) Text(column int) bool {
	return !t.Numbers(column) && t.Share(column, func(cell string) bool { return cell != "" }) >= 0.5
}

// Counting reports whether the numbers of a column are those from 0 or from 1, each once and in any order.
func (t *Table) Counting(column int) bool {
	var ids []float64
	for _, r := range t.Rows {
		if id, ok := Number(r.Cell(column)); ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	for i, id := range ids {
		if id != ids[0]+float64(i) {
			return false
		}
	}
	return t.Numbers(column) && len(ids) > 0 && (ids[0] == 0 || ids[0] == 1)
}

// Number takes a decimal comma too. To it, nan and infinity are words.
func Number(cell string) (float64, bool) {
	if cell == "" || cell[0] > '9' { // spares most words the error that ParseFloat would allocate
		return 0, false
	}
	x, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return x, err == nil && math.Abs(x) <= math.MaxFloat64
}

var grouped = regexp.MustCompile(`^[1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})+$`)

// IsGrouped reports whether a cell is a whole number with marks between its thousands.
func IsGrouped(cell string) bool {
	return len(cell) > 4 && cell[0] <= '9' && !isDigits(cell) && grouped.MatchString(cell)
}

// IsNumber reports whether a cell is a Number, or is grouped.
func IsNumber(cell string) bool {
	if isDigits(cell) { // nearly all, and several times as fast
		return true
	}
	_, ok := Number(cell)
	return ok || IsGrouped(cell)
}

func isDigits(cell string) bool {
	return cell != "" && !strings.ContainsFunc(cell, func(r rune) bool { return r < '0' || r > '9' })
}

func isText(cell string) bool { return cell != "" && !IsNumber(cell) }
