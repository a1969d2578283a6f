package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/vectors"
)

func learnCommand() *cli.Command {
	return &cli.Command{
		Name:      "learn",
		Usage:     "encode on learned atoms with no names: the baseline of Faruqui et al.",
		ArgsUsage: "VECTORS -o MODEL.npz",
		Description: examples(vectorsHelp+"\nThe model works as any other does, and wordeq dim shows what an atom means.",
			"wordeq learn en.vec -o learned.npz",
			"wordeq learn en.vec -o positive.npz --nonneg --alpha 0.2",
			"wordeq encode rare.vec -o rare.npz --basis learned.npz"),
		Flags: slices.Concat([]cli.Flag{outputFlag("the model")}, inputFlags(), []cli.Flag{
			&cli.IntFlag{Name: "size", Usage: "learn `N` atoms", DefaultText: fmt.Sprint(basis.DefaultSize), Action: upTo("size", many)},
			&cli.IntFlag{Name: "top", Value: wordeq.DefaultTop, Usage: "learn from the `N` most frequent words", Action: upTo("top", many)},
		}, pick(basisFlags(), "frequencies"), trainingFlags(fmt.Sprint(wordeq.DefaultLearningRounds)),
			pick(solverFlags(), "alpha", "tol", "nonneg", "refit", "backend", "devices", "solver", "threads")),
		Action: withVectors(func(c *cli.Context, ui *console, source vectors.Source, o wordeq.Options, path string) error {
			rounds := cmp.Or(c.Int("rounds"), wordeq.DefaultLearningRounds)
			learner := wordeq.Learner{Rounds: rounds, Seed: uint64(c.Int("seed")), Round: roundPrinter(ui, rounds)}
			report, err := learner.EncodeFile(c.Context, source, path, o)
			if err != nil {
				return err
			}
			report.Seconds.Since("total", ui.start)
			return ui.result(report, summary("words", path, report))
		}),
	}
}

func trainingFlags(defaultRounds string) []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "rounds", DefaultText: defaultRounds, Usage: "train for `N` rounds", Action: upTo("rounds", 1_000_000)},
		&cli.IntFlag{Name: "seed", Value: 1, Usage: "seed the random choices with `N`", Action: upTo("seed", many)},
	}
}

// pick returns the flags that have these names.
func pick(flags []cli.Flag, names ...string) []cli.Flag {
	return slices.DeleteFunc(flags, func(f cli.Flag) bool { return !slices.Contains(names, f.Names()[0]) })
}

// roundPrinter shows the objective as training goes. A log gets it too, unless a program is reading.
func roundPrinter(ui *console, rounds int) func(int, float64) {
	return func(round int, objective float64) {
		if ui.showProgress || !ui.json {
			ui.notice(fmt.Sprintf("round %d of %d: objective %.6g", round, rounds, objective))
		}
	}
}
