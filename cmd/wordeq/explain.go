package main

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/top"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

var explainCommand = command{
	usage:   "explain VECTORS --atoms SOURCE",
	summary: "write any vectors, such as directions, neurons or sentences, as sums of named atoms",
	about: `SOURCE is vectors, every row of which is an atom, or a model. A decoder's folder means its output
table with the last norm folded in, and signed terms. A row's result depends on neither its name nor
its length. Terms that only cancel another, or do no better than chance, are left out. A row that
is left with none shows its nearest atoms.
` + vectorsHelp,
	examples: `
wordeq explain gpt2 --tensor h.10.mlp.c_proj.weight --atoms gpt2 --best 20
wordeq explain sae_weights.safetensors --atoms gpt2 -o features.npz
wordeq explain sentences.npy --words sentences.txt --atoms words.npy --atom-words words.txt -o sentences.npz
wordeq explain sentences.npy --words sentences.txt --atoms topics.npz --alpha 0.05 -o sentences.npz`,
	request: &explainRequest{},
}

type explainRequest struct {
	Vectors    input                `use:"operand"`
	Atoms      input                `use:"required" help:"take the atoms from FILE: vectors, a model's folder, or a model"`
	AtomWords  file[*vectors.Names] `python:"names" help:"name the atoms of a bare matrix by FILE"`
	AtomTensor string               `help:"take the atoms from the matrix NAME, as it is stored"`
	AtomLimit  int                  `help:"take only the first N atoms (default all)"`
	Terms      int                  `help:"give each row at most N terms (default 8)"`
	Alpha      float64              `as:"A" overrides:"terms all-terms" help:"solve a lasso with the penalty A and keep all its terms, as features; try 0.05"`
	Signed     bool                 `help:"allow negative terms (on for a decoder's folder, unless =false)"`
	AllTerms   bool                 `help:"keep the terms that only cancel, or do no better than chance, too"`
	Centre     bool                 `short:"center" help:"take the rows' own mean off each; --centre=false accepts any offset"`
	Best       int                  `help:"list only the N best explained rows, the best first (default all, in order)"`
	Output     output               `short:"o" help:"write a model of all the rows to FILE"`
	onlyOption
	rawOptions
	backendOptions
}

func (r *explainRequest) run(s *session) error {
	o := explain.Options{
		Terms: r.Terms, Alpha: r.Alpha, AllTerms: r.AllTerms, Signed: r.Signed, NonNegative: s.given("signed") && !r.Signed,
		Centre: r.Centre, KeepOffset: s.given("centre"),
		Only: r.Only.content, Backend: s.backend, Notice: s.notice, Progress: s.progress,
	}
	if s.given("alpha") && !(r.Alpha > 0) {
		return usagef("%s must be a positive number", s.flag("alpha"))
	}
	atoms, err := r.readAtoms(s)
	if err != nil {
		return err
	}
	rows, err := r.openRaw(s, r.Vectors, r.reading(s), atoms)
	if err != nil {
		return err
	}
	if s.python != nil {
		return s.sendModel(explain.Vectors(s.ctx, rows, atoms, o))
	}
	out := &explanations{session: s, path: r.Output.path, listAll: r.Best == 0 && (r.Output.path == "" || s.json)}
	out.best.N = r.Best
	report, err := explain.Each(s.ctx, rows, atoms, o, out.add)
	if err == nil {
		err = out.finish(report)
	}
	return unlessUnread(err)
}

func (r *explainRequest) readAtoms(s *session) (*model.Model, error) {
	o := readOptions{r.AtomWords, r.AtomTensor, r.columnOption, r.AtomLimit}.reading(s)
	o.Output = true
	source, atoms, err := s.openEither(r.Atoms, o, "atom-words", "atom-tensor", "atom-limit")
	if err == nil && atoms == nil {
		atoms, err = explain.ReadAtoms(s.ctx, source)
		if err == nil && atoms.Meta.Numbered {
			s.notice("the atoms have no names, so they go by their numbers; " + s.flag("atom-words") + " names them")
		}
	}
	return atoms, s.adviseOn(err, "atom-")
}

// explanation is a row as explain prints it.
type explanation struct {
	Row int `json:"row"`
	search.Answer
	Nearest []model.Near `json:"nearest"`
}

func newExplanation(number int, a search.Answer) explanation {
	nearest := append([]model.Near{}, a.NearestAtoms...)
	a.NearestAtoms = nil
	return explanation{number, a, nearest}
}

// explanations takes the rows as they are solved, to print them, rank them or save them. So a long
// list costs no memory.
type explanations struct {
	*session
	path    string
	listAll bool
	best    top.List[explanation] // its N is 0 if there is no ranking

	space             *search.Space // of the latest rows
	writer            *model.Writer
	text              bytes.Buffer // what has yet to be printed
	rows, listed      int
	explained, chance float64 // summed over the rows
}

func (e *explanations) add(part *model.Model) (err error) {
	if e.writer == nil && e.path != "" {
		e.writer, err = model.NewWriter(e.path, part)
		e.opened = append(e.opened, e.writer)
	}
	e.space = search.New(part)
	for i := 0; i < len(part.Words) && err == nil; i++ {
		q := e.space.At(i)
		row := func() explanation { return newExplanation(e.rows+i, e.space.Answer(q, 0)) }
		e.explained += q.Explained
		e.chance += part.ChanceAt(len(q.Terms))
		if e.best.N > 0 {
			e.best.Add(q.Explained, row)
		} else if e.listAll {
			err = e.list(row())
		}
	}
	e.rows += len(part.Words)
	if err != nil || e.writer == nil {
		return cmp.Or(err, e.print(&e.text))
	}
	err = e.writer.Append(part.Rows())
	return cmp.Or(err, unlessUnread(e.print(&e.text))) // the model is wanted, even if the list no longer is
}

func (e *explanations) list(row explanation) error {
	equation := model.Equation{Word: string(row.Word), Terms: row.Terms, Explained: float64(*row.Explained), Nearest: row.Nearest}
	if e.best.N > 0 {
		equation.Word = withNumber(row.Row, equation.Word)
	}
	if e.listed++; !e.json {
		return e.format(&e.text, "", nil, equationLines(e.space, equation, 0))
	}
	if e.listed == 1 {
		e.text.WriteString("[\n  ")
	} else {
		e.text.WriteString(",\n  ")
	}
	err := e.format(&e.text, "  ", row, nil)
	e.text.Truncate(e.text.Len() - len("\n"))
	return err
}

func (e *explanations) finish(r wordeq.Report) error {
	if e.writer != nil {
		if err := e.save(r.Seconds, func() error { return e.writer.Commit(e.ctx) }); err != nil {
			return err
		}
	}
	if !e.listAll && e.best.N == 0 {
		return e.result(r, fmt.Sprintf("%s: %d rows, %d with a term; they explain %.0f%% on average, chance %.0f%% (%s, %.2f s)",
			e.path, r.Words, r.Words-r.Empty, 100*e.explained/float64(e.rows), 100*e.chance/float64(e.rows), r.Backend, r.Seconds["total"]))
	}
	for _, row := range e.best.Items() {
		if err := e.list(row); err != nil {
			return err
		}
	}
	if e.json {
		e.text.WriteString("\n]\n")
	}
	return e.print(&e.text)
}
