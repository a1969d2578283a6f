package main

import (
	"math"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/model"
)

func solveCommand() *cli.Command {
	return &cli.Command{
		Name:      "solve",
		Usage:     "run the bare batched lasso on any two matrices",
		ArgsUsage: "--atoms A.npy --signals Y.npy -o CODES.npz",
		Description: examples("For each row y of the signals, find the x that minimises ‖y − xA‖² + α‖x‖₁.\n"+
			"Nothing is normalised. scipy.sparse.load_npz opens the result.",
			"wordeq solve --atoms A.npy --signals Y.npy -o X.npz --alpha 0.2",
			"wordeq solve --atoms A.npy --signals Y.npy -o X.npz --nonneg --json"),
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "atoms", Usage: "a .npy or .safetensors `FILE`, or a model's folder, with an atom a row"},
			&cli.StringFlag{Name: "signals", Usage: "a .npy or .safetensors `FILE`, or a model's folder, with a signal a row"},
			outputFlag("the codes"),
		}, solverFlags()...),
		Action: withConsole(solve),
	}
}

func solve(c *cli.Context, ui *console) error {
	if c.NArg() != 0 || c.String("atoms") == "" || c.String("signals") == "" {
		return usagef(c, "solve takes its two inputs as --atoms FILE and --signals FILE")
	}
	o, path, err := prepare(c, ui)
	if err != nil {
		return err
	}
	atomFile, err := openArray(c, ui, "atoms")
	if err != nil {
		return err
	}
	defer func() { _ = atomFile.Close() }()
	atoms, err := atomFile.Read(math.MaxInt)
	if err != nil {
		return err
	}
	signals, err := openArray(c, ui, "signals")
	if err != nil {
		return err
	}
	defer func() { _ = signals.Close() }()
	codes, report, err := wordeq.Solve(c.Context, atoms, signals, o)
	if err != nil {
		return err
	}
	if err := ui.save(report.Seconds, func() error { return model.SaveCodes(c.Context, path, codes) }); err != nil {
		return err
	}
	return ui.result(report, summary("codes", path, report))
}
