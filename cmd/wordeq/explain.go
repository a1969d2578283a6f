package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/top"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "write any vectors, such as directions, neurons or sentences, as sums of named atoms",
		ArgsUsage: "VECTORS --atoms SOURCE",
		Description: examples("SOURCE is vectors, every row of which is an atom, or a model. A row's result depends on neither\n"+
			"its name nor its length, and terms that do no better than chance are left out.\n"+vectorsHelp,
			"wordeq explain gpt2 --tensor h.10.mlp.c_proj.weight --atoms gpt2 --best 20",
			"wordeq explain steering.npy --atoms gpt2 --signed",
			"wordeq explain sentences.npy --words sentences.txt --atoms words.npy --atom-words words.txt -o sentences.npz"),
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "atoms", Usage: "take the atoms from `FILE`: vectors, a model's folder, or a model"},
			&cli.StringFlag{Name: "atom-words", Usage: "name the atoms of a bare matrix by `FILE`"},
			&cli.StringFlag{Name: "atom-tensor", Usage: "take the atoms from the matrix `NAME`"},
			&cli.IntFlag{Name: "atom-limit", Usage: "take only the first `N` atoms", DefaultText: "all", Action: upTo("atom-limit", many)},
			&cli.IntFlag{Name: "terms", Value: explain.DefaultTerms, Usage: "give each row at most `K` terms", Action: upTo("terms", many)},
			switchFlag("signed", "allow negative terms"),
			switchFlag("all-terms", "keep the terms that do no better than chance too"),
			&cli.BoolFlag{Name: "centre", Aliases: []string{"center"}, Usage: "take the rows' own mean off each; --centre=false accepts any offset", DisableDefaultText: true},
			&cli.IntFlag{Name: "best", Usage: "list only the `N` best explained rows, the best first", DefaultText: "all, in order", Action: upTo("best", many)},
			outputFlag("a model of all the rows"), onlyFlag(),
		}, rawFlags(), backendFlags()),
		Action: withConsole(explainRows),
	}
}

func explainRows(c *cli.Context, ui *console) error {
	switch {
	case c.NArg() != 1 || c.String("atoms") == "":
		return usagef(c, "explain takes one vector file, and its atoms as --atoms SOURCE")
	case c.Args().First() == "-" && c.String("atoms") == "-":
		return usagef(c, "standard input cannot give both the vectors and the atoms")
	}
	job, err := jobOptions(c, ui)
	if err == nil && c.IsSet("output") {
		err = files.CheckOutput(c.String("output"), inputPaths(c)...)
	}
	if err != nil {
		return err
	}
	rows, done, err := openRaw(c, c.Args().First(), ui.notice)
	if err != nil {
		return err
	}
	defer done()
	source, free, err := applyLists(c, ui, rows, &job)
	if err != nil {
		return err
	}
	defer free()
	atoms, err := readAtoms(c, ui)
	if err != nil {
		return err
	}
	out := newExplanations(c, ui)
	defer out.close()
	report, err := explain.Each(c.Context, source, atoms, explain.Options{
		Terms: c.Int("terms"), Signed: c.Bool("signed"), AllTerms: c.Bool("all-terms"),
		Centre: c.Bool("centre"), KeepOffset: c.IsSet("centre"),
		Only: job.Only, Backend: job.Backend, Notice: ui.notice, Progress: ui.progress,
	}, out.add)
	if err != nil {
		return unlessUnread(err)
	}
	return out.finish(c, report)
}

// The advice for a file of vectors names their flags, and not the atoms'.
var atomFlags = strings.NewReplacer("--words", "--atom-words", "--tensor", "--atom-tensor", "--limit", "--atom-limit")

