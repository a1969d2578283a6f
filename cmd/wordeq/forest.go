package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/forest"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
)

func forestCommand() *cli.Command {
	settings := forest.DefaultSettings(forest.Batch)
	return &cli.Command{
		Name:      "forest",
		Usage:     "learn word codes whose dimensions form trees, from raw text",
		ArgsUsage: "CORPUS|COUNTS.npz -o FOREST.npz",
		Description: examples("CORPUS is text, plain or compressed, and - is standard input. Pairs never span a line end.\n"+
			"An interrupted run leaves FOREST.npz.checkpoint, from which the same command resumes.\n"+
			"The paper's own settings are --subsample 0 --flat --smoothing 1 --balance 0.",
			"wordeq forest wiki.txt.xz -o forest.npz --save-counts counts.npz",
			"wordeq forest counts.npz -o wide.npz --trees 40",
			"wordeq show forest.npz horse trumpet --plot trees.svg"),
		Flags: slices.Concat([]cli.Flag{
			outputFlag("the model"),
			&cli.IntFlag{Name: "trees", Value: 4, Usage: "grow `N` trees", Action: upTo("trees", forest.MaxNodes)},
			&cli.StringFlag{Name: "branching", Value: "4,2", Usage: "give a node so many children at each depth: a `LIST`"},
			choiceFlag("method", forest.Methods),
			choiceFlag("penalty", []string{"tree", "l1"}),
			&cli.Float64Flag{Name: "alpha", Value: settings.Alpha, Usage: "the penalty `α`, the paper's λ; a larger one gives more zeros"},
			&cli.Float64Flag{Name: "smoothing", Value: settings.Smoothing, Usage: "raise the contexts' counts to this `POWER` in the PMI"},
			&cli.Float64Flag{Name: "balance", Value: settings.Balance, Usage: "divide each dimension by this `POWER` of its typical size"},
		}, trainingFlags(fmt.Sprintf("%d, or %d if stochastic", settings.Rounds, forest.DefaultRounds[forest.Stochastic])), countingFlags(), []cli.Flag{
			&cli.StringFlag{Name: "save-counts", Usage: "keep the counts in `COUNTS.npz`, to use in place of the corpus"},
			&cli.DurationFlag{Name: "checkpoint-every", Value: time.Minute, Usage: "save the work after a round, once this `TIME` has passed"},
		}, pick(solverFlags(), "backend", "devices", "threads")),
		Action: withConsole(growForest),
	}
}

func countingFlags() []cli.Flag {
	how := forest.DefaultCounting
	return []cli.Flag{
		&cli.IntFlag{Name: "window", Value: how.Window, Usage: "count `N` words to each side", Action: upTo("window", forest.MaxWindow)},
		&cli.IntFlag{Name: "min-count", Value: how.MinCount, Usage: "merge words seen under `N` times into " + forest.Rare, Action: upTo("min-count", many)},
		&cli.IntFlag{Name: "max-words", Value: how.MaxWords, Usage: "merge all but the `N` most frequent words likewise", Action: upTo("max-words", many)},
		&cli.Float64Flag{Name: "subsample", Value: how.Subsample, Usage: "thin out words that are over this `SHARE` of the text; 0 keeps all"},
		switchFlag("flat", "count far pairs as fully as near ones"),
		switchFlag("cased", "keep capital letters"),
	}
}

func growForest(c *cli.Context, ui *console) error {
	if c.NArg() != 1 {
		return usagef(c, "forest takes one corpus, not %d; for several, pipe them in: cat *.txt | wordeq forest -", c.NArg())
	}
	o, err := forestOptions(c)
	if err != nil {
		return usagef(c, "%v", err)
	}
	job, path, err := prepare(c, ui)
	if err != nil {
		return err
	}
	o.Options = forest.Options{
		Observer: forest.Observer{Notice: ui.notice, Progress: ui.progress, Round: roundPrinter(ui, o.Settings.Rounds)},
		Backend:  job.Backend, Checkpoint: forest.Checkpoint{Path: path + ".checkpoint", Every: c.Duration("checkpoint-every")},
	}
	if o.SaveCounts != "" {
		if samePath(o.SaveCounts, path) {
			return usagef(c, "--save-counts and -o name the same file")
		}
		if err := files.CheckOutput(o.SaveCounts, c.Args().First()); err != nil {
			return err
		}
	}
	r, err := wordeq.Forest(c.Context, c.Args().First(), path, o)
	if stopped, ok := errors.AsType[*forest.InterruptedError](err); ok {
		return errors.New(stopped.Error()) // without its cause, which would read "nothing was written"
	} else if err != nil {
		return err
	}
	r.Seconds.Since("total", ui.start)
	return ui.result(r, fmt.Sprintf("%s: %d words from %d tokens, %d dimensions, %.0f%% nonzero (%s, %.2f s)",
		path, r.Words, r.Tokens, r.Dimensions, 100*r.MeanTerms/float64(r.Dimensions), r.Backend, r.Seconds["total"]))
}

func samePath(a, b string) bool {
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

func forestOptions(c *cli.Context) (o wordeq.ForestOptions, err error) {
	o.SaveCounts = c.String("save-counts")
	o.Counting = model.Counting{
		Window: c.Int("window"), MinCount: c.Int("min-count"), MaxWords: c.Int("max-words"),
		Subsample: c.Float64("subsample"), Flat: c.Bool("flat"), Cased: c.Bool("cased"),
	}
	method := c.String("method")
	o.Settings = forest.Settings{
		Training: model.Training{Method: method, Rounds: cmp.Or(c.Int("rounds"), forest.DefaultRounds[method]), Seed: uint64(c.Int("seed"))},
		Alpha:    c.Float64("alpha"), Smoothing: c.Float64("smoothing"), Balance: c.Float64("balance"),
	}
	if c.IsSet("save-counts") && !forest.IsCounts(o.SaveCounts) {
		return o, errors.New("--save-counts takes a name that ends in .npz")
	}
	if method == forest.Stochastic && (c.String("backend") == "cuda" || c.IsSet("devices")) {
		return o, errors.New("--method stochastic runs only on the CPU")
	}
	for _, flag := range countingFlags() {
		if name := flag.Names()[0]; c.IsSet(name) && forest.IsCounts(c.Args().First()) {
			return o, fmt.Errorf("--%s has no effect on saved counts", name)
		}
	}
	var branching []int
	for field := range strings.SplitSeq(c.String("branching"), ",") {
		children, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil {
			return o, fmt.Errorf("--branching takes whole numbers such as 4,2, not %q", c.String("branching"))
		}
		branching = append(branching, children)
	}
	if o.Settings.Forest, err = forest.Shape(c.Int("trees"), branching); err != nil {
		return o, err
	}
	if c.String("penalty") == "l1" { // as many dimensions, each a root
		o.Settings.Forest = slices.Repeat(lasso.Forest{lasso.None}, len(o.Settings.Forest))
	}
	return o, cmp.Or(forest.CheckCounting(o.Counting), o.Settings.Check())
}
