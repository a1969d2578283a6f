package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/contrast"
	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

var contrastCommand = command{
	usage:   "contrast MODEL.npz {TEXTS | --labels FILE}",
	summary: "find the dimensions that set groups of texts apart",
	about: `TEXTS is CSV or TSV, or has a label, a space and a text on each line. A model from
encode --method topics finds the most. With --labels the model's own rows are compared, such as
explained sentences. Labels that have nothing to do with the texts give a finding in at most 5% of runs.`,
	examples: `
wordeq contrast topics.npz reviews.csv --plot findings.svg
wordeq contrast topics.npz reviews.csv --label-column stars --with en.npz
wordeq contrast sentences.npz --labels reviews.csv`,
	request: &contrastRequest{Count: defaultCount},
}

type contrastRequest struct {
	Model  modelFile       `use:"operand"`
	Texts  input           `use:"optional operand"`
	Labels file[labelList] `help:"compare the model's rows, by a label a line in FILE, or by its column of labels"`
	withOption
	textOptions
	Count int    `short:"n" python:"n" help:"print and draw the N strongest findings of each group; JSON has them all"`
	Plot  output `help:"draw the findings in FILE, a .svg or .png"`
	columnOption
	threadsOption
}

// labelList is no wordList, which would be read as one.
type labelList []string

func (r *contrastRequest) run(s *session) (err error) {
	var groups []contrast.Group
	noun := "texts"
	switch {
	case s.given("texts") == s.given("labels") && r.Texts.content == nil: // Python's own texts come with labels
		return usagef("contrast takes a model and either labelled texts or %s, for the model's own rows", s.flag("labels"))
	case s.given("texts"):
		groups, err = r.ofTexts(s)
	default:
		noun = "rows"
		groups, err = r.ofRows(s)
	}
	if err != nil {
		return err
	}
	noteCoverage(s, groups)
	if r.Plot.path != "" {
		if err := plots.Contrast(s.ctx, r.Plot.path, groups, r.Count, noun); err != nil {
			return err
		}
	}
	return s.result(groups, contrastLines(groups, r.Count, noun)...)
}

func (r *contrastRequest) ofTexts(s *session) ([]contrast.Group, error) {
	sentences := 0
	for _, name := range r.Model.Words {
		sentences += min(strings.Count(strings.TrimSpace(name), " "), 1)
	}
	if r.Model.Kind() == model.Explained && 2*sentences > len(r.Model.Words) || spelling.AreRowNumbers(r.Model.Words) {
		return nil, usagef("the rows of %s are not words; to compare the rows themselves, give their labels with %s", nameOf(r.Model.input), s.flag("labels"))
	}
	table, err := r.tableOf(s, r.Model.Model)
	if err != nil {
		return nil, err
	}
	if r.Texts.content != nil {
		return contrast.Stream(s.ctx, table, func(add func(label, text string) error) error {
			return s.eachText(r.Texts, func(i int, text string) error { return add(r.Labels.content[i], text) })
		})
	}
	var names map[string]string
	groups, err := contrast.Stream(s.ctx, table, func(add func(label, text string) error) (err error) {
		names, err = eval.EachText(s.ctx, r.Texts.path, r.textReading(s, r.Column), add)
		return err
	})
	for i, g := range groups {
		groups[i].Name = model.Text(names[string(g.Name)])
	}
	return groups, err
}

func (r *contrastRequest) ofRows(s *session) (_ []contrast.Group, err error) {
	if err := s.refuse("is for texts, not for "+s.flag("labels"), "with"); err != nil {
		return nil, err
	}
	labels, names := []string(r.Labels.content), []string(nil)
	if r.Labels.path != "" {
		if labels, names, err = eval.ReadLabels(s.ctx, r.Labels.path, r.textReading(s, r.Column)); err != nil {
			return nil, err
		}
	}
	return contrast.NamedRows(s.ctx, r.Model.Model, names, labels)
}

func noteCoverage(s *session, groups []contrast.Group) {
	const fewKnown = 0.6 // text in the model's language has nine tenths
	var rows, covered int
	var known float64
	for _, g := range groups {
		rows, covered, known = rows+g.Rows, covered+g.Covered, known+float64(g.Rows)*g.KnownWords
	}
	if covered < rows {
		s.notice(fmt.Sprintf("%d of the %d texts have no word that the model knows, and are left out", rows-covered, rows))
	}
	if share := known / float64(rows); s.given("texts") && share < fewKnown {
		s.notice(fmt.Sprintf("the model knows only %.0f%% of the words; is it of the same language?", 100*share))
	}
}

func contrastLines(groups []contrast.Group, most int, noun string) (lines []string) {
	if !slices.ContainsFunc(groups, func(g contrast.Group) bool { return len(g.Findings) > 0 }) {
		return []string{fmt.Sprintf("Nothing beats chance: no dimension sets any of the %d groups apart by more than shuffled labels would.", len(groups))}
	}
	for i, g := range groups {
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, spelling.Printable(g.Summary(noun, most)))
		if len(g.Findings) > 0 {
			lines = append(lines, findingLines(g.Findings[:min(most, len(g.Findings))])...)
		}
	}
	return lines
}

// findingLines gives each finding a row of a table, and a line for its first example.
func findingLines(findings []contrast.Finding) []string {
	rows := [][]string{{"", "score", "p", "mean", "others", "dimension"}}
	if len(findings[0].Words) > 0 {
		rows[0] = append(rows[0], "words")
	}
	for _, f := range findings {
		row := []string{"", fmt.Sprintf("%5.1f", f.Score), fmt.Sprintf("%.3f", math.Ceil(1000*max(f.P, 1e-9))/1000),
			fmt.Sprintf("%.4f", f.Mean), fmt.Sprintf("%.4f", f.Others), string(f.Label), f.WordList()}
		rows = append(rows, row[:len(rows[0])])
	}
	table := aligned(rows, 0)
	lines, indent := []string{table[0]}, strings.Repeat(" ", strings.Index(table[0], "dimension")+2)
	for i, f := range findings {
		lines = append(lines, table[i+1])
		if len(f.Examples) > 0 {
			lines = append(lines, indent+`"`+spelling.Printable(excerpt(f))+`"`)
		}
	}
	return lines
}

// excerpt cuts a finding's first example to the words around one that brings the finding, or that its label has.
func excerpt(f contrast.Finding) string {
	const most = 14 // words
	words, from := strings.Fields(strings.ReplaceAll(string(f.Examples[0]), "<br />", " ")), 0
	for _, sought := range strings.FieldsFunc(f.WordList()+" "+string(f.Label), func(r rune) bool { return strings.ContainsRune(", /", r) }) {
		if at := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(strings.TrimFunc(word, unicode.IsPunct), sought) }); at >= 0 {
			from = max(min(at-most/2, len(words)-most), 0)
			break
		}
	}
	whole := strings.Join(words[from:], " ")
	part := fmt.Sprintf("%.100s", strings.Join(words[from:min(from+most, len(words))], " "))
	if part != whole {
		part += "..."
	}
	return strings.Repeat("...", min(from, 1)) + part
}
