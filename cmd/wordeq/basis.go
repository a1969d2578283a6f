package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/vectors"
)

func basisCommand() *cli.Command {
	return &cli.Command{
		Name:      "basis",
		Usage:     "build a basis alone, for encode --basis",
		ArgsUsage: "VECTORS -o BASIS.npz",
		Description: examples("The result is a model with no words. Encodings that share it have the same columns.",
			"wordeq basis wiki-news-300d-1M.vec -o basis.npz --size 1000",
			"wordeq encode wiki-news-300d-1M.vec -o en.npz --basis basis.npz"),
		Flags: slices.Concat([]cli.Flag{outputFlag("the basis")}, inputFlags(), basisFlags(), []cli.Flag{threadsFlag()}),
		Action: withVectors(func(c *cli.Context, ui *console, source vectors.Source, o wordeq.Options, path string) error {
			m, seconds, err := wordeq.BuildBasis(c.Context, source, o)
			if err != nil {
				return err
			}
			if err := ui.save(seconds, func() error { return m.Save(c.Context, path) }); err != nil {
				return err
			}
			axes, size, kind := m.Meta.Axes, len(m.Labels)-m.Meta.Axes, "axes"
			if m.Meta.Forms > 0 {
				kind = "forms or axes"
			}
			return ui.result(map[string]any{"axes": axes, "size": size, "top": m.Meta.Top, "seconds": seconds},
				fmt.Sprintf("%s: %d %s and %d words, from the top %d (%.2f s)", path, axes, kind, size, m.Meta.Top, seconds["total"]))
		}),
	}
}
