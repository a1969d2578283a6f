// Package contrast finds the dimensions that set groups of texts apart, and tests them against chance.
//
// A text is the mean of its words' features. A dimension is a finding of a group if the group's mean
// on it is higher than shuffled labels would make it. If labels have nothing to do with the texts, at
// most one run in twenty has any finding, over all groups and dimensions together.
package contrast

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

const (
	// Level is the largest P of a finding.
	Level = 0.05
	// MaxGroups is the most groups. Labels with more values are seldom labels.
	MaxGroups = 1000

	mostExamples, mostWords = 3, 5 // of a finding
	candidates              = 8    // rows from which its examples are chosen
)

// Group is the texts or rows with one label.
type Group struct {
	Name       model.Text `json:"group"`
	Rows       int        `json:"rows"`
	Covered    int        `json:"covered"`               // the rows that were compared: a text needs a known word
	KnownWords float64    `json:"known_words,omitempty"` // the share of the texts' words that the model has
	Findings   []Finding  `json:"findings"`              // the highest score first
}

// Summary gives, for example, "negative: 250 texts, the strongest 10 of 14 findings", if at most 10 are shown.
func (g Group) Summary(noun string, most int) string {
	if g.Rows == 1 {
		noun = strings.TrimSuffix(noun, "s")
	}
	found := fmt.Sprintf("%d findings", len(g.Findings))
	switch n := len(g.Findings); {
	case n == 0:
		found = "nothing beats chance"
	case n == 1:
		found = "1 finding"
	case n > most:
		found = fmt.Sprintf("the strongest %d of %s", most, found)
	}
	return fmt.Sprintf("%s: %d %s, %s", g.Name, g.Rows, noun, found)
}

// Finding is a dimension on which a group is higher than the others.
type Finding struct {
	Label model.Text `json:"label"`
	// Score is the group's mean less that of all rows, in standard deviations of what shuffled labels give.
	Score float64 `json:"score"`
	// P is the chance, or a bound on it, that shuffled labels give so strong a finding anywhere.
	P        float64      `json:"p"`
	Mean     float64      `json:"mean"`     // of the group's rows
	Others   float64      `json:"others"`   // the mean of all other rows
	Words    []model.Text `json:"words"`    // those that add most to the difference; a model's rows have none
	Examples []model.Text `json:"examples"` // the group's texts, or names of rows, that show it best
}

// WordList joins the words with commas.
func (f Finding) WordList() string { return spelling.Join(f.Words, len(f.Words), "%s", ", ") }

// Rows compares the rows of a model, such as explained sentences, by their stored codes. There is a label for each row.
func Rows(ctx context.Context, m *model.Model, labels []string) ([]Group, error) {
	if len(labels) != len(m.Words) {
		return nil, fmt.Errorf("there are %d labels, and the model has %d rows: each row needs one, in the same order", len(labels), len(m.Words))
	}
	t := newTally(m.Labels, largest(m.Codes.Data))
	for row, label := range labels {
		g, err := t.count(label)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		columns, values := m.Codes.Row(row)
		t.add(g, columns, values, 1, &m.Words[row])
	}
	return t.compare(ctx, nil)
}

// NamedRows is [Rows] for labels that each come with a name, such as their text. If the names are the rows' own in
// any order, whatever their spaces, each row takes the label of its name. Otherwise labels go by place, and
// rows that have only numbers take the names, to show as examples.
func NamedRows(ctx context.Context, m *model.Model, names, labels []string) ([]Group, error) {
	if len(names) != len(m.Words) || len(names) != len(labels) {
		return Rows(ctx, m, labels)
	}
	if named := *m; spelling.AreRowNumbers(m.Words) {
		named.Words = names
		return Rows(ctx, &named, labels)
	}
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	left, matched := map[string][]string{}, make([]string, len(labels))
	for i, name := range names {
		left[oneLine(name)] = append(left[oneLine(name)], labels[i])
	}
	for row, name := range m.Words {
		if name = oneLine(name); len(left[name]) == 0 {
			return Rows(ctx, m, labels)
		}
		matched[row], left[name] = left[name][0], left[name][1:]
	}
	return Rows(ctx, m, matched)
}

// compare returns the groups by name. words is nil unless the rows are texts.
func (t *tally) compare(ctx context.Context, words *wordTally) ([]Group, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	slices.SortFunc(t.groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(number(a.name), number(b.name)), cmp.Compare(a.name, b.name))
	})
	chance, cells := t.chooseTest(ctx)
	groups := make([]Group, len(t.groups))
	for i, g := range t.groups {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		groups[i] = Group{model.Text(g.name), g.rows, g.covered, g.words.known / max(g.words.known+g.words.unknown, 1), t.findings(g, chance, cells, words)}
	}
	return groups, nil
}

// number puts 2 before 10. It is 0 for a name that is no number.
func number(name string) float64 {
	x, _ := strconv.ParseFloat(name, 64)
	return x
}

func (t *tally) findings(g *group, chance test, cells int, words *wordTally) []Finding {
	findings, found := []Finding{}, []cell{}
	for _, c := range g.allCells(t.columns) {
		f := Finding{
			Label:  model.Text(t.labels[c.column]),
			Score:  t.null(c.column, g.covered).score(c.sum),
			Mean:   c.sum / float64(g.covered),
			Others: (t.columns[c.column].sum - c.sum) / float64(t.rows-g.covered),
			Words:  []model.Text{},
		}
		if !(f.Score > 0) {
			continue
		}
		if f.P = chance(g, c); f.P <= Level && words != nil {
			f.P = max(f.P, float64(cells)*words.chance(g, c.column, f.Mean-f.Others))
			f.Words = words.behind(g, c.column)
		}
		if f.P <= Level {
			findings, found = append(findings, f), append(found, c)
		}
	}
	addExamples(findings, found)
	slices.SortFunc(findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Label, b.Label)) })
	return findings
}

func (t *tally) check() error {
	covered := slices.DeleteFunc(slices.Clone(t.groups), func(g *group) bool { return g.covered == 0 })
	switch {
	case len(t.groups) == 0:
		return errors.New("there is nothing to compare")
	case len(t.groups) == 1:
		return fmt.Errorf("every label is %.40q, and a contrast needs two or more groups", t.groups[0].name)
	case len(covered) == 0:
		return errors.New("the model knows none of the words of the texts")
	case len(covered) == 1:
		return fmt.Errorf("the model knows words only in the texts labelled %.40q, and a contrast needs two or more groups", covered[0].name)
	case !slices.ContainsFunc(t.groups, func(g *group) bool { return g.rows > 1 }):
		return errors.New("no two labels are the same, so there are no groups to compare")
	}
	return nil
}
