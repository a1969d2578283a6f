package coding

import (
	"context"

	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
)

// calibrate solves random directions, if the basis is an explained model's and has not met this
// problem before.
func (e *Encoder) calibrate(ctx context.Context) error {
	m, p := *e.model, e.Params
	known := m.Meta.Gains != nil && m.Meta.Terms == p.Terms && m.Meta.NonNegative == (p.Penalty == lasso.NonNegative)
	if m.Kind() != model.Explained || known {
		return nil
	}
	signals, split := randomDirections(e.atoms.Cols), e.projector.Centred().Splitter()
	for i := range signals.Rows {
		split(signals.Row(i), nil, signals.Row(i))
	}
	result, err := e.Coder.Solve(ctx, lasso.Batch{Signals: signals}, p)
	if err != nil {
		return err
	}
	most := min(p.Terms, e.atoms.Rows, e.atoms.Cols)
	m.Meta.Chance, m.Meta.Gains = measureChance(e.atoms, signals, result.Codes, most, p.Penalty)
	e.model = &m
	return nil
}

// pruneByChance leaves out the terms of an explained model's rows that noise would get too.
func (e *Encoder) pruneByChance(batch lasso.Batch, p lasso.Params, result *lasso.Result) {
	if meta := &e.model.Meta; e.model.Kind() == model.Explained && !meta.AllTerms {
		pruneByChance(e.atoms, batch.Signals, result, meta.Gains, e.model.ChanceAt, p.Penalty)
	}
}
