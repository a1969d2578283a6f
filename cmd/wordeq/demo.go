package main

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/sample"
	"github.com/wordeq/wordeq/vectors"
)

var demoWords = []string{"carbon"}

// The demo prints this many of an equation's terms.
const demoTerms = 5

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:      "demo",
		Usage:     "encode a built-in sample and print some equations",
		ArgsUsage: "[WORD...]",
		Description: examples("The sample is 16,000 English words. Each run builds a basis and encodes them all.",
			"wordeq demo",
			"wordeq demo winter Einstein --alpha 0.2",
			"wordeq demo -o demo.npz"),
		Flags:  append([]cli.Flag{outputFlag("the model")}, solverFlags()...),
		Action: withConsole(demo),
	}
}

func demo(c *cli.Context, ui *console) error {
	o, err := jobOptions(c, ui)
	if err != nil {
		return err
	}
	words, err := sample.Load(math.MaxInt)
	if err != nil {
		return err
	}
	m, report, err := wordeq.Encode(c.Context, vectors.InMemory(words), o)
	if err == nil && c.IsSet("output") {
		err = m.Save(c.String("output"))
	}
	if err != nil {
		return err
	}
	asked := demoWords
	if c.Args().Present() {
		asked = c.Args().Slice()
	}
	equations, unknown := lookUp(m, asked, ui)
	lines := []string{fmt.Sprintf("Chose %d basis words and encoded %d words in %.1f s. The largest terms of a few:",
		len(m.Labels)-m.Meta.Axes, report.Words, time.Since(ui.start).Seconds()), ""}
	for _, e := range equations {
		parts := e.Parts()
		if len(e.Terms) > demoTerms {
			parts = append(parts[:1+demoTerms], "...")
		}
		lines = append(lines, wrap(parts)...)
	}
	lines = append(lines, "", "Terms in capitals are grammar axes. For your own vectors: wordeq encode VECTORS -o MODEL.npz")
	return cmp.Or(ui.result(struct {
		wordeq.Report
		Equations []equationJSON `json:"equations"`
	}{report, equationsJSON(equations)}, lines...), unknown)
}
