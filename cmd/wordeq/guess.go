package main

import (
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/model"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/eval"
)

func guessCommand() *cli.Command {
	return &cli.Command{
		Name:      "guess",
		Usage:     "have a second embedding guess words from their equations",
		ArgsUsage: "MODEL.npz JUDGE",
		Description: examples("JUDGE is vectors that were trained apart from the model's. It adds up its own vectors for an\n"+
			"equation's five heaviest words, and ranks the vocabulary. That is a proxy, not a test on people.",
			"wordeq eval guess en.npz glove.6B.100d.txt"),
		Flags:  slices.Concat(inputFlags(), []cli.Flag{threadsFlag()}),
		Action: withConsole(guess),
	}
}

func guess(c *cli.Context, ui *console) error {
	if c.NArg() != 2 {
		return usagef(c, "guess takes a model and the vectors of a judge")
	}
	if _, err := jobOptions(c, ui); err != nil {
		return err
	}
	m, err := loadWords(c.Args().First())
	if err != nil {
		return err
	}
	judge, judgeModel, err := openSpace(c, ui, c.Args().Get(1))
	if err == nil && judgeModel != nil && judgeModel.Kind() != model.Forest { // codes have too few columns in common
		judge, err = eval.Rebuilt(judgeModel)
	}
	if err != nil {
		return err
	}
	g, err := eval.Guess(c.Context, m, judge)
	if err != nil {
		return err
	}
	return ui.result(g, aligned([][]string{
		{"asked", "first", "top ten", "related", "terms", "error", "form precision", "form recall"},
		{
			fmt.Sprint(g.Asked), figure(&g.First), figure(&g.TopTen), figure(&g.Related), fmt.Sprintf("%.1f", g.Terms),
			figure(&g.Error), figure(g.FormPrecision), figure(g.FormRecall),
		},
	})...)
}
