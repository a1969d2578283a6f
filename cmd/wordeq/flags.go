package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/backends"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

const maxThreads = 4096

func outputFlag(what string) cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write " + what + " to `FILE`"}
}

func threadsFlag() cli.Flag {
	return &cli.IntFlag{Name: "threads", Usage: "use `N` cores", DefaultText: "all", Action: upTo("threads", maxThreads)}
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

const many = 1<<31 - 1

// inputFlags say how to read a file of vectors.
func inputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "words", Usage: "name the rows of a bare matrix by `FILE`: a name a line, or a vocab.json"},
		&cli.StringFlag{Name: "tensor", Usage: "read the matrix `NAME` of a .safetensors or of a model's folder"},
		columnFlag(),
		&cli.IntFlag{Name: "limit", Usage: "read only the first `N` words", DefaultText: "all", Action: upTo("limit", many)},
	}
}

func onlyFlag() cli.Flag {
	return &cli.StringFlag{Name: "only", Usage: "take only the words that `FILE` lists, one a line"}
}

var methods = []string{string(model.Readable), "paper"}

func methodFlag() cli.Flag { return choiceFlag("method", methods) }

func basisFlags() []cli.Flag {
	return []cli.Flag{
		methodFlag(),
		&cli.IntFlag{Name: "top", Value: wordeq.DefaultTop, Usage: "build the basis from the `N` most frequent words", Action: upTo("top", many)},
		&cli.IntFlag{Name: "size", Usage: "keep `N` basis words", DefaultText: fmt.Sprintf("every lemma; %d for --method paper", basis.DefaultSize), Action: upTo("size", many)},
		&cli.StringFlag{Name: "select", Usage: "choose the basis words of --method paper by `NAME`: one of paper, cover", Action: oneOf("select", basis.Selections)},
		&cli.StringFlag{Name: "basis-words", Usage: "take the basis words from `FILE`, one a line"},
		&cli.StringFlag{Name: "axes", Usage: "add or replace axes by `FILE`, with lines such as GENDER: man:woman king:queen"},
		&cli.StringFlag{Name: "frequencies", Usage: "find the most frequent words by `FILE`: a word and its count a line"},
		&cli.StringFlag{Name: "pos", Usage: "take parts of speech from `FILE`: a word and its tag a line"},
		switchFlag("no-grammar", "use no grammar and no English lexicon"),
	}
}

func reuseFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "basis", Usage: "reuse the basis of the model in `FILE`"},
		switchFlag("trust-basis", "accept a --basis from another embedding, if the spaces are aligned"),
	}
}

func solverFlags() []cli.Flag {
	return append([]cli.Flag{
		&cli.Float64Flag{Name: "alpha", Value: wordeq.DefaultAlpha, Usage: "the penalty `α`; a larger one gives fewer terms"},
		&cli.Float64Flag{Name: "tol", Value: lasso.DefaultTolerance, Usage: "stop each code at this relative duality `GAP`"},
		switchFlag("nonneg", "allow no negative terms, apart from the axes (on in the readable method, unless =false)"),
		switchFlag("refit", "refit each code's terms by least squares (on in the readable method, unless =false)"),
		&cli.IntFlag{Name: "terms", Usage: "give each code at most `K` word terms, refitted, in place of --alpha", DefaultText: "no limit", Action: upTo("terms", many)},
		choiceFlag("solver", lasso.Forms),
	}, backendFlags()...)
}

func backendFlags() []cli.Flag {
	return []cli.Flag{
		choiceFlag("backend", backends.Names),
		&cli.IntSliceFlag{Name: "devices", Usage: "share the job among the GPUs in `LIST`, such as 0,1", DefaultText: "the first"},
		threadsFlag(),
	}
}

func choiceFlag(name string, choices []string) cli.Flag {
	return &cli.StringFlag{Name: name, Value: choices[0], Usage: "`NAME`: one of " + strings.Join(choices, ", "), Action: oneOf(name, choices)}
}

func oneOf(name string, choices []string) func(*cli.Context, string) error {
	return func(c *cli.Context, choice string) error {
		if !slices.Contains(choices, choice) {
			return usagef(c, "--%s must be one of %s, not %q", name, strings.Join(choices, ", "), choice)
		}
		return nil
	}
}

func upTo(name string, most int) func(*cli.Context, int) error {
	return func(c *cli.Context, n int) error {
		if n < 1 || n > most {
			return usagef(c, "--%s must be from 1 to %d, not %d", name, most, n)
		}
		return nil
	}
}

// In each row the first flag leaves nothing for the others to do.
var overrides = [][]string{
	{"basis", "top", "size", "frequencies", "pos", "no-grammar", "select", "basis-words", "axes", "methods"},
	{"basis-words", "size", "select", "methods"},
	{"methods", "method", "select", "refit", "nonneg"},
	{"no-grammar", "pos"},
	{"terms", "alpha"},
}

