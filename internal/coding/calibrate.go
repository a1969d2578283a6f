package coding

import (
	"context"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// calibrate finds the chance of an explained basis, or of one with a grammar. It solves random
// directions, unless that basis has met this problem before.
func (e *Encoder) calibrate(ctx context.Context) error {
	explains := e.model.Kind() == model.Explained
	if explains {
		e.lens = &lens{linear.NewScreen(e.atoms), e.model.Lengths}
	}
	before, m, p := e.model.Meta, *e.model, e.Params
	now := e.NewModel()
	known := before.Chance > 0 && before.Terms == now.Meta.Terms && before.Alpha == now.Meta.Alpha &&
		before.NonNegative == now.Meta.NonNegative && before.Refit == now.Meta.Refit && before.Floor == now.Meta.Floor
	if known || !explains && m.Grammar == nil {
		return nil
	}
	signals, split, axisTerms := randomDirections(e.atoms.Cols), e.projector.Centred().Splitter(), make([]float32, e.axes.Rows)
	for i := range signals.Rows {
		split(signals.Row(i), axisTerms, signals.Row(i))
		e.enlarge(signals.Row(i), axisTerms)
	}
	result, err := e.Coder.Solve(ctx, lasso.Batch{Signals: signals}, p)
	if err != nil {
		return err
	}
	if !explains { // words keep all their terms, so only the whole is judged
		p.Terms = 0
	}
	m.Meta.Chance, m.Meta.Gains = measureChance(e.atoms, signals, result, p, now.ChanceQuantile())
	e.model = &m
	return nil
}

// judge leaves out the terms of an explained model's rows that only cancel another, or that noise
// would get too. It returns the rows' nearest atoms.
func (e *Encoder) judge(signals matrix.Dense, p lasso.Params, result *lasso.Result) (nearest matrix.Sparse) {
	if e.lens == nil {
		return nearest
	}
	meta := &e.model.Meta
	if meta.AllTerms || p.Terms == 0 || len(meta.Gains) == 0 { // every term stays
		nearest, _ = e.lens.look(signals, matrix.Sparse{}, p.Penalty, 0)
		return nearest
	}
	nearest, standing := e.lens.look(signals, result.Codes, p.Penalty, meta.Gains[len(meta.Gains)-1])
	// A term is more than a correction if its atom stands out, with the term's sign.
	stands := func(row int, atom int32, weight float64) bool {
		return !meta.StandOut || standing[row][atom]*weight > 0
	}
	pruneByChance(e.atoms, signals, result, meta.Gains, e.model.ChanceAt, stands, p.Penalty)
	return nearest
}
