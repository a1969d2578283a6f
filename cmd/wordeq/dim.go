package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/search"
)

func dimCommand() *cli.Command {
	return &cli.Command{
		Name:      "dim",
		Usage:     "list the words highest and lowest on a dimension",
		ArgsUsage: "MODEL.npz LABEL...",
		Description: examples("A label is any term of an equation: a basis word, a grammar axis, an atom or a node.",
			"wordeq dim en.npz hydrogen",
			"wordeq dim en.npz PLURAL-NOUN PAST-TENSE -n 20"),
		Flags:  []cli.Flag{countFlag("at each end")},
		Action: withConsole(dim),
	}
}

func dim(c *cli.Context, ui *console) error {
	if c.NArg() < 2 {
		return usagef(c, "dim takes a model and at least one label")
	}
	m, err := loadWords(c.Args().First())
	if err != nil {
		return err
	}
	dimensions, unknown := findAll(c.Args().Tail(), ui, func(label string) (search.Dimension, error) {
		return search.New(m).Dimension(label, c.Int("count"))
	})
	var lines []string
	for _, d := range dimensions {
		lines = append(lines, fmt.Sprintf("%s: positive in %d and negative in %d of %d words", d.Label, d.Positive, d.Negative, len(m.Words)))
		lines = append(append(lines, listed("highest", d.Highest, weighted)...), listed("lowest", d.Lowest, weighted)...)
	}
	return cmp.Or(ui.result(dimensions, lines...), unknown)
}

func weighted(u search.Use) string { return fmt.Sprintf("%s %.2g", u.Word, u.Weight) }

// listed words items under a title, and gives no line for none.
func listed[T any](title string, items []T, word func(T) string) []string {
	if len(items) == 0 {
		return nil
	}
	parts := []string{"  " + title + ":"}
	for _, item := range items {
		parts = append(parts, word(item)+",")
	}
	parts[len(items)] = strings.TrimSuffix(parts[len(items)], ",")
	return wrap(parts)
}
