package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

var demoCommand = command{
	usage:   "demo [WORD...]",
	summary: "encode a built-in sample and print some equations",
	about:   "The sample is 16,000 English words. Each run builds a basis and encodes them all.",
	examples: `
wordeq demo
wordeq demo winter Einstein --alpha 0.2
wordeq demo -o demo.npz`,
	request: &demoRequest{Shown: strings.Fields("running teachers Mozart hurricane submarine piano vampire dentist Africa")},
}

type demoRequest struct {
	Shown         []string `use:"optional operand"`
	Output        output   `short:"o" help:"write the model to FILE"`
	encodeOptions `only:"limit method seed alpha tol nonneg refit terms solver backend devices threads"`
}

func (r *demoRequest) run(s *session) error {
	o, err := r.encoding(s)
	if err != nil {
		return err
	}
	words, err := sample.Load(cmp.Or(r.Limit, math.MaxInt))
	if err != nil {
		return err
	}
	m, report, err := wordeq.Encode(s.ctx, vectors.InMemory(words), o)
	if err == nil && s.given("output") {
		err = s.save(report.Seconds, func() error { return m.Save(s.ctx, r.Output.path) })
	}
	if err != nil {
		return err
	}
	report.Seconds.Since("total", s.start)

	lines := []string{fmt.Sprintf("Chose a basis of %d %s and encoded %d words (%s, %.1f s).",
		len(m.Labels)-m.Meta.Axes, atomNoun(m), report.Words, report.Backend, report.Seconds["total"]), ""}
	space, all := search.New(m), []search.Answer{}
	queries, unknown := findAll(s, r.Shown, space.Find)
	for _, q := range queries {
		all = append(all, space.Answer(q, 0))
		lines = append(lines, equationLines(space, q.Equation, 0)...)
	}
	lines = append(lines, "", "Try other words: wordeq demo winter Einstein", "Or your own vectors: wordeq encode VECTORS -o MODEL.npz")
	return cmp.Or(s.result(struct {
		wordeq.Report
		Equations []search.Answer `json:"equations"`
	}{report, all}, lines...), unknown)
}
