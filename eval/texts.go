package eval

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

// Each class costs a regression, and a column with more values than this is seldom one of labels.
const maxClasses = 1000

// Texts is labelled texts, for training or testing a classifier.
type Texts struct {
	Name    string   // its path
	Classes []string // in order; 0 and 1 alone are called negative and positive

	texts   []string
	classes []int          // one a text; -1 is a class that training lacked
	byKey   map[string]int // the class of each label's key
}

// TextOptions adjust OpenTexts. The zero value finds the columns of training texts, silently.
type TextOptions struct {
	LabelColumn, TextColumn string   // a name in the header, or a number from 1
	Choices                 []string // the same, as in "label=2"
	Train                   *Texts   // for test texts: those whose classes they have
	Notice                  func(text string)
}

// OpenTexts reads a CSV or TSV file, or lines that each start with a label and a space.
func OpenTexts(ctx context.Context, path string, o TextOptions) (*Texts, error) {
	return textfile.Read(ctx, path, func(text string) (*Texts, error) {
		notice := o.Notice
		o.Notice = func(text string) {
			if notice != nil {
				notice(path + ": " + text)
			}
		}
		choices := slices.Clone(o.Choices)
		for role, column := range map[string]string{"label": o.LabelColumn, "text": o.TextColumn} {
			if column != "" {
				choices = append(choices, role+"="+column)
			}
		}
		format := textFormat
		format.Notice, format.Values = o.Notice, o.labels
		examples, err := textfile.Parse(asUTF8(text), format, choices, o.examples)
		if err != nil {
			return nil, err
		}
		t := &Texts{Name: path}
		return t, t.label(examples, o)
	})
}

type example struct {
	line        int
	label, text string
}

var trecLabel = regexp.MustCompile(`(?i)^(ABBR|DESC|ENTY|HUM|LOC|NUM):[a-z]+$`)

// className drops what fastText puts before a label, and TREC's fine class after one.
func className(label string) string {
	label = strings.TrimPrefix(label, "__label__")
	if strings.Contains(label, ":") {
		return trecLabel.ReplaceAllString(label, "$1")
	}
	return label
}

// labelKey is the same for every way to write a label, such as Spam and spam, or 1 and 1.0.
func labelKey(label string) string {
	if x, ok := textfile.Number(className(label)); ok {
		return fmt.Sprint(x)
	}
	return fold(className(label))
}

func (t *Texts) label(examples []example, o TextOptions) error {
	if o.Train != nil {
		t.Classes, t.byKey = o.Train.Classes, o.Train.byKey
	} else if err := t.findClasses(examples, o.Notice); err != nil {
		return err
	}
	var strangers []example
	for _, e := range examples {
		class, ok := t.byKey[labelKey(e.label)]
		if !ok {
			class, strangers = -1, append(strangers, e)
		}
		t.texts, t.classes = append(t.texts, e.text), append(t.classes, class)
	}
	if len(strangers) > 0 {
		o.Notice(fmt.Sprintf("%d texts have a label that no training text has, and count as wrong; the first is %.40q on line %d",
			len(strangers), strangers[0].label, strangers[0].line))
	}
	return nil
}

func (t *Texts) findClasses(examples []example, notice func(string)) error {
	first, counts := map[string]example{}, map[string]int{}
	for _, e := range examples {
		key := labelKey(e.label)
		counts[key]++
		if counts[key] == 1 {
			first[key] = e
		}
	}
	if len(first) > maxClasses {
		return fmt.Errorf("the texts have %d labels, and the limit is %d", len(first), maxClasses)
	}
	keys := slices.Sorted(maps.Keys(first))
	t.byKey = map[string]int{}
	for class, key := range keys {
		e := first[key]
		t.byKey[key], t.Classes = class, append(t.Classes, className(e.label))
		if counts[key] == 1 {
			notice(fmt.Sprintf("only line %d has the label %.40q", e.line, e.label))
		}
	}
	if slices.Equal(keys, []string{"0", "1"}) {
		t.Classes = []string{"negative", "positive"}
	}
	return nil
}
