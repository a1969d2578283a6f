package main

import (
	"cmp"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

func showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "print the equations of words, or of sums of words",
		ArgsUsage: "MODEL.npz WORD...",
		Description: examples("Terms in capitals are forms and axes. Weights are rescaled to rebuild a unit vector,\n"+
			"so judge a fit by the share that it explains. Put -- before a word that starts with -.\n"+
			"A sum of words, in quotes, gets its equation and its nearest words. A row of a model from\n"+
			"wordeq explain also goes by its number, from 0.\n"+
			"For a forest, the words' trees are drawn side by side: blue is positive and red negative.",
			"wordeq show en.npz running Mozart",
			`wordeq show en.npz "king - man + woman"`,
			"wordeq show en.npz hurricane piano -n 3 --format latex",
			"wordeq show en.npz --json -- -lrb-",
			"wordeq show forest.npz horse trumpet --plot trees.svg"),
		Flags: append([]cli.Flag{
			&cli.IntFlag{Name: "count", Aliases: []string{"n"}, Usage: "print only the `K` heaviest terms", DefaultText: "all", Action: upTo("count", many)},
			choiceFlag("format", []string{"text", "latex", "csv"}),
		}, treeFlags()...),
		Action: withConsole(show),
	}
}

func show(c *cli.Context, ui *console) error {
	format, most := c.String("format"), c.Int("count")
	if c.NArg() < 2 {
		return usagef(c, "show takes a model and at least one word")
	}
	if ui.json && format != "text" {
		return usagef(c, "--format has no effect with --json")
	}
	space, err := loadSpace(c.Args().First())
	if err != nil {
		return err
	}
	m := space.Model
	if err := checkTreeFlags(c, m); err != nil {
		return err
	}
	queries, unknown := findAll(c.Args().Tail(), ui, space.Find)
	equations, answers := make([]model.Equation, len(queries)), make([]search.Answer, len(queries))
	for i, q := range queries {
		equations[i], answers[i] = q.Equation, space.Answer(q, 0)
		answers[i].Terms = heaviest(q.Terms, most)
		if q.IsSum() {
			answers[i].Nearest = space.Nearest(q, defaultCount)
		}
	}

	asTrees := m.Kind() == model.Forest && format == "text" && most == 0 && pythonOf(c) == nil // trees go straight to the terminal
	if m.Kind() == model.Forest && len(queries) > 0 {
		if err := drawTrees(c, ui, space, equations, asTrees && !ui.json); err != nil {
			return err
		}
	}
	var lines []string
	switch {
	case len(queries) == 0:
	case format == "csv":
		if lines, err = csvLines(answers); err != nil {
			return err
		}
	case format == "latex":
		lines = latexLines(m, equations, most)
	default:
		for i, q := range queries {
			if !asTrees {
				lines = append(lines, equationLines(m, q.Equation, most)...)
			} else if q.IsSum() {
				lines = append(lines, q.Word)
			}
			lines = append(lines, nearestLines(m, answers[i].Nearest)...)
		}
	}
	return cmp.Or(ui.result(answers, lines...), unknown)
}

func nearestLines(m *model.Model, nearest []search.Neighbour) []string {
	uses := make([]search.Use, len(nearest))
	for i, n := range nearest {
		uses[i] = search.Use{Word: n.Word, Weight: n.Cosine}
	}
	if m.Kind() == model.Explained && len(uses) > 0 { // whose names may be sentences
		return append([]string{"  nearest:"}, ranked(uses)...)
	}
	return listed("nearest", uses, func(u search.Use) string { return fmt.Sprintf("%s %.2f", u.Word, u.Weight) })
}

// findAll returns what it finds. Of several unknown names, all but the last are notices.
func findAll[T any](names []string, ui *console, find func(string) (T, error)) (found []T, unknown error) {
	found = []T{}
	for _, name := range names {
		item, err := find(name)
		if err == nil {
			found = append(found, item)
			continue
		}
		if unknown != nil {
			ui.notice(unknown.Error())
		}
		unknown = err
	}
	return found, unknown
}

func jsonText(word string) string { return model.Text(word).JSON() }
