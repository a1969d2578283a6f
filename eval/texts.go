package eval

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/internal/textfile"
)

// Each class costs a regression, and a column with more values than this is seldom one of labels.
const maxClasses = 1000

// OpenTexts holds all its texts in memory.
const maxTextBytes = 1 << 29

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
	var examples []example
	size := 0
	err := o.stream(ctx, path, func(e example) error {
		if size += len(e.label) + len(e.text) + 2; size > maxTextBytes {
			return fmt.Errorf("the texts are past the limit of %d bytes", maxTextBytes)
		}
		examples = append(examples, e)
		return nil
	})
	if err != nil {
		return nil, err
	}
	t := &Texts{Name: path}
	if err := t.label(examples, o); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// EachText reads what [OpenTexts] does, but holds only some megabytes of it at a time. A label comes as
// its class was first spelled. The result maps those spellings to the names that [Texts] gives the classes.
func EachText(ctx context.Context, path string, o TextOptions, take func(label, text string) error) (map[string]string, error) {
	classes := classSpellings{}
	err := o.stream(ctx, path, func(e example) error { return take(classes.add(e.label), e.text) })
	return classes.names(), err
}

// ReadLabels reads a label a line, or a table with a column of labels. Texts is nil unless that has texts too.
func ReadLabels(ctx context.Context, path string, o TextOptions) (labels, texts []string, err error) {
	labels, err = textfile.Read(ctx, path, func(text string) ([]string, error) {
		text = spelling.AsUTF8(text)
		lines, _ := textfile.ParseList(text, nil, "word=line") // the text is not empty
		distinct := len(slices.Compact(slices.Sorted(slices.Values(lines))))
		labels, err := textfile.Parse(text, o.format(path), o.choices(), func(t *textfile.Table) (labels []string, err error) {
			if t.Separator == ' ' && 2*distinct <= len(lines)+1 {
				return nil, textfile.NoColumnError("the lines repeat, so they are labels with spaces")
			}
			read, err := o.rowReader(t, false, func(e example) error {
				labels, texts = append(labels, e.label), append(texts, e.text)
				return nil
			})
			if err == nil {
				err = t.Each(read)
			}
			return labels, err
		})
		if !textfile.IsNoTable(err) || distinct == len(lines) && len(lines) > maxClasses {
			return labels, err
		}
		if len(lines) > 0 && textFormat.Roles["label"].MatchString(lines[0]) && !slices.Contains(lines[1:], lines[0]) {
			lines = lines[1:]
		}
		return lines, nil
	})
	classes := classSpellings{}
	for i, label := range labels {
		labels[i] = classes.add(label)
	}
	names := classes.names()
	for i, label := range labels {
		labels[i] = names[label]
	}
	if !slices.ContainsFunc(texts, func(text string) bool { return text != "" }) {
		texts = nil
	}
	return labels, texts, err
}

// classSpellings has the first spelling of each class, by its key.
type classSpellings map[string]string

func (c classSpellings) add(label string) (first string) {
	key := labelKey(label)
	if _, known := c[key]; !known {
		c[key] = strings.Clone(className(label))
	}
	return c[key]
}

// names returns what to call each class. That is its spelling, unless the classes are just 0 and 1.
func (c classSpellings) names() map[string]string {
	if len(c) == 2 && c["0"] != "" && c["1"] != "" {
		return map[string]string{c["0"]: "negative", c["1"]: "positive"}
	}
	names := map[string]string{}
	for _, spelling := range c {
		names[spelling] = spelling
	}
	return names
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
	return spelling.Fold(className(label))
}

func (t *Texts) label(examples []example, o TextOptions) error {
	if o.Train != nil {
		t.Classes, t.byKey = o.Train.Classes, o.Train.byKey
	} else if err := t.findClasses(examples, o); err != nil {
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
		o.notice(t.Name, fmt.Sprintf("%d texts have a label that no training text has, and count as wrong; the first is %.40q on line %d",
			len(strangers), strangers[0].label, strangers[0].line))
	}
	return nil
}

func (t *Texts) findClasses(examples []example, o TextOptions) error {
	classes, lines := classSpellings{}, map[string][]int{}
	for _, e := range examples {
		class := classes.add(e.label)
		lines[class] = append(lines[class], e.line)
	}
	if len(classes) > maxClasses || len(classes) < 2 {
		return fmt.Errorf("the texts have %d labels, and must have from 2 to %d", len(classes), maxClasses)
	}
	t.byKey = map[string]int{}
	names := classes.names()
	for class, key := range slices.Sorted(maps.Keys(classes)) {
		t.byKey[key], t.Classes = class, append(t.Classes, names[classes[key]])
		if lines := lines[classes[key]]; len(lines) == 1 {
			o.notice(t.Name, fmt.Sprintf("only line %d has the label %.40q", lines[0], classes[key]))
		}
	}
	return nil
}
