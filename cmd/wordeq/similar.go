package main

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

const defaultCount = 10

func countFlag(where string) cli.Flag {
	return &cli.IntFlag{Name: "count", Aliases: []string{"n"}, Value: defaultCount, Usage: "list `N` words " + where, Action: upTo("count", many)}
}

func similarCommand() *cli.Command {
	return &cli.Command{
		Name:      "similar",
		Usage:     "list a word's neighbours, with the terms that they share",
		ArgsUsage: "MODEL.npz WORD",
		Description: examples("Words are ranked by the cosine of their rebuilt vectors or, with --space sparse and in a\n"+
			"forest, of their codes. A shared term has the same sign in both equations.",
			"wordeq similar en.npz carbon",
			`wordeq similar en.npz "walking - walk + swim" -n 5 --json`),
		Flags:  []cli.Flag{countFlag("in all"), choiceFlag("space", []string{"rebuilt", "sparse"})},
		Action: withConsole(similar),
	}
}

func similar(c *cli.Context, ui *console) error {
	if c.NArg() != 2 {
		return usagef(c, "similar takes a model and one word, or one sum in quotes")
	}
	m, err := loadWords(c.Args().First())
	if err != nil {
		return err
	}
	space := search.New(m)
	if c.String("space") == "sparse" {
		space = search.NewSparse(m)
	}
	q, err := space.Find(c.Args().Get(1))
	if err != nil {
		return err
	}
	neighbours := space.Nearest(q, c.Int("count"))
	if len(neighbours) == 0 {
		ui.notice(fmt.Sprintf("no word is near %q, which has %d terms", q.Word, len(q.Terms)))
	}
	return ui.result(neighbours, neighbourLines(neighbours)...)
}

func neighbourLines(neighbours []search.Neighbour) (lines []string) {
	const mostShared, widest = 5, 30
	width := 0
	for _, n := range neighbours {
		width = max(width, min(utf8.RuneCountInString(model.Printable(string(n.Word))), widest))
	}
	for _, n := range neighbours {
		var shared []string
		for _, t := range n.Shared[:min(len(n.Shared), mostShared)] {
			if t.Weight < 0 {
				t.Label = "-" + t.Label
			}
			shared = append(shared, t.Label)
		}
		line := fmt.Sprintf("%.3f  %-*s  %s", n.Cosine, width, model.Printable(string(n.Word)), strings.Join(shared, ", "))
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}