// jobOptions reads whichever of the flags above a command has, and the files that they name.
func jobOptions(c *cli.Context, ui *console) (o wordeq.Options, err error) {
	o = wordeq.Options{
		Top: c.Int("top"), Size: c.Int("size"), NoGrammar: c.Bool("no-grammar"), TrustBasis: c.Bool("trust-basis"),
		Select: basis.Selection(c.String("select")),
		Paper:  c.String("method") == "paper" || c.IsSet("select"),
		Signed: c.IsSet("nonneg") && !c.Bool("nonneg"), NoRefit: c.IsSet("refit") && !c.Bool("refit"),
		Notice: ui.notice, Progress: ui.progress, Warn: func(warning error) { ui.notice(warning.Error() + adviceFor(warning)) },
	}
	if c.IsSet("select") && c.IsSet("method") && c.String("method") != "paper" {
		return o, usagef(c, "--select has no effect with --method %s", c.String("method"))
	}
	if o.Params, err = solverParams(c); err != nil {
		return o, usagef(c, "%v", err)
	}
	for _, flags := range overrides {
		if i := slices.IndexFunc(flags[1:], c.IsSet); c.IsSet(flags[0]) && i >= 0 {
			return o, usagef(c, "--%s has no effect with --%s", flags[1+i], flags[0])
		}
	}
	runtime.GOMAXPROCS(c.Int("threads")) // 0 changes nothing
	if level := os.Getenv("WORDEQ_SIMD"); level != "" {
		if err := simd.Use(level); err != nil {
			return o, fmt.Errorf("WORDEQ_SIMD: %w", err)
		}
	}
	if c.String("backend") != "" { // a command without the flag solves nothing, and need not wake a GPU
		o.Backend, err = chooseBackend(c)
	}
	if err == nil && c.IsSet("pos") {
		o.Lexicon, err = basis.ReadLexicon(c.Context, c.String("pos"), ui.noticeOn(c.String("pos")), columnChoices(c)...)
	}
	if err == nil && c.IsSet("frequencies") {
		o.Frequencies, err = basis.ReadFrequencies(c.Context, c.String("frequencies"), ui.noticeOn(c.String("frequencies")), columnChoices(c)...)
	}
	if err == nil && c.IsSet("axes") {
		o.Axes, err = basis.ReadAxes(c.Context, c.String("axes"))
	}
	if err == nil && c.IsSet("basis") {
		o.Basis, err = model.Load(c.String("basis"))
	}
	if err == nil && o.Basis != nil && c.IsSet("method") && o.Paper == (o.Basis.Kind() == model.Readable) {
		err = usagef(c, "--basis brings its own method, and it is not %s", c.String("method"))
	}
	return o, err
}

// chooseBackend returns nil for auto, which depends on the size of the job.
func chooseBackend(c *cli.Context) (lasso.Backend, error) {
	if c.IsSet("devices") && c.String("backend") == "cpu" {
		return nil, usagef(c, "--devices has no effect with --backend cpu")
	}
	return backends.Named(c.String("backend"), c.IntSlice("devices"))
}

func solverParams(c *cli.Context) (lasso.Params, error) {
	p := lasso.Params{Alpha: wordeq.DefaultAlpha, Tolerance: c.Float64("tol"), Refit: c.Bool("refit"), Terms: c.Int("terms")}
	if c.IsSet("alpha") {
		p.Alpha = c.Float64("alpha")
	}
	if c.IsSet("solver") {
		p.Form = lasso.Form(slices.Index(lasso.Forms, c.String("solver")))
	}
	if c.Bool("nonneg") {
		p.Penalty = lasso.NonNegative
	}
	if c.IsSet("tol") && p.Tolerance == 0 {
		return p, errors.New("the tolerance must lie between 0 and 1, not 0")
	}
	err := p.Check()
	if !c.IsSet("alpha") {
		p.Alpha = 0 // which leaves the library free to choose
	}
	return p, err
}

// prepare returns a job's options and the path of its output, which is safe to write.
func prepare(c *cli.Context, ui *console) (o wordeq.Options, path string, err error) {
	if path = c.String("output"); path == "" {
		return o, "", usagef(c, "name the output with -o FILE")
	}
	if o, err = jobOptions(c, ui); err != nil {
		return o, "", err
	}
	return o, path, files.CheckOutput(path, inputPaths(c)...)
}

// inputPaths returns the operands, and every file that a flag names for reading.
func inputPaths(c *cli.Context) []string {
	paths := c.Args().Slice()
	for _, flag := range c.Command.Flags {
		if text, ok := flag.(*cli.StringFlag); ok && text.Name != "output" && strings.Contains(text.Usage, "`FILE`") {
			paths = append(paths, c.String(text.Name))
		}
	}
	var files []string
	for _, path := range paths {
		files = append(files, vectors.Files(c.Context, path)...)
	}
	return files
}
