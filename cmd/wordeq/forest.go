package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/forest"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
)

var forestCommand = command{
	usage:   "forest CORPUS|COUNTS.npz -o FOREST.npz",
	summary: "learn word codes whose dimensions form trees, from raw text",
	about: `CORPUS is text, plain or compressed, and - is standard input. Pairs never span a line end.
An interrupted run leaves FOREST.npz.checkpoint, from which the same command resumes.
The paper's own settings are --subsample 0 --flat --smoothing 1 --balance 0.`,
	examples: `
wordeq forest wiki.txt.xz -o forest.npz --save-counts counts.npz
wordeq forest counts.npz -o wide.npz --trees 40
cat *.txt | wordeq forest - -o forest.npz
wordeq show forest.npz horse trumpet --plot trees.svg`,
	request: &forestRequest{
		Trees: 4, Branching: []int{4, 2}, Seed: 1, CheckpointEvery: time.Minute,
		Alpha: training.Alpha, Smoothing: training.Smoothing, Balance: training.Balance,
		Window: counting.Window, MinCount: counting.MinCount, MaxWords: counting.MaxWords, Subsample: counting.Subsample,
	},
}

var training, counting = forest.DefaultSettings(forest.Batch), forest.DefaultCounting

type forestRequest struct {
	Corpus    input   `use:"operand"`
	Output    output  `use:"required" short:"o" help:"write the model to FILE"`
	Trees     int     `max:"4096" help:"grow N trees"`
	Branching []int   `help:"take from LIST how many children a node has at each depth"`
	Method    string  `choices:"batch stochastic" help:"train by the method NAME"`
	Penalty   string  `choices:"tree l1" help:"use the penalty NAME"`
	Alpha     float64 `as:"A" help:"set the penalty α, the paper's λ, to A; a larger one gives more zeros"`
	Smoothing float64 `as:"POWER" help:"raise the contexts' counts to this POWER in the PMI"`
	Balance   float64 `as:"POWER" help:"divide each dimension by this POWER of its typical size"`
	Rounds    int     `max:"1000000" help:"train for N rounds (default 10, or 20 if stochastic)"`
	Seed      int     `help:"seed the random choices with N"`

	Window    int     `help:"count N words to each side"`
	MinCount  int     `help:"merge words seen under N times into #rare#"`
	MaxWords  int     `help:"merge all but the N most frequent words likewise"`
	Subsample float64 `as:"SHARE" help:"thin out words that are over this SHARE of the text; 0 keeps all"`
	Flat      bool    `help:"count far pairs as fully as near ones"`
	Cased     bool    `help:"keep capital letters"`

	SaveCounts      output        `as:"COUNTS.npz" help:"keep the counts in COUNTS.npz, to use in place of the corpus"`
	CheckpointEvery time.Duration `help:"save the work after a round, once this TIME has passed"`
	backendOptions
}

func (r *forestRequest) run(s *session) error {
	o, err := r.job(s)
	if err != nil {
		return usageError{err}
	}
	o.Observer = forest.Observer{Notice: s.notice, Progress: s.progress, Round: roundPrinter(s, o.Settings.Rounds)}
	o.Checkpoint = forest.Checkpoint{Path: r.Output.path + ".checkpoint", Every: r.CheckpointEvery}
	report, err := wordeq.Forest(s.ctx, r.Corpus.path, r.Output.path, o)
	if stopped, ok := errors.AsType[*forest.InterruptedError](err); ok {
		return errors.New(stopped.Error()) // without its cause, which would read "nothing was written"
	} else if err != nil {
		return err
	}
	report.Seconds.Since("total", s.start)
	return s.result(report, fmt.Sprintf("%s: %d words from %d tokens, %d dimensions, %.0f%% nonzero (%s, %.2f s)", r.Output.path,
		report.Words, report.Tokens, report.Dimensions, 100*report.MeanTerms/float64(report.Dimensions), report.Backend, report.Seconds["total"]))
}

func (r *forestRequest) job(s *session) (o wordeq.ForestOptions, err error) {
	o.SaveCounts, o.Backend = r.SaveCounts.path, s.backend
	o.Counting = model.Counting{Window: r.Window, MinCount: r.MinCount, MaxWords: r.MaxWords, Subsample: r.Subsample, Flat: r.Flat, Cased: r.Cased}
	o.Settings = forest.Settings{
		Training: model.Training{Method: r.Method, Rounds: cmp.Or(r.Rounds, forest.DefaultRounds[r.Method]), Seed: uint64(r.Seed)},
		Alpha:    r.Alpha, Smoothing: r.Smoothing, Balance: r.Balance,
	}
	o.Settings.Forest, err = forest.Shape(r.Trees, r.Branching)
	if r.Penalty == "l1" { // as many dimensions, each a root
		o.Settings.Forest = slices.Repeat(lasso.Forest{lasso.None}, len(o.Settings.Forest))
	}
	switch {
	case o.SaveCounts != "" && !forest.IsCounts(o.SaveCounts):
		err = errors.New("--save-counts takes a name that ends in .npz")
	case r.Method == forest.Stochastic && (r.Backend == "cuda" || r.Devices != nil):
		err = errors.New("--method stochastic runs only on the CPU")
	case forest.IsCounts(r.Corpus.path):
		err = cmp.Or(err, s.refuse("has no effect on saved counts", "window", "min-count", "max-words", "subsample", "flat", "cased"))
	}
	return o, cmp.Or(err, forest.CheckCounting(o.Counting), o.Settings.Check())
}
