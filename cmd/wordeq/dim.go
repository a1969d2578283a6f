package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

var dimCommand = command{
	usage:   "dim MODEL.npz LABEL...",
	summary: "list the words highest and lowest on a dimension",
	about: `A label is any term of an equation: a basis word, a form, an axis, an atom or a node.
With --only, every listed word is ranked, zeros included, unless -n asks for the two ends.`,
	examples: `
wordeq dim en.npz hydrogen
wordeq dim en.npz PLURAL-NOUN PAST-TENSE -n 20
wordeq dim en.npz GENDER --only occupations.txt`,
	request: &dimRequest{Count: defaultCount},
}

type dimRequest struct {
	Model  modelFile `use:"operand"`
	Labels []string  `use:"operand"`
	Count  int       `short:"n" python:"n" help:"list N words at each end"`
	onlyOption
	columnOption
}

func (r *dimRequest) run(s *session) error {
	space := r.Model.Space
	among, rankAll := len(space.Words), s.given("only") && !s.given("count")
	find := func(label string) (search.Dimension, error) { return space.Dimension(label, r.Count) }
	if s.given("only") {
		rows, err := r.listedRows(s)
		if err != nil {
			return err
		}
		if among = len(rows); rankAll {
			r.Count = among
		}
		find = func(label string) (search.Dimension, error) { return space.Rank(label, rows, r.Count) }
	}
	dimensions, unknown := findAll(s, r.Labels, find)
	noun := "words"
	if space.Kind() == model.Explained {
		noun = "rows"
	}
	var lines []string
	for _, d := range dimensions {
		if axis := space.AxisLike(string(d.Label)); axis != "" {
			s.notice(fmt.Sprintf("this is the word %q; the axis is %s", d.Label, axis))
		}
		lines = append(lines, fmt.Sprintf("%s: positive in %d and negative in %d of %d %s", d.Label, d.Positive, d.Negative, among, noun))
		switch {
		case rankAll:
			lines = append(lines, ranked(d.Ranking)...)
		case space.Kind() == model.Explained: // whose names may be sentences
			ends := slices.Concat(d.Highest, d.Lowest)
			slices.Reverse(ends[len(d.Highest):])
			lines = append(lines, ranked(ends)...)
		default:
			lines = slices.Concat(lines, listed("highest", "%.2g", d.Highest), listed("lowest", "%.2g", d.Lowest))
		}
		if !rankAll {
			lines = append(lines, described(d.Description)...)
		}
		topic := func(t model.Near) string { return fmt.Sprintf("%s %.2f", t.Label, t.Cosine) }
		lines = append(lines, titled("nearest topics", d.Nearest, topic)...)
	}
	return cmp.Or(s.result(dimensions, lines...), unknown)
}

// described gives the lines that say what a form or an axis means.
func described(d model.Description) (lines []string) {
	if d.Text != "" {
		lines = append(lines, "  meaning: "+spelling.Printable(d.Text))
	}
	pair := func(p model.Pair) string { return spelling.Printable(p.Base) + " → " + spelling.Printable(p.Word) }
	return append(lines, titled("examples", d.Examples, pair)...)
}

// listedRows returns the rows of the words that --only lists, each once, and tells of those that the model lacks.
func (r *dimRequest) listedRows(s *session) (rows []int, err error) {
	var absent []string
	taken := map[int]bool{}
	for i, row := range r.Model.Indexes(r.Only.content) {
		if row < 0 {
			absent = append(absent, r.Only.content[i])
		} else if !taken[row] {
			taken[row] = true
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("the model has none of the words in %s: %s", cmp.Or(r.Only.path, s.flag("only")), spelling.Few(absent, "%s"))
	}
	if len(absent) > 0 {
		s.notice(fmt.Sprintf("the model lacks %d of the listed words: %s", len(absent), spelling.Few(absent, "%s")))
	}
	return rows, nil
}
