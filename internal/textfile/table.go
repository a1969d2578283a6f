package textfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/observe"
)

// Format is a kind of list, set or table.
type Format struct {
	Row   string                    // what a row holds, for errors
	Roles map[string]*regexp.Regexp // the headers that name each role
	Names int                       // how many named roles make a line the header, whatever is below it
	// Values returns a test for the cells that only data has in a column. Nil means numbers.
	Values func(t *Table, column int) func(cell string) bool
	Prose  bool           // between spaces, a line is only its first word and the rest
	Aside  *regexp.Regexp // the lines that are no part of the table; may be nil
	Notice func(string)   // told of each of the Headings; may be nil

	vectors bool // only the first rows are split, and a header may be numbers
}

// Row is a line of a table, or several if a cell in quotes spans them.
type Row struct {
	Line  int // counted from 1
	Text  string
	Cells []string // untrimmed
}

// Cell returns "" for a column that the row lacks.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return Trim(r.Cells[column])
}

// Width counts the cells up to the last that is not blank.
func (r Row) Width() int { return Filled(r.Cells) }

// Table is a text under one separator. Its columns count from 0.
type Table struct {
	Format
	Separator rune
	Width     int
	Partial   bool  // more rows follow those that it holds
	Ragged    bool  // Each allows more cells than Width
	Header    Row   // has no cells if there is none
	Rows      []Row // below the header
	Headings  []Row // the title, and a header that could be a damaged row
	Asides    []Row

	roles   []string     // by column, as far as they are known
	numbers map[int]bool // what Numbers has found
}

// Parse gives read the table under each separator in turn, until it finds its columns in one.
// A choice, such as "score=3" or "word=lemma", gives a column its role whatever the header says.
func Parse[T any](text string, f Format, choices []string, read func(*Table) (T, error)) (result T, err error) {
	text = withLineFeeds(text)
	var fault, noColumn error
	for _, separator := range "\t;,| " {
		t := f.split(text, separator)
		if t == nil {
			continue
		}
		t.findHeader(choices)
		if err := t.assignRoles(choices); err != nil {
			fault = cmp.Or(fault, err)
			continue
		}
		result, err = read(t)
		_, ambiguous := errors.AsType[*AmbiguousError](err)
		switch {
		case err == nil:
			for _, r := range t.Headings {
				f.notice("line %d is taken for a heading: %.60q", r.Line, r.Text)
			}
			return result, nil
		case separator == '\t' && (f.Prose || f.vectors && !IsNoTable(err)):
			return result, err
		case IsNoTable(err):
			noColumn = cmp.Or(noColumn, err)
		case separator == '\t' && !ambiguous: // typed files mix tabs and spaces
			fault = err
		default:
			return result, cmp.Or(fault, err)
		}
	}
	return result, cmp.Or(fault, noColumn, f.noColumn())
}

func (f Format) notice(format string, args ...any) {
	observe.Optional(f.Notice)(fmt.Sprintf(format, args...))
}

// In "the 12,000" and "0,5 the", the comma is part of a number.
var commaInNumber = regexp.MustCompile(`^([^,]*[ \t]-?\d+,\d|-?\d+(,\d+)+[ \t]+\D)`)

// split returns nil unless the separator parts half of the rows.
func (f Format) split(text string, separator rune) *Table {
	const manyLines = 10_000 // to split a long list of single words at its few commas would be slow
	marks := strings.Count(text, string(separator))
	if separator == ' ' {
		marks += strings.Count(text, "\t")
	}
	if marks == 0 || !f.Prose && !f.vectors && marks < strings.Count(text, "\n")/10-manyLines {
		return nil
	}
	t := &Table{Format: f, Separator: separator, Ragged: separator == '\t', numbers: map[int]bool{}}
	t.addRows(text, 1)
	widths, parted, body := make([]int, 0, len(t.Rows)), 0, t.body()
	for _, r := range t.Rows {
		if len(r.Cells) < 2 || separator == ',' && strings.ContainsAny(r.Text, " \t") && commaInNumber.MatchString(r.Text) {
			continue
		}
		if r.Line >= body[0].Line {
			parted++
		}
		if r.Width() > 1 {
			widths = append(widths, r.Width())
		}
	}
	if parted == 0 || 2*parted < len(body) {
		return nil
	}
	t.Width = max(Commonest(widths), 1)
	return t
}

// addRows leaves out the records that are blank.
func (t *Table) addRows(text string, line int) {
	splitter := NewSplitter(t.Separator)
	if !t.vectors {
		t.Rows = make([]Row, 0, strings.Count(text, "\n")+1)
	}
	var room []string // for the cells of many rows, which spares an allocation for each
	for ; text != "" && (!t.vectors || len(t.Rows) < sampledRows); line++ {
		record, _ := splitter.Record(text)
		r := Row{Line: line, Text: Trim(record)}
		if room == nil || len(room) > 1000 {
			room = make([]string, 0, 1024)
		}
		first := len(room)
		if t.Prose && t.Separator == ' ' && strings.ContainsAny(r.Text, " \t") {
			gap := strings.IndexAny(r.Text, " \t")
			room = append(room, r.Text[:gap], r.Text[gap:])
		} else {
			room = append(room, splitter.Split(record)...)
		}
		r.Cells = slices.Clip(room[first:])
		if t.Aside != nil && t.Aside.MatchString(r.Text) {
			t.Asides = append(t.Asides, r)
		} else if r.Width() > 0 {
			t.Rows = append(t.Rows, r)
		}
		line += strings.Count(record, "\n")
		text = text[min(len(record)+1, len(text)):]
	}
}

// body returns the rows less those that may be a title or a header.
func (t *Table) body() []Row { return t.Rows[min(maxHeadings, len(t.Rows)/2):] }

// Commonest returns the value that occurs most often, the later of two, or 0 if there is none.
func Commonest(values []int) (best int) {
	votes := map[int]int{}
	for _, value := range values {
		votes[value]++
		if votes[value] >= votes[best] {
			best = value
		}
	}
	return best
}

// Each gives take the rows, and stops at its first error. A row may fail with [ErrRow] only if it
// has nothing but its number.
func (t *Table) Each(take func(Row) error) error {
	if len(t.Rows) == 0 {
		return t.noColumn()
	}
	for i, r := range t.Rows {
		err := CheckWidth(r.Cells, t.Width)
		if err == nil || t.Ragged {
			err = take(r)
		}
		switch {
		case err == nil, errors.Is(err, ErrRow) && len(r.Cells) > 1 && r.Width() == 1 && IsNumber(r.Cell(0)):
			continue
		case errors.Is(err, ErrRow):
			err = fmt.Errorf("%.60q is not %s", r.Text, t.Row)
		}
		if i == 0 && t.Header.Cells == nil && !slices.ContainsFunc(r.Cells, IsNumber) {
			err = fmt.Errorf("%w; if the line is a title, remove it", err)
		}
		return fmt.Errorf("line %d: %w", r.Line, err)
	}
	return nil
}

// CheckWidth refuses a row with more cells than its table has columns.
func CheckWidth(cells []string, width int) error {
	if found := Filled(cells); found > width {
		return fmt.Errorf("found %d columns, expected %d; a cell that holds the separator needs double quotes around it", found, width)
	}
	return nil
}
