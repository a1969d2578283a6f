package eval

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/textfile"
)

var textFormat = textfile.Format{
	Row: "a label and a text",
	Roles: map[string]*regexp.Regexp{
		"id":    textfile.IDHeader,
		"label": textfile.Header(`labels?|class|category|sentiment|polarity|target`),
		"text":  textfile.Header(`text|sentence|review|question|message|tweet|comment|content|document`),
	},
	Names: 2, Prose: true,
}

// stream gives take each text of a file. Its notices name the file.
func (o TextOptions) stream(ctx context.Context, path string, take func(example) error) error {
	return textfile.Stream(ctx, path, o.format(path), o.choices(), func(t *textfile.Table) (func(textfile.Row) error, error) {
		return o.rowReader(t, true, take)
	})
}

func (o TextOptions) format(path string) textfile.Format {
	format := textFormat
	format.Values, format.Notice = o.labels, func(text string) { o.notice(path, text) }
	return format
}

func (o TextOptions) notice(path, text string) { observe.Optional(o.Notice)(path + ": " + text) }

func (o TextOptions) choices() []string {
	choices := slices.Clone(o.Choices)
	for role, column := range map[string]string{"label": o.LabelColumn, "text": o.TextColumn} {
		if column != "" {
			choices = append(choices, role+"="+column)
		}
	}
	return choices
}

// rowReader takes a text from the column of that name, or else from all with no role and no numbers.
func (o TextOptions) rowReader(t *textfile.Table, needsText bool, take func(example) error) (func(textfile.Row) error, error) {
	label, err := o.labelColumn(t)
	if err != nil {
		return nil, err
	}
	texts := t.Find("text", func(column int) bool { return !t.Numbers(column) })
	if t.Named("text") != nil || len(texts) == 0 && needsText {
		if _, err := t.One("text", texts); err != nil {
			return nil, err
		}
	}
	// A text at the end of a line needs no quotes.
	t.Ragged = slices.Contains(texts, t.Width-1)
	isLabel := o.labels(t, label)
	return func(r textfile.Row) error {
		if !canBeLabel(t, r.Cell(label)) || len(r.Cells) == 1 && !isLabel(r.Cell(label)) {
			return textfile.ErrRow
		}
		var parts []string
		for column := range r.Width() {
			if column >= t.Width || slices.Contains(texts, column) {
				parts = append(parts, r.Cell(column))
			}
		}
		return take(example{r.Line, r.Cell(label), strings.Join(parts, string(t.Separator)+" ")})
	}, nil
}

func (o TextOptions) labelColumn(t *textfile.Table) (int, error) {
	const nearlyAll = 0.9
	columns := slices.DeleteFunc(t.Find("label", func(int) bool { return true }), func(column int) bool {
		return t.Share(column, o.labels(t, column)) < nearlyAll
	})
	if len(columns) == 0 && t.Named("label") != nil { // a text with no quotes may have moved the labels
		if err := t.Each(func(textfile.Row) error { return nil }); err != nil {
			return -1, err
		}
	}
	switch {
	case len(columns) == 0 && o.Train != nil:
		return -1, textfile.NoColumnError(fmt.Sprintf("no column holds the labels of the training texts, such as %q", slices.Min(o.Train.Classes)))
	case len(columns) == 0:
		column := append(t.Named("label"), 0)[0]
		if len(t.Rows) > 1 && t.Share(column, func(cell string) bool { return labelKey(cell) == labelKey(t.Rows[0].Cell(column)) }) == 1 {
			return -1, textfile.NoColumnError(fmt.Sprintf("every label is %.40q, and there must be two or more groups", t.Rows[0].Cell(column)))
		}
		return -1, textfile.NoColumnError("no column holds labels: two or more, each beside several texts")
	case len(columns) == 2 && t.Width == 2 && t.Variety(0) != t.Variety(1): // texts may repeat too
		columns = []int{slices.MinFunc(columns, func(a, b int) int { return cmp.Compare(t.Variety(a), t.Variety(b)) })}
	}
	return t.One("label", columns)
}

// labels returns a test for a label that training knows or, in training, one of several that repeat in a column.
func (o TextOptions) labels(t *textfile.Table, column int) func(cell string) bool {
	var known map[string]int
	if o.Train != nil {
		known = o.Train.byKey
	} else {
		known = map[string]int{}
		for _, r := range t.Rows {
			if canBeLabel(t, r.Cell(column)) {
				known[labelKey(r.Cell(column))]++
			}
		}
		maps.DeleteFunc(known, func(_ string, count int) bool { return count == 1 })
	}
	return func(cell string) bool {
		if len(known) < 2 && !t.Partial || !canBeLabel(t, cell) { // a long file may be sorted by label
			return false
		}
		_, ok := known[labelKey(cell)]
		return ok
	}
}

func canBeLabel(t *textfile.Table, cell string) bool {
	const longest = 100 // bytes
	return cell != "" && len(cell) <= longest && (t.Separator != ' ' || !strings.ContainsAny(cell, ",;|"))
}
