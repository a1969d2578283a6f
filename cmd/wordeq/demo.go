package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

var demoWords = strings.Fields("running teachers Mozart hurricane submarine piano vampire dentist Africa")

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:      "demo",
		Usage:     "encode a built-in sample and print some equations",
		ArgsUsage: "[WORD...]",
		Description: examples("The sample is 16,000 English words. Each run builds a basis and encodes them all.",
			"wordeq demo",
			"wordeq demo winter Einstein --alpha 0.2",
			"wordeq demo -o demo.npz"),
		Flags:  append([]cli.Flag{outputFlag("the model"), methodFlag()}, solverFlags()...),
		Action: withConsole(demo),
	}
}

func demo(c *cli.Context, ui *console) error {
	o, err := jobOptions(c, ui)
	if err == nil && c.IsSet("output") {
		err = files.CheckOutput(c.String("output"))
	}
	if err != nil {
		return err
	}
	words, err := sample.Load(math.MaxInt)
	if err != nil {
		return err
	}
	m, report, err := wordeq.Encode(c.Context, vectors.InMemory(words), o)
	if err != nil {
		return err
	}
	if err := ui.save(report.Seconds, func() error {
		if c.IsSet("output") {
			return m.Save(c.Context, c.String("output"))
		}
		return nil
	}); err != nil {
		return err
	}

	shown := demoWords
	if c.Args().Present() {
		shown = c.Args().Slice()
	}
	lines := []string{fmt.Sprintf("Chose %d basis words and encoded %d words (%s, %.1f s).",
		len(m.Labels)-m.Meta.Axes, report.Words, report.Backend, report.Seconds["total"]), ""}
	space, all := search.New(m), []search.Answer{}
	queries, unknown := findAll(shown, ui, space.Find)
	for _, q := range queries {
		all = append(all, space.Answer(q, 0))
		lines = append(lines, equationLines(m, q.Equation, 0)...)
	}
	lines = append(lines, "", "Try other words: wordeq demo winter Einstein", "Or your own vectors: wordeq encode VECTORS -o MODEL.npz")
	return cmp.Or(ui.result(struct {
		wordeq.Report
		Equations []search.Answer `json:"equations"`
	}{report, all}, lines...), unknown)
}
