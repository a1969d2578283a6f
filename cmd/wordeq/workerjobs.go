package main

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cmd/wordeq/internal/omp"
	"github.com/wordeq/wordeq/internal/backends"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/standin"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

// pythonCommands are those that a worker runs. The first few exist nowhere else.
var pythonCommands = map[string]func() *cli.Command{
	"solve":    func() *cli.Command { return jobCommand("solve", solveInMemory, solverFlags()...) },
	"omp":      func() *cli.Command { return jobCommand("omp", solveInMemory, solverFlags()...) },
	"row":      func() *cli.Command { return jobCommand("row", showRow) },
	"describe": func() *cli.Command { return jobCommand("describe", modelFacts) },
	"names":    func() *cli.Command { return jobCommand("names", modelNames) },
	"save":     func() *cli.Command { return jobCommand("save", saveInput) },

	"encode": encodeCommand, "sweep": sweepCommand, "show": showCommand, "dim": dimCommand, "similar": similarCommand,
	"explain": explainCommand, "compare": compareCommand, "edit": editCommand,
}

func jobCommand(name string, action func(*cli.Context, *console) error, flags ...cli.Flag) *cli.Command {
	return &cli.Command{Name: name, Flags: flags, Action: withConsole(action)}
}

// solveInMemory takes ATOMS SIGNALS. Unlike solve, it keeps the atoms on the backend for the next
// call, and gives the codes as bare arrays, since a zip would take longer than one signal does.
func solveInMemory(c *cli.Context, ui *console) error {
	o, err := jobOptions(c, ui)
	if err != nil {
		return err
	}
	if c.Command.Name == "omp" {
		o.Backend = omp.Backend{}
	}
	signals, err := vectors.OpenArray(c.Context, c.Args().Get(1))
	if err != nil {
		return err
	}
	defer func() { _ = signals.Close() }()
	codes, report, err := solveOn(c.Context, c.Args().First(), signals, o)
	if err != nil {
		return err
	}
	return cmp.Or(sendCodes(c.Context, codes), ui.result(map[string]int{"atoms": codes.Cols, "unconverged": report.Unconverged}))
}

func solveOn(ctx context.Context, path string, signals wordeq.Signals, o wordeq.Options) (matrix.Sparse, wordeq.Report, error) {
	if !standin.IsKept(path) {
		atoms, err := vectors.ReadArray(ctx, path)
		if err != nil {
			return matrix.Sparse{}, wordeq.Report{}, err
		}
		return wordeq.Solve(ctx, atoms, signals, o)
	}
	coder, err := standin.Load(path, func(string) (*lasso.Coder, error) { return loadCoder(ctx, path, o) })
	if err != nil {
		return matrix.Sparse{}, wordeq.Report{}, err
	}
	if rows, _ := signals.Shape(); rows == 1 { // in a loop over vectors, an empty code is no news
		warn := o.Warn
		o.Warn = func(warning error) {
			if !isType[wordeq.EmptyCodesError](warning) {
				warn(warning)
			}
		}
	}
	return wordeq.SolveWith(ctx, coder, signals, o)
}

// loadCoder takes any GPU for auto, since a coder's work is not known in advance.
func loadCoder(ctx context.Context, path string, o wordeq.Options) (*lasso.Coder, error) {
	backend, release, err := backends.Start(o.Backend, nil, o.Notice)
	if err != nil {
		return nil, err
	}
	defer release()
	atoms, err := vectors.ReadArray(ctx, path)
	if err != nil {
		return nil, err
	}
	return lasso.NewCoder(backend, atoms)
}

func sendCodes(ctx context.Context, codes matrix.Sparse) error {
	return cmp.Or(
		copyTo(ctx, "indptr", bytes.NewReader(npy.Bytes(append([]int64{0}, codes.Ends...)))),
		copyTo(ctx, "indices", bytes.NewReader(npy.Bytes(codes.Indices))),
		copyTo(ctx, "data", bytes.NewReader(npy.Bytes(codes.Data))))
}

func copyTo(ctx context.Context, path string, content io.Reader) error {
	return files.Write(ctx, path, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}

func modelFacts(c *cli.Context, ui *console) error {
	m, err := loadKept(c.Args().First())
	if err != nil {
		return err
	}
	return ui.result(map[string]any{"meta": m.Meta, "words": len(m.Words), "labels": len(m.Labels)})
}

func modelNames(c *cli.Context, ui *console) error {
	m, err := loadKept(c.Args().First())
	if err != nil {
		return err
	}
	texts := func(names []string) []model.Text {
		list := make([]model.Text, len(names))
		for i, name := range names {
			list[i] = model.Text(name)
		}
		return list
	}
	return ui.result(map[string]any{"words": texts(m.Words), "labels": texts(m.Labels)})
}

// showRow takes MODEL ROW. It is show for a row whose name may not be its alone.
func showRow(c *cli.Context, ui *console) error {
	m, err := loadWords(c.Args().First())
	if err != nil {
		return err
	}
	row, err := strconv.Atoi(c.Args().Get(1))
	if err != nil {
		return err
	}
	q := search.Query{Equation: m.EquationAt(row), Rows: []int{row}}
	return ui.result([]search.Answer{search.New(m).Answer(q, 0)}, equationLines(m, q.Equation, 0)...)
}

// saveInput takes INPUT PATH, and writes the file whole or not at all.
func saveInput(c *cli.Context, _ *console) error {
	return copyTo(c.Context, c.Args().Get(1), standin.Input(c.Args().First()))
}
