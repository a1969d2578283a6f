package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

var showCommand = command{
	usage:   "show MODEL.npz WORD...",
	summary: "print the equations of words, or of sums of words",
	about: `Terms in capitals are forms and axes. Weights are rescaled to rebuild a unit vector,
so judge a fit by the share that it explains. Put -- before a word that starts with -.
A sum of words, in quotes, gets its equation and its nearest words. A row of a model from
wordeq explain also goes by its number, from 0.
For a forest, the words' trees are drawn side by side: blue is positive and red negative.`,
	examples: `
wordeq show en.npz running Mozart
wordeq show en.npz "king - man + woman"
wordeq show en.npz hurricane piano -n 3 --format latex
wordeq show en.npz bank bass --senses --plot senses.svg
wordeq show en.npz --json -- -lrb-
wordeq show forest.npz horse trumpet --plot trees.svg`,
	request: &showRequest{},
}

type showRequest struct {
	Model  modelFile `use:"operand"`
	Words  []string  `use:"operand"`
	Count  int       `short:"n" python:"n" help:"print only the N heaviest terms (default all)"`
	Format string    `choices:"text latex csv" help:"print in the format NAME"`
	Senses bool      `help:"put the terms in groups whose atoms are alike, as the senses of a word are"`
	Plot   output    `help:"draw the terms as bars, or a forest's trees, in FILE, which ends in .svg or .png"`
	Trees  int       `help:"draw the N trees in which the words weigh most (default a page)"`
}

func (r *showRequest) run(s *session) error {
	space := r.Model.Space
	if err := r.check(s); err != nil {
		return err
	}
	queries, unknown := findAll(s, r.Words, space.Find)
	equations, answers := make([]model.Equation, len(queries)), make([]search.Answer, len(queries))
	for i, q := range queries {
		if r.Senses || s.json || s.python != nil {
			space.Senses(q)
		}
		equations[i], answers[i] = q.Equation, space.Answer(q, 0)
		answers[i].Terms = q.Terms[:min(len(q.Terms), cmp.Or(r.Count, math.MaxInt))]
		if q.IsSum() {
			answers[i].Nearest = space.Nearest(q, defaultCount)
		}
	}

	asTrees := space.Kind() == model.Forest && r.Format == "text" && r.Count == 0 && s.python == nil
	var err error
	switch {
	case len(queries) == 0:
	case space.Kind() == model.Forest:
		err = r.drawTrees(s, plots.NewTrees(space, equations, r.Trees), asTrees && !s.json)
	case s.given("plot"):
		err = r.drawBars(s, equations)
	}
	if err != nil {
		return err
	}
	var lines []string
	switch {
	case len(queries) == 0:
	case r.Format == "csv":
		lines = linesOf(search.CSV(answers, r.Senses))
	case r.Format == "latex":
		lines = linesOf(space.LaTeX(equations, r.Count))
	default:
		for i, q := range queries {
			if !asTrees {
				lines = append(lines, equationLines(space, q.Equation, r.Count)...)
			} else if q.IsSum() {
				lines = append(lines, q.Word)
			}
			if r.Senses {
				lines = append(lines, senseLines(answers[i].Terms)...)
			}
			lines = append(lines, nearestLines(space, answers[i].Nearest)...)
		}
	}
	return cmp.Or(s.result(answers, lines...), unknown)
}

func (r *showRequest) check(s *session) error {
	switch {
	case s.json && r.Format != "text":
		return s.refuse("has no effect with --json", "format")
	case r.Senses && r.Format == "latex" && !s.given("plot"):
		return s.refuse("has no effect with "+s.flag("format", "latex"), "senses")
	case r.Senses && r.Model.Kind() == model.Forest:
		return s.refuse("needs atoms, and a forest has none", "senses")
	case r.Model.Kind() != model.Forest:
		return s.refuse("is for a model from wordeq forest", "trees")
	}
	return nil
}

func (r *showRequest) drawBars(s *session, equations []model.Equation) error {
	panels := make([]plots.Bars, len(equations))
	for i, e := range equations {
		terms := slices.Clone(e.Terms[:min(len(e.Terms), cmp.Or(r.Count, math.MaxInt))])
		for k := 0; k < len(terms) && !r.Senses; k++ {
			terms[k].Sense = 0 // JSON has them unasked
		}
		panels[i] = plots.Bars{Title: e.Word, Note: strings.Trim(r.Model.Fit(e), "()"), Terms: terms, Hidden: len(e.Terms) - len(terms)}
	}
	return plots.Equations(s.ctx, r.Plot.path, panels)
}

// senseLines gives each group of terms a line.
func senseLines(terms []model.Term) (lines []string) {
	groups := map[int][]model.Term{}
	for _, t := range terms {
		groups[t.Sense] = append(groups[t.Sense], t)
	}
	delete(groups, 0)
	for _, sense := range slices.Sorted(maps.Keys(groups)) {
		parts := model.Equation{Terms: groups[sense]}.Parts()
		parts[0] = fmt.Sprintf("  sense %d:", sense)
		lines = append(lines, spelling.Wrap(parts, lineWidth())...)
	}
	return lines
}

// drawTrees saves any picture, and prints the trees if asked to. Their colours cannot go through the console.
func (r *showRequest) drawTrees(s *session, drawing *plots.Trees, asText bool) (err error) {
	if s.given("plot") {
		err = drawing.Save(s.ctx, r.Plot.path)
	}
	if err != nil || !asText {
		return err
	}
	_, err = fmt.Print(drawing.Text(term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == ""))
	if drawing.Hidden > 0 && r.Trees == 0 {
		s.notice(fmt.Sprintf("%d lighter trees are left out; --trees N draws more", drawing.Hidden))
	}
	return unlessUnread(err)
}

func nearestLines(space *search.Space, nearest []search.Neighbour) []string {
	uses := make([]search.Use, len(nearest))
	for i, n := range nearest {
		uses[i] = search.Use{Word: n.Word, Weight: n.Cosine}
	}
	if space.Kind() == model.Explained && len(uses) > 0 { // whose names may be sentences
		return append([]string{"  nearest:"}, ranked(uses)...)
	}
	return listed("nearest", "%.2f", uses)
}

// findAll returns what it finds. Of several unknown names, all but the last are notices.
func findAll[T any](s *session, names []string, find func(string) (T, error)) (found []T, unknown error) {
	found = []T{}
	for _, name := range names {
		item, err := find(name)
		if err == nil {
			found = append(found, item)
			continue
		}
		if unknown != nil {
			s.notice(unknown.Error())
		}
		unknown = err
	}
	return found, unknown
}
