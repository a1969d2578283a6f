package textfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The share of a column's cells that must have some quality for the column to have it.
const nearlyAll = 0.9

func (f Format) roleOf(header string) string {
	for role, pattern := range f.Roles {
		if pattern != nil && pattern.MatchString(header) {
			return role
		}
	}
	return ""
}

// assignRoles gives columns the roles that are chosen, and then the other roles by the header.
// A choice for a role that the format lacks is meant for another file.
func (t *Table) assignRoles(choices []string) error {
	t.roles = make([]string, t.Width)
	for _, choice := range choices {
		role, name, _ := strings.Cut(choice, "=")
		number, err := strconv.Atoi(name)
		if err != nil {
			number = 1 + slices.IndexFunc(t.Header.Cells, func(cell string) bool { return strings.EqualFold(name, Trim(cell)) })
		}
		_, has := t.Roles[role]
		switch exists := number >= 1 && number <= t.Width; {
		case !has, choice == wholeLines, t.vectors && (!exists || !t.canHold(role, number-1)):
		case !exists:
			return fmt.Errorf("there is no column %q to hold the %s", name, role)
		default:
			t.roles[number-1] = role
		}
	}
	chosen := slices.Clone(t.roles)
	for column := range t.Header.Width() {
		if role := t.roleOf(t.Header.Cell(column)); chosen[column] == "" && !slices.Contains(chosen, role) {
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
func (t *Table) Find(role string, fits func(column int) bool) []int {
	if columns := t.Named(role); columns != nil {
		return columns
	}
	return slices.DeleteFunc(t.Named(""), func(column int) bool { return column >= maxColumns || !fits(column) })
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

// Share returns the share of a column's cells that pass a test.
func (t *Table) Share(column int, test func(cell string) bool) float64 {
	passed := 0
	for _, r := range t.Rows {
		if test(r.Cell(column)) {
			passed++
		}
	}
	return float64(passed) / float64(max(len(t.Rows), 1))
}

// Variety returns the share of a column's cells that differ from all before them, in as many rows as show it.
func (t *Table) Variety(column int) float64 {
	rows, seen := t.Rows[:min(len(t.Rows), 20_000)], map[string]bool{}
	for _, r := range rows {
		seen[r.Cell(column)] = true
	}
	return float64(len(seen)) / float64(max(len(rows), 1))
}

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
