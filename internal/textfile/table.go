package textfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Format is a kind of list or set.
type Format struct {
	Row   string                    // what a row holds, for errors
	Roles map[string]*regexp.Regexp // the headers that name each role
	Names int                       // how many of them make a header, where no column of numbers sets it apart
	Free  string                    // the role, if any, whose cells may hold the separator without quotes
	Prose bool                      // quotes may span lines, but between spaces they are part of the text
	Aside *regexp.Regexp            // the lines that are no part of the table; may be nil

	Notice func(string) // told of each line that is passed over as a heading; may be nil
}

// Table is a text under one separator. Its columns count from 0.
type Table struct {
	Format
	Separator rune
	Width     int
	Joined    int   // the column that took the surplus cells of long rows, or -1
	Header    Row   // empty unless a line names roles
	Rows      []Row // below the header
	Headings  []Row // the other lines above the data
	Asides    []Row

	roles   []string     // by column, as far as they are known
	numbers map[int]bool // what Numbers has found
}

// NewTable returns a table of rows that the caller has split. The header may be nil.
func (f Format) NewTable(header []string, rows []Row, width int) *Table {
	return &Table{Format: f, Width: width, Joined: -1, Header: Row{Cells: header}, Rows: rows, numbers: map[int]bool{}}
}

// Parse gives read the tables that a text could be, until it finds its columns in one.
// A choice, such as "score=3" or "word=lemma", gives a column its role whatever the header says.
func Parse[T any](text string, f Format, choices []string, read func(*Table) (T, error)) (result T, err error) {
	text = withLineFeeds(text)
	var badLine, badChoice, noColumn error
	for _, separator := range "\t;,| " {
		// A bad line is not read in another way, except that typed files mix tabs and spaces.
		if badLine != nil && (separator != ' ' || !strings.Contains(text, "\t")) {
			continue
		}
		for _, t := range f.tables(text, separator, choices) {
			err = t.Name(choices)
			if err != nil {
				badChoice = cmp.Or(badChoice, err)
				continue
			}
			result, err = read(t)
			_, isBadLine := errors.AsType[*lineError](err)
			switch {
			case err == nil:
				t.noteHeadings()
				return result, nil
			case isBadLine:
				badLine = cmp.Or(badLine, err)
			case IsNoTable(err):
				noColumn = cmp.Or(noColumn, err)
			default:
				return result, err
			}
		}
	}
	return result, cmp.Or(badLine, badChoice, noColumn, f.noColumn())
}

// noteHeadings names what may be a damaged row, which no line above a header is.
func (t *Table) noteHeadings() {
	if t.Notice == nil || t.Header.Width() > 0 {
		return
	}
	for _, r := range t.Headings {
		t.Notice(fmt.Sprintf("line %d is taken for a heading: %.60q", r.Line, r.Text))
	}
}

// In "the 12,000" and "0,5 the", the comma is part of a number.
var commaInNumber = regexp.MustCompile(`^([^,]*[ \t]-?\d+,\d|-?\d+(,\d+)+[ \t]+\D)`)

// table returns nil unless the separator parts half of the rows.
func (f Format) table(text string, separator rune) *Table {
	marks := strings.Count(text, string(separator))
	if separator == ' ' {
		marks += strings.Count(text, "\t")
	}
	const manyLines = 10_000 // to split a long list of single words at its few commas would be slow
	if marks == 0 || !f.Prose && marks < strings.Count(text, "\n")/10-manyLines {
		return nil
	}
	t := f.NewTable(nil, nil, 2)
	t.Separator = separator
	t.Rows = slices.DeleteFunc(splitRows(text, separator, f.Prose), func(r Row) bool {
		aside := f.Aside != nil && f.Aside.MatchString(r.Text)
		if aside {
			t.Asides = append(t.Asides, r)
		}
		return aside
	})
	widths := make([]int, 0, len(t.Rows))
	for _, r := range t.body() {
		if r.split && (separator != ',' || !strings.ContainsAny(r.Text, " \t") || !commaInNumber.MatchString(r.Text)) {
			widths = append(widths, r.Width())
		}
	}
	if len(widths) == 0 || 2*len(widths) < len(t.body()) {
		return nil
	}
	widths = slices.DeleteFunc(widths, func(width int) bool { return width == 1 })
	slices.Sort(widths)
	if len(widths) > 0 && f.Free == "" {
		t.Width = widths[(len(widths)-1)/2]
	} else if len(widths) > 0 {
		t.Width = widths[len(widths)/10] // most free cells may hold a separator
	}
	return t
}

// tables returns a table for each column that the surplus cells of long rows could belong to.
func (f Format) tables(text string, separator rune, choices []string) (tables []*Table) {
	t := f.table(text, separator)
	if t == nil {
		return nil
	}
	t.findHeader(choices)
	join := func(width, column int) {
		if f.Free != "" && slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Width() > width }) {
			tables = append(tables, t.joined(width, column)...)
		}
	}
	if t.Name(choices) == nil && len(t.Named(f.Free)) == 1 {
		join(t.Width, t.Named(f.Free)[0])
	} else {
		join(t.Width, t.Width-1)
		join(t.Width, t.Width-2)
	}
	tables = append(tables, t)
	if separator == ' ' && t.Width > 2 && t.Header.Width() == 0 { // every free cell may have spaces
		join(2, 1)
		join(2, 0)
	}
	return tables
}

// joined returns a copy in which the cells past a width are part of one column, unless that spoils its numbers.
func (t Table) joined(width, column int) []*Table {
	numbers := width == t.Width && t.Numbers(column)
	t.Width, t.Joined = width, column
	t.Rows = slices.Clone(t.Rows)
	t.numbers = map[int]bool{}
	for i, r := range t.Rows {
		if end := column + 1 + r.Width() - width; r.Width() > width {
			whole := strings.Join(r.Cells[column:end], string(t.Separator))
			if numbers && !IsNumber(Trim(whole)) {
				return nil
			}
			t.Rows[i].Cells = slices.Concat(r.Cells[:column], []string{whole}, r.Cells[end:])
		}
	}
	return []*Table{&t}
}

// body returns the rows that show what the columns hold.
func (t *Table) body() []Row {
	if t.Header.Width() > 0 {
		return t.Rows
	}
	top := t.Rows[:min(maxHeadings, len(t.Rows)/2)]
	for i, r := range top {
		if r.Width() > 1 && r.Cell(0) != "" && slices.ContainsFunc(r.Cells, IsNumber) {
			return t.Rows[i:]
		}
	}
	return t.Rows[len(top):]
}

// Each gives take the rows, and stops at its first error. A row for which that is ErrRow is passed
// over if it is a heading, or has nothing but its number. Spaces leave no room for surplus cells.
func (t *Table) Each(take func(Row) error) error {
	taken, belowHeader := 0, t.Header.Width() > 0
	for _, r := range t.Rows {
		err := ErrRow
		if t.Separator != ' ' || r.Width() <= t.Width || t.Free != "" && t.Header.Width() > 0 {
			err = take(r)
		}
		switch {
		case err == nil:
			taken++
		case !errors.Is(err, ErrRow):
			return &lineError{r.Line, err.Error()}
		case r.split && r.Width() == 1 && IsNumber(r.Cell(0)):
		case taken == 0 && !belowHeader && len(t.Headings) < maxHeadings:
			t.Headings = append(t.Headings, r)
			belowHeader = t.Separator != ' ' && r.Width() >= t.Width
		default:
			return &lineError{r.Line, fmt.Sprintf("%.60q is not %s", r.Text, t.Row)}
		}
	}
	if taken == 0 {
		return t.noColumn()
	}
	return nil
}
