package main

import (
	"cmp"
	"fmt"
	"math"
	"os"

	"golang.org/x/term"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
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
wordeq show en.npz --json -- -lrb-
wordeq show forest.npz horse trumpet --plot trees.svg`,
	request: &showRequest{},
}

type showRequest struct {
	Model  modelFile `use:"operand"`
	Words  []string  `use:"operand"`
	Count  int       `short:"n" python:"n" help:"print only the N heaviest terms (default all)"`
	Format string    `choices:"text latex csv" help:"print in the format NAME"`
	Plot   output    `help:"draw a forest's trees in FILE, which ends in .svg or .png"`
	Trees  int       `help:"draw the N trees in which the words weigh most (default a page)"`
}

func (r *showRequest) run(s *session) error {
	space := r.Model.Space
	if s.json && r.Format != "text" {
		return s.refuse("has no effect with --json", "format")
	}
	if err := s.refuse("is for a model from wordeq forest", "plot", "trees"); err != nil && space.Kind() != model.Forest {
		return err
	}
	queries, unknown := findAll(s, r.Words, space.Find)
	equations, answers := make([]model.Equation, len(queries)), make([]search.Answer, len(queries))
	for i, q := range queries {
		equations[i], answers[i] = q.Equation, space.Answer(q, 0)
		answers[i].Terms = q.Terms[:min(len(q.Terms), cmp.Or(r.Count, math.MaxInt))]
		if q.IsSum() {
			answers[i].Nearest = space.Nearest(q, defaultCount)
		}
	}

	asTrees := space.Kind() == model.Forest && r.Format == "text" && r.Count == 0 && s.python == nil
	if space.Kind() == model.Forest && len(queries) > 0 {
		if err := r.drawTrees(s, plots.NewTrees(space, equations, r.Trees), asTrees && !s.json); err != nil {
			return err
		}
	}
	var lines []string
	switch {
	case len(queries) == 0:
	case r.Format == "csv":
		lines = linesOf(search.CSV(answers))
	case r.Format == "latex":
		lines = linesOf(space.LaTeX(equations, r.Count))
	default:
		for i, q := range queries {
			if !asTrees {
				lines = append(lines, equationLines(space, q.Equation, r.Count)...)
			} else if q.IsSum() {
				lines = append(lines, q.Word)
			}
			lines = append(lines, nearestLines(space, answers[i].Nearest)...)
		}
	}
	return cmp.Or(s.result(answers, lines...), unknown)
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
	if drawing.Hidden() > 0 && r.Trees == 0 {
		s.notice(fmt.Sprintf("%d lighter trees are left out; --trees N draws more", drawing.Hidden()))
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
