package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
)

func sweepCommand() *cli.Command {
	solver := slices.DeleteFunc(solverFlags(), func(f cli.Flag) bool { return slices.Contains([]string{"alpha", "terms"}, f.Names()[0]) })
	return &cli.Command{
		Name:      "sweep",
		Usage:     "encode at many α, for the curve of error against nonzeros",
		ArgsUsage: "VECTORS",
		Description: examples("The vectors are read once and held in memory. A method is readable, paper, cover or learn,\n"+
			"with +refit or +nonneg if you like.",
			"wordeq sweep en.vec --alphas 0.1,0.2,0.35 -o sweep.csv --plot sweep.svg",
			"wordeq sweep en.vec --methods readable,paper,cover+refit,learn --sample 3000 --plot sweep.png",
			"wordeq sweep en.vec --eval questions-words.txt --space rebuilt --save-models models"),
		Flags: slices.Concat([]cli.Flag{
			outputFlag("the table, as CSV,"),
			&cli.StringFlag{Name: "alphas", Value: "0.1,0.15,0.2,0.25,0.3,0.35,0.4,0.45,0.5,0.55", Usage: "the penalties, as a `LIST`"},
			&cli.StringFlag{Name: "methods", Usage: "draw a curve for each method in `LIST`", DefaultText: "as the other flags say"},
			&cli.StringFlag{Name: "plot", Usage: "draw the curves in `PICTURE`, a .svg or .png"},
			&cli.StringSliceFlag{Name: "eval", Usage: "score each model on the analogy or similarity `SET`"},
			choiceFlag("space", model.Spaces),
			&cli.IntFlag{Name: "sample", Usage: "encode only `N` random words, for a quick curve", DefaultText: "all", Action: upTo("sample", many)},
			&cli.StringFlag{Name: "save-models", Usage: "keep each model in `FOLDER`, as METHOD-ALPHA.npz"},
			onlyFlag(),
		}, inputFlags(), basisFlags(), reuseFlags(), solver),
		Action: withConsole(sweep),
	}
}

func sweep(c *cli.Context, ui *console) error {
	if c.NArg() != 1 {
		return usagef(c, "sweep takes one vector file, not %d", c.NArg())
	}
	plan, err := sweepPlan(c, ui)
	if err != nil {
		return err
	}
	sets, err := openSets(c, ui, c.StringSlice("eval"))
	if err != nil {
		return err
	}
	if err := checkSweepOutputs(c, plan); err != nil {
		return err
	}
	reader, err := openVectors(c, ui.notice)
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }()
	var options []*wordeq.Options
	for i := range plan.Methods {
		options = append(options, &plan.Methods[i].Options)
	}
	source, done, err := applyLists(c, ui, reader, options...)
	if err != nil {
		return err
	}
	defer done()

	var rows sweepTable
	var scoredCodes bool
	plan.Each = func(p wordeq.Point, m *model.Model) error {
		scores, err := scoreModel(c, m, sets)
		scoredCodes = scoredCodes || len(sets) > 0 && scoresCodesUnasked(c, m)
		rows = append(rows, sweepRow{p, scores})
		if err == nil && c.IsSet("save-models") {
			err = m.Save(c.Context, sweptModelPath(c, p.Method, p.Alpha))
		}
		return err
	}
	if _, err := wordeq.Sweep(c.Context, source, plan); err != nil {
		return err
	}
	if scoredCodes {
		ui.notice(codesNotice)
	}
	return cmp.Or(ui.result(rows, rows.lines()...), rows.save(c.Context, c.String("output"), c.String("plot")))
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
}

func sweepPlan(c *cli.Context, ui *console) (wordeq.Plan, error) {
	plan := wordeq.Plan{Sample: c.Int("sample"), Notice: ui.notice, Progress: ui.progress}
	for _, text := range splitList(c.String("alphas")) {
		alpha, err := strconv.ParseFloat(text, 64)
		if err != nil || (lasso.Params{Alpha: alpha}).Check() != nil {
			return plan, usagef(c, "--alphas takes positive numbers with decimal points, as in 0.1,0.2, not %q", text)
		}
		plan.Alphas = append(plan.Alphas, alpha)
	}
	o, err := jobOptions(c, ui)
	if err != nil {
		return plan, err
	}
	if !c.IsSet("methods") {
		plan.Methods = []wordeq.Method{{Name: methodName(c, o), Options: o}}
	}
	for _, name := range splitList(strings.ToLower(c.String("methods"))) {
		m := wordeq.Method{Name: name, Options: o}
		for i, part := range strings.Split(name, "+") {
			switch selection := slices.Index(basis.Selections, part); {
			case i == 0 && part == string(model.Readable):
			case i == 0 && selection >= 0:
				m.Paper, m.Select = true, basis.Selection(part)
			case i == 0 && part == "learn":
				m.Learned = true
			case i > 0 && part == "refit":
				m.Refit = true
			case i > 0 && part == "nonneg":
				m.Penalty = lasso.NonNegative
			default:
				return plan, usagef(c, "a method is readable, paper, cover or learn, with +refit or +nonneg if you like, not %q", name)
			}
		}
		plan.Methods = append(plan.Methods, m)
	}
	if len(plan.Alphas) == 0 || len(plan.Methods) == 0 {
		return plan, usagef(c, "--alphas and --methods cannot be empty")
	}
	return plan, nil
}

func methodName(c *cli.Context, o wordeq.Options) string {
	name := string(model.Readable)
	if o.Paper {
		name = string(cmp.Or(o.Select, basis.Paper))
	}
	if o.Basis != nil || c.IsSet("basis-words") {
		name = "given"
	}
	if o.Refit {
		name += "+refit"
	}
	if o.Penalty == lasso.NonNegative {
		name += "+nonneg"
	}
	return name
}

func sweptModelPath(c *cli.Context, method string, alpha float64) string {
	return filepath.Join(c.String("save-models"), fmt.Sprintf("%s-%g.npz", method, alpha))
}

func checkSweepOutputs(c *cli.Context, plan wordeq.Plan) (err error) {
	inputs := append(inputPaths(c), c.StringSlice("eval")...)
	if c.IsSet("plot") {
		err = plots.Check(c.String("plot"), inputs...)
	}
	if err == nil && c.IsSet("output") {
		if err = files.CheckOutput(c.String("output"), inputs...); c.IsSet("plot") && samePath(c.String("output"), c.String("plot")) {
			err = usagef(c, "-o and --plot name the same file")
		}
	}
	if err != nil || !c.IsSet("save-models") {
		return err
	}
	err = os.MkdirAll(c.String("save-models"), 0o777)
	for _, method := range plan.Methods {
		for _, alpha := range plan.Alphas {
			err = cmp.Or(err, files.CheckOutput(sweptModelPath(c, method.Name, alpha), inputs...))
		}
	}
	return err
}

func scoreModel(c *cli.Context, m *model.Model, sets []*eval.Set) (scores []eval.Score, err error) {
	if len(sets) == 0 {
		return nil, nil
	}
	space, err := modelSpace(c, m)
	for i := 0; i < len(sets) && err == nil; i++ {
		var score eval.Score
		score, err = sets[i].Score(c.Context, space, nil)
		score.Sections = nil
		scores = append(scores, score)
	}
	return scores, err
}