func readAtoms(c *cli.Context, ui *console) (atoms *model.Model, err error) {
	path := c.String("atoms")
	source, err := vectors.Open(c.Context, path, vectors.Options{
		Words: c.String("atom-words"), Tensor: c.String("atom-tensor"), Limit: c.Int("atom-limit"), Columns: columnChoices(c), Notice: ui.notice,
	})
	if errors.Is(err, vectors.ErrSparse) {
		if slices.ContainsFunc([]string{"atom-words", "atom-tensor", "atom-limit"}, c.IsSet) {
			return nil, usagef(c, "--atom-words, --atom-tensor and --atom-limit are for vectors, and %s is a model", path)
		}
		return model.Load(path)
	}
	if err == nil {
		defer func() { _ = source.Close() }()
		atoms, err = explain.ReadAtoms(c.Context, source)
	}
	if advice := adviceFor(err); advice != "" {
		return nil, errors.New(err.Error() + atomFlags.Replace(advice))
	}
	if err == nil && atoms.Meta.Numbered {
		ui.notice("the atoms have no names, so they go by their numbers; --atom-words names them")
	}
	return atoms, err
}

// explanation is a row as explain prints it.
type explanation struct {
	Row int `json:"row"`
	search.Answer
}

// explanations takes the rows as they are solved, to print them, rank them or save them.
type explanations struct {
	ui      *console
	path    string
	listAll bool
	best    top.List[explanation] // its N is 0 if there is no ranking

	basis     *model.Model
	writer    *model.Writer
	list      *listing
	rows      int
	explained float64 // summed over the rows
}

func newExplanations(c *cli.Context, ui *console) *explanations {
	e := &explanations{ui: ui, path: c.String("output"), list: &listing{ui: ui}}
	e.best.N = c.Int("best")
	e.listAll = e.best.N == 0 && (e.path == "" || ui.json)
	return e
}

func (e *explanations) close() {
	if e.writer != nil {
		_ = e.writer.Close()
	}
}

func (e *explanations) add(part *model.Model) (err error) {
	if e.basis == nil {
		e.basis = part.Basis()
		if e.path != "" {
			e.writer, err = model.NewWriter(e.path, part)
		}
	}
	space := search.New(part)
	for i := 0; i < len(part.Words) && err == nil; i++ {
		q := space.At(i)
		row := func() explanation { return explanation{e.rows + i, space.Answer(q, 0)} }
		e.explained += q.Explained
		if e.best.N > 0 {
			e.best.Add(q.Explained, row)
		} else if e.listAll {
			err = e.print(row())
		}
	}
	e.rows += len(part.Words)
	if err == nil && e.writer != nil {
		err = e.writer.Append(model.Rows{Words: part.Words, Codes: part.Codes, Scale: part.Scale, Error: part.Error})
	}
	if err != nil {
		return err
	}
	if e.writer != nil { // the model is wanted, even if the list no longer is
		return unlessUnread(e.list.flush())
	}
	return e.list.flush()
}

func (e *explanations) print(row explanation) error {
	equation := model.Equation{Word: string(row.Word), Terms: row.Terms, Explained: float64(*row.Explained)}
	if e.best.N > 0 && equation.Word != strconv.Itoa(row.Row) { // its place no longer tells its number
		equation.Word = fmt.Sprintf("#%d %s", row.Row, equation.Word)
	}
	return e.list.add(row, func() []string { return equationLines(e.basis, equation, 0) })
}

func (e *explanations) finish(c *cli.Context, report wordeq.Report) error {
	if e.writer != nil {
		if err := e.ui.save(report.Seconds, func() error { return e.writer.Commit(c.Context) }); err != nil {
			return err
		}
	}
	if !e.listAll && e.best.N == 0 {
		return e.ui.result(report, e.summary(report))
	}
	if e.best.N > 0 {
		for _, row := range e.best.Items() {
			if err := e.print(row); err != nil {
				return err
			}
		}
	}
	return e.list.end()
}

func (e *explanations) summary(r wordeq.Report) string {
	return fmt.Sprintf("%s: %d rows, %d with a term; they explain %.0f%% on average, chance %.0f%% (%s, %.2f s)",
		e.path, r.Words, r.Words-r.Empty, 100*e.explained/float64(e.rows), 100*e.basis.Meta.Chance, r.Backend, r.Seconds["total"])
}
