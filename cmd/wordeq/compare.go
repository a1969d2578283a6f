package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/explain"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "split the cosine of two rows' raw vectors by term",
		ArgsUsage: "MODEL.npz A B --vectors FILE",
		Description: examples("Each term of either row has a contribution. The remainder is the part of what the terms leave\n"+
			"unexplained, and of the mean. Together they sum to the cosine. --query takes the place of A.",
			"wordeq compare en.npz hurricane earthquake --vectors en.vec",
			"wordeq compare sentences.npz 4 17 --vectors sentences.npy",
			"wordeq compare sentences.npz 17 --vectors sentences.npy --query query.npy"),
		Flags:  queryFlags(),
		Action: withConsole(compare),
	}
}

func compare(c *cli.Context, ui *console) error {
	switch {
	case c.IsSet("query") && c.NArg() != 2:
		return usagef(c, "with --query, compare takes a model and one row")
	case !c.IsSet("query") && c.NArg() != 3:
		return usagef(c, "compare takes a model and two rows")
	case !c.IsSet("vectors"):
		return usagef(c, "name the raw vectors, which the model was made from, with --vectors FILE")
	}
	m, err := loadWords(c.Args().First())
	if err != nil {
		return err
	}
	pair, err := findQueries(c, m, c.Args().Tail(), ui.notice)
	if err != nil {
		return err
	}
	split := explain.Split(m, pair[0].Side, pair[1].Side)
	lines := append(equationLines(m, pair[0].Equation, 0), equationLines(m, pair[1].Equation, 0)...)
	lines = append(lines, fmt.Sprintf("%6.3f  cosine, of which", split.Cosine))
	for _, t := range split.Terms {
		lines = append(lines, fmt.Sprintf("%6.3f  %s", t.Contribution, t.Label))
	}
	return ui.result(split, append(lines, fmt.Sprintf("%6.3f  (remainder)", split.Remainder))...)
}
