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
		Description: examples("Terms in capitals are grammar axes. Weights are rescaled to rebuild a unit vector,\n"+
			"so judge a fit by the share that it explains. Put -- before a word that starts with -.\n"+
			"A sum of words, in quotes, gets its equation and its nearest words.\n"+
			"For a forest, the words' trees are drawn side by side: blue is positive and red negative.",
			"wordeq show en.npz carbon Churchill",
			`wordeq show en.npz "walking - walk + swim"`,
			"wordeq show en.npz --json -- -lrb-",
			"wordeq show forest.npz horse trumpet --plot trees.svg"),
		Flags:  treeFlags(),
		Action: withConsole(show),
	}
}

func show(c *cli.Context, ui *console) error {
	if c.NArg() < 2 {
		return usagef(c, "show takes a model and at least one word")
	}
	m, err := loadWords(c.Args().First())
	if err == nil {
		err = checkTreeFlags(c, m)
	}
	if err != nil {
		return err
	}
	space := search.New(m)
	queries, unknown := findAll(c.Args().Tail(), ui, space.Find)
	answers := make([]search.Answer, len(queries))
	var lines []string
	for i, q := range queries {
		switch answers[i] = space.Answer(q, 0); {
		case q.IsSum() && m.IsForest():
			answers[i], lines = space.Answer(q, defaultCount), append(lines, q.Word)
		case q.IsSum():
			answers[i], lines = space.Answer(q, defaultCount), append(lines, equationLines(m, q.Equation, 0)...)
		case !m.IsForest():
			lines = append(lines, equationLines(m, q.Equation, 0)...)
		}
		lines = append(lines, listed("nearest", answers[i].Nearest, func(n search.Neighbour) string { return fmt.Sprintf("%s %.2f", n.Word, n.Cosine) })...)
	}
	if m.IsForest() && len(queries) > 0 {
		if err := drawTrees(c, ui, space, queries); err != nil {
			return err
		}
	}
	return cmp.Or(ui.result(answers, lines...), unknown)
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
