package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/vectors"
)

func encodeCommand() *cli.Command {
	return &cli.Command{
		Name:      "encode",
		Usage:     "build a basis and give every word its equation",
		ArgsUsage: "VECTORS -o MODEL.npz",
		Description: examples(vectorsHelp,
			"wordeq encode wiki-news-300d-1M.vec -o en.npz",
			"wordeq encode wiki-news-300d-1M.vec -o fine.npz --basis en.npz --alpha 0.1",
			"wordeq encode cc.de.300.vec.gz -o de.npz --limit 200000",
			"wordeq encode wiki-news-300d-1M.vec -o paper.npz --method paper",
			"wordeq encode cc.en.300.bin -o mine.npz --only words.txt",
			"wordeq encode gpt2 -o gpt2.npz"),
		Flags: slices.Concat([]cli.Flag{outputFlag("the model"), onlyFlag()}, inputFlags(), basisFlags(), reuseFlags(), solverFlags()),
		Action: withVectors(func(c *cli.Context, ui *console, source vectors.Source, o wordeq.Options, path string) error {
			report, err := wordeq.EncodeFile(c.Context, source, path, o)
			if err != nil {
				return err
			}
			report.Seconds.Since("total", ui.start)
			for i, word := range report.Absent {
				report.Absent[i] = jsonText(word)
			}
			return ui.result(report, summary("words", path, report))
		}),
	}
}

// withVectors makes the action of a command that turns one vector file into one output file.
func withVectors(job func(c *cli.Context, ui *console, source vectors.Source, o wordeq.Options, path string) error) cli.ActionFunc {
	return withConsole(func(c *cli.Context, ui *console) error {
		if c.NArg() != 1 {
			return usagef(c, "%s takes one vector file, not %d", c.Command.Name, c.NArg())
		}
		o, path, err := prepare(c, ui)
		if err != nil {
			return err
		}
		source, err := openVectors(c, ui.notice)
		if err != nil {
			return err
		}
		defer func() { _ = source.Close() }()
		rows, done, err := applyLists(c, ui, source, &o)
		if err != nil {
			return err
		}
		defer done()
		return job(c, ui, rows, o, path)
	})
}
