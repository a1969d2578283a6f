package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
)

var sweepCommand = command{
	usage:   "sweep VECTORS",
	summary: "encode at many α, for the curve of error against nonzeros",
	about: `The vectors are read once and held in memory. A method is readable, topics, paper, cover or learn,
with +refit or +nonneg if you like.`,
	examples: `
wordeq sweep en.vec --alphas 0.1,0.2,0.35 -o sweep.csv --plot sweep.svg
wordeq sweep en.vec --methods readable,paper,cover+refit,learn --sample 3000 --plot sweep.png
wordeq sweep en.vec --eval questions-words.txt --space rebuilt --save-models models`,
	request: &sweepRequest{Alphas: []float64{0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55}},
}

type sweepRequest struct {
	Vectors input     `use:"operand"`
	Output  output    `short:"o" help:"write the table, as CSV, to FILE"`
	Alphas  []float64 `help:"encode at each α in LIST"`
	Methods []string  `overrides:"method select refit nonneg" help:"draw a curve for each method in LIST (default as the other flags say)"`
	Plot    output    `help:"draw the curves in FILE, a .svg or .png"`
	Eval    paths     `as:"SET" help:"score each model on the analogy or similarity SET; it may be repeated"`
	spaceOption
	Sample        int    `help:"encode only N random words, for a quick curve (default all)"`
	SaveModels    string `as:"FOLDER" help:"keep each model in FOLDER, as METHOD-ALPHA.npz"`
	encodeOptions `without:"alpha terms"`
}

func (r *sweepRequest) run(s *session) error {
	plan, err := r.plan(s)
	if err != nil {
		return err
	}
	sets, err := openSets(s, r.Eval, r.Column)
	if err != nil {
		return err
	}
	if err := r.checkOutputs(s, plan); err != nil {
		return err
	}
	source, err := s.open(r.Vectors, r.reading(s))
	if err != nil {
		return err
	}
	var rows sweepTable
	var noted bool
	plan.Each = func(p wordeq.Point, m *model.Model) error {
		scores, err := r.score(s, m, sets)
		noted = noted || len(sets) > 0 && noteCodesScored(s, m)
		rows = append(rows, sweepRow{p, scores})
		if err == nil && r.SaveModels != "" {
			err = m.Save(s.ctx, r.modelPath(p.Method, p.Alpha))
		}
		return err
	}
	if _, err := wordeq.Sweep(s.ctx, source, plan); err != nil {
		return err
	}
	return cmp.Or(s.result(rows, rows.lines()...), rows.save(s.ctx, r.Output.path, r.Plot.path))
}

func (r *sweepRequest) plan(s *session) (wordeq.Plan, error) {
	plan := wordeq.Plan{Alphas: r.Alphas, Sample: r.Sample, Notice: s.notice, Progress: s.progress}
	for _, alpha := range r.Alphas {
		if (lasso.Params{Alpha: alpha}).Check() != nil {
			return plan, usagef(`%s takes positive numbers with decimal points, as in 0.1,0.2, not "%g"`, s.flag("alphas"), alpha)
		}
	}
	o, err := r.encoding(s)
	if r.Methods == nil {
		plan.Methods = []wordeq.Method{{Name: methodName(o), Options: o}}
	}
	for _, name := range splitList(strings.ToLower(strings.Join(r.Methods, ","))) {
		m := wordeq.Method{Name: name, Options: o}
		for i, part := range strings.Split(name, "+") {
			switch {
			case i == 0 && part == string(model.Readable):
			case i == 0 && slices.Contains(basis.Selections, part):
				m.Paper, m.Select, m.Lemmas = true, basis.Selection(part), nil
			case i == 0 && part == string(model.Topics):
				m.Topics = true
			case i == 0 && part == "learn":
				m.Learned = true
			case i > 0 && part == "refit":
				m.Refit = true
			case i > 0 && part == "nonneg":
				m.Penalty = lasso.NonNegative
			default:
				return plan, usagef("a method is readable, topics, paper, cover or learn, with +refit or +nonneg if you like, not %q", name)
			}
		}
		plan.Methods = append(plan.Methods, m)
	}
	return plan, err
}

func methodName(o wordeq.Options) string {
	name := string(model.Readable)
	if o.Topics {
		name = string(model.Topics)
	} else if o.Paper {
		name = string(cmp.Or(o.Select, basis.Paper))
	}
	if o.Basis != nil || o.BasisWords != nil {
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

func (r *sweepRequest) modelPath(method string, alpha float64) string {
	return filepath.Join(r.SaveModels, fmt.Sprintf("%s-%g.npz", method, alpha))
}

func (r *sweepRequest) checkOutputs(s *session, plan wordeq.Plan) (err error) {
	if r.SaveModels == "" {
		return nil
	}
	err = os.MkdirAll(r.SaveModels, 0o777)
	for _, method := range plan.Methods {
		for _, alpha := range plan.Alphas {
			err = cmp.Or(err, files.CheckOutput(r.modelPath(method.Name, alpha), s.inputs...))
		}
	}
	return err
}

func (r *sweepRequest) score(s *session, m *model.Model, sets []*eval.Set) (scores []eval.Score, err error) {
	if len(sets) == 0 {
		return nil, nil
	}
	space, err := r.spaceOf(m)
	for i := 0; i < len(sets) && err == nil; i++ {
		var score eval.Score
		score, err = sets[i].Score(s.ctx, space, nil)
		score.Sections = nil
		scores = append(scores, score)
	}
	return scores, err
}
