package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

// The headers that are known without being named.
var (
	labelHeader = regexp.MustCompile(`(?i)^(labels?|class|category|sentiment|polarity|target)$`)
	textHeader  = regexp.MustCompile(`(?i)^(text|sentence|review|question|message|tweet|comment|content|document)$`)
)

const (
	// Where a label stands after a text, which may have separators and no quotes.
	lastColumn = 1 << 30
	// Columns that are looked into without being named.
	mostColumns = 100
)

// table is a file of texts under one separator.
type table struct {
	TextOptions
	separator  string
	head, body []textfile.Record // the records that may be headings, and the rest
}

// examples finds the separator under which a column holds labels, and reads the texts by it.
func (o TextOptions) examples(text string) ([]example, error) {
	for _, separator := range textfile.Separators() {
		records := textfile.Records(text, separator)
		headings := min(maxHeadings, len(records)/2)
		t := table{o, string(separator), records[:headings], records[headings:]}
		if !t.most(func(r textfile.Record) bool { return len(r.Cells) > 1 }) {
			continue
		}
		switch columns := t.labelColumns(); len(columns) {
		case 0:
		case 1:
			return t.read(columns[0])
		default:
			return nil, fmt.Errorf("several columns could hold the labels, such as %.20q and %.20q; choose with --label-column",
				cell(t.body[0], columns[0]), cell(t.body[0], columns[1]))
		}
	}
	which := "no column holds"
	if o.LabelColumn != "" {
		which = fmt.Sprintf("there is no column %q that holds", o.LabelColumn)
	}
	if o.Train != nil {
		return nil, fmt.Errorf("%s the labels of the training texts, such as %q", which, slices.Min(slices.Collect(maps.Keys(o.Train.byKey))))
	}
	return nil, errors.New(which + " labels: two or more, each beside several texts")
}

// most reports whether nine records in ten pass a test.
func (t table) most(test func(textfile.Record) bool) bool {
	failed := 0
	for _, r := range t.body {
		if !test(r) {
			failed++
		}
	}
	return len(t.body) > 0 && failed <= len(t.body)/10
}

func cell(r textfile.Record, column int) string {
	if column == lastColumn && len(r.Cells) > 1 {
		column = len(r.Cells) - 1
	}
	if column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// named returns the column that a user names, or else a usual header does, or -1. The width is
// that of the header, if one was found.
func (t table) named(name string, usual *regexp.Regexp) (column, width int) {
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		return n - 1, 0
	}
	for _, r := range t.head {
		column = slices.IndexFunc(r.Cells, func(cell string) bool {
			return name == "" && usual.MatchString(cell) || name != "" && fold(cell) == fold(name)
		})
		if column >= 0 && len(r.Cells) > 1 {
			return column, len(r.Cells)
		}
	}
	return -1, 0
}

// labelColumns returns the columns that could hold the labels.
func (t table) labelColumns() (columns []int) {
	switch column, width := t.named(t.LabelColumn, labelHeader); {
	case column > 0 && column == width-1:
		columns = []int{lastColumn}
	case column >= 0:
		columns = []int{column}
	case t.LabelColumn != "":
	case t.separator == " ":
		columns = []int{0}
	default:
		widths := make([]int, len(t.body))
		for i, r := range t.body {
			widths[i] = len(r.Cells)
		}
		slices.Sort(widths)
		for column := range min(widths[len(widths)/10]-1, mostColumns) {
			columns = append(columns, column)
		}
		columns = append(columns, lastColumn)
	}
	columns = slices.DeleteFunc(columns, func(column int) bool { return !t.most(t.hasLabel(column)) })
	if len(columns) == 2 && t.most(func(r textfile.Record) bool { return len(r.Cells) == 2 }) { // texts may repeat too
		return []int{slices.MinFunc(columns, func(a, b int) int { return cmp.Compare(len(t.count(a)), len(t.count(b))) })}
	}
	return columns
}

// count returns how often each label stands in a column.
func (t table) count(column int) map[string]int {
	counts := map[string]int{}
	for _, r := range slices.Concat(t.head, t.body) {
		if key := t.key(r, column); key != "" {
			counts[key]++
		}
	}
	return counts
}

// key is empty for a cell that cannot be a label.
func (t table) key(r textfile.Record, column int) string {
	const longest = 100 // bytes
	if label := cell(r, column); len(label) <= longest && (t.separator != " " || !strings.ContainsAny(label, ",;|")) {
		return labelKey(label)
	}
	return ""
}

// hasLabel returns a test for a label that training knows or, in training, one of several that repeat.
func (t table) hasLabel(column int) func(textfile.Record) bool {
	if t.Train != nil {
		return func(r textfile.Record) bool {
			_, ok := t.Train.byKey[t.key(r, column)]
			return ok
		}
	}
	counts := t.count(column)
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 1 })
	return func(r textfile.Record) bool { return len(counts) > 1 && counts[t.key(r, column)] > 0 }
}

func (t table) read(label int) (examples []example, err error) {
	textOf, err := t.textOf(label)
	if err != nil {
		return nil, err
	}
	hasLabel, belowHeader := t.hasLabel(label), false
	for i, r := range slices.Concat(t.head, t.body) {
		switch {
		case len(examples) == 0 && i < len(t.head) && !hasLabel(r) && !belowHeader:
			name := cell(r, label)
			belowHeader = len(r.Cells) > 1 && (labelHeader.MatchString(name) || name != "" && fold(name) == fold(t.LabelColumn))
			if len(r.Cells) > 1 && !belowHeader {
				t.Notice(fmt.Sprintf("line %d is taken for a heading", r.Line))
			}
		case t.key(r, label) == "" || len(r.Cells) == 1 && !hasLabel(r):
			return nil, fmt.Errorf("line %d: %.60q is not a label and a text", r.Line, strings.Join(r.Cells, t.separator))
		default:
			examples = append(examples, example{r.Line, cell(r, label), textOf(r)})
		}
	}
	return examples, nil
}

// textOf returns what takes a record's text: a named column, or else all but the label and those
// of numbers. Cells that a header has no name for are part of a text that was not quoted.
func (t table) textOf(label int) (func(textfile.Record) string, error) {
	text, width := t.named(t.TextColumn, textHeader)
	if t.TextColumn != "" && (text < 0 || text == label || !t.most(func(r textfile.Record) bool { return len(r.Cells) > text })) {
		return nil, fmt.Errorf("there is no column %q that holds texts", t.TextColumn)
	}
	numeric := make([]bool, min(len(t.body[0].Cells), mostColumns))
	for column := range numeric {
		numeric[column] = t.most(func(r textfile.Record) bool {
			_, ok := parseNumber(cell(r, column))
			return ok
		})
	}
	return func(r textfile.Record) string {
		var parts []string
		last := text
		if width > 0 {
			last += max(len(r.Cells)-width, 0)
		}
		for column, part := range r.Cells {
			isLabel := column == label || label == lastColumn && column == len(r.Cells)-1
			if !isLabel && part != "" && (text <= column && column <= last || text < 0 && (column >= len(numeric) || !numeric[column])) {
				parts = append(parts, part)
			}
		}
		return strings.Join(parts, t.separator+" ")
	}, nil
}
