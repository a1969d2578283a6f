package explorer

import (
	"cmp"
	"context"
	"math"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

// The slider's range. Under it a solve is slow, and over it hardly a word has a term.
const (
	leastAlpha, mostAlpha = 0.05, 1.0
	pathPoints            = 20
)

// path is a word's equation at each of many α. It does not depend on the slider's place.
type path struct {
	Steps []pathStep `json:"steps"`
	row   int
}

type pathStep struct {
	Alpha float64 `json:"alpha"`
	search.Answer
}

func (x *explorer) hasSlider() bool { return x.Live != nil && x.Kind() != model.Explained }

// alphas returns the slider's range, and the model's own α.
func (x *explorer) alphas() (least, own, most float64) {
	own = cmp.Or(x.Meta.Alpha, x.Meta.DefaultAlpha, wordeq.DefaultAlpha) // a model made with --terms has no α
	return min(leastAlpha, own), own, max(mostAlpha, own)
}

func (x *explorer) canSolve(q search.Query) bool { return x.hasSlider() && x.Live.has(q) }

// solve returns a word's equation at each α. It requires canSolve.
func (x *explorer) solve(ctx context.Context, q search.Query, alphas []float64) ([]model.Equation, error) {
	encoder, err := x.Encoder()
	if err != nil {
		return nil, err
	}
	vector, err := x.Live.vector(q.Rows[0])
	if err != nil {
		return nil, err
	}
	return encoder.Path(ctx, q.Word, vector, alphas)
}

// atAlpha solves a word again, at the α that the query asks for.
func (x *explorer) atAlpha(ctx context.Context, q search.Query, query parameters) (search.Query, float64, error) {
	if x.Kind() == model.Explained {
		return q, 0, badRequest("an explained model cannot be solved again at another α")
	}
	least, own, most := x.alphas()
	alpha, err := numberParameter(query.Values, "alpha", own, least, most)
	if err != nil {
		return q, 0, err
	}
	if !x.canSolve(q) {
		return q, 0, badRequest("alpha needs a single word, and its vector from wordeq serve --vectors")
	}
	equations, err := x.solve(ctx, q, []float64{alpha})
	if err != nil {
		return q, 0, err
	}
	return x.With(q, equations[0]), alpha, nil
}

// path solves a word across the slider's range. It caches the last path, since every move of the slider needs it.
func (x *explorer) path(ctx context.Context, q search.Query) (*path, error) {
	if last := x.lastPath.Load(); last != nil && last.row == q.Rows[0] {
		return last, nil
	}
	least, _, most := x.alphas()
	alphas := make([]float64, pathPoints)
	for i := range alphas {
		alphas[i] = math.Round(1e6*(most-(most-least)*float64(i)/(pathPoints-1))) / 1e6
	}
	equations, err := x.solve(ctx, q, alphas)
	if err != nil {
		return nil, err
	}
	p := &path{row: q.Rows[0]}
	for i, e := range equations {
		p.Steps = append(p.Steps, pathStep{alphas[i], x.Answer(search.Query{Equation: e}, 0)})
	}
	x.lastPath.Store(p)
	return p, nil
}
