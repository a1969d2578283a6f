package main

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

// treeFlags are those of show that only a forest has.
func treeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "plot", Usage: "draw a forest's trees in `PICTURE`, which ends in .svg or .png"},
		&cli.IntFlag{Name: "trees", Usage: "draw the `N` trees in which the words weigh most", DefaultText: "a page", Action: upTo("trees", many)},
	}
}

func checkTreeFlags(c *cli.Context, m *model.Model) error {
	if m.Kind() != model.Forest && (c.IsSet("plot") || c.IsSet("trees")) {
		return usagef(c, "--plot and --trees are for a model from wordeq forest")
	} else if c.IsSet("plot") {
		return plots.Check(c.String("plot"), c.Args().First())
	}
	return nil
}

// drawTrees saves any picture, and prints the trees if asked to. Their colours cannot go through the console.
func drawTrees(c *cli.Context, ui *console, space *search.Space, equations []model.Equation, asText bool) error {
	drawing := plots.NewTrees(space, equations, c.Int("trees"))
	if c.IsSet("plot") {
		if err := drawing.Save(c.Context, c.String("plot")); err != nil {
			return err
		}
	}
	if !asText {
		return nil
	}
	_, err := fmt.Print(drawing.Text(term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == ""))
	if drawing.Hidden() > 0 && !c.IsSet("trees") {
		ui.notice(fmt.Sprintf("%d lighter trees are left out; --trees N draws more", drawing.Hidden()))
	}
	return unlessUnread(err)
}
