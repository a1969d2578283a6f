package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/output"
	"github.com/wordeq/wordeq/internal/sample"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

// exhibit is a group of equations, each cut to its first few terms.
type exhibit struct {
	title    string
	words    []string
	terms    int
	hideAxes bool
}

var exhibits = []exhibit{
	{"Meaning: the largest word terms", strings.Fields("hurricane submarine Einstein piano volcano vampire Amazon dentist"), 3, true},
	{"Grammar: the largest terms of any kind", strings.Fields("teachers playing helped Africa"), 2, false},
}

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
	if err == nil && c.IsSet("output") {
		err = output.Check(c.String("output"))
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

	shown := exhibits
	if c.Args().Present() {
		shown = []exhibit{{"Whole equations", c.Args().Slice(), len(m.Labels), false}}
	}
	lines := []string{fmt.Sprintf("Chose %d basis words and encoded %d words (%s, %.1f s).",
		len(m.Labels)-m.Meta.Axes, report.Words, report.Backend, report.Seconds["total"])}
	space, all := search.New(m), []search.Answer{}
	var unknown error
	for _, x := range shown {
		var queries []search.Query
		queries, unknown = findAll(x.words, ui, space.Find)
		lines = append(lines, "", x.title)
		for _, q := range queries {
			all, lines = append(all, space.Answer(q, 0)), append(lines, wrap(x.abridge(q.Equation))...)
		}
	}
	lines = append(lines, "", "Try other words: wordeq demo winter Mozart", "Or your own vectors: wordeq encode VECTORS -o MODEL.npz")
	return cmp.Or(ui.result(struct {
		wordeq.Report
		Equations []search.Answer `json:"equations"`
	}{report, all}, lines...), unknown)
}

func (x exhibit) abridge(e model.Equation) []string {
	whole := len(e.Terms)
	e.Terms = slices.DeleteFunc(slices.Clone(e.Terms), func(t model.Term) bool { return t.Axis && x.hideAxes })
	e.Terms = e.Terms[:min(len(e.Terms), x.terms)]
	parts := e.Parts()
	if parts[0] = "  " + parts[0]; len(e.Terms) < whole {
		parts = append(parts, "+ ...")
	}
	return parts
}
