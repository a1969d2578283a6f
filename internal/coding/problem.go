package coding

import (
	"cmp"
	"errors"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
)

// DefaultAlpha is the paper's, which gives a word about 7 terms apart from the axes.
const DefaultAlpha = 0.35

// ErrNoAlpha is the error for a path of α on the basis of an explained model.
var ErrNoAlpha = errors.New("the basis of an explained model has no path of α, since each has its own chance")

// Problem is what a caller asks of the solver, before a kind of basis adds its defaults.
type Problem struct {
	lasso.Params
	Signed, NoRefit bool // decline those defaults
}

// On returns the parameters for a basis. A nil basis stands for bare atoms.
func (r Problem) On(b *model.Model) lasso.Params {
	p, alpha := r.Params, DefaultAlpha
	var nonNegative bool
	switch {
	case b == nil:
	case b.Kind() == model.Explained:
		nonNegative, alpha = b.Meta.NonNegative, 0
		if p.Terms == 0 && p.Alpha == 0 {
			p.Terms, alpha = b.Meta.Terms, b.Meta.Alpha
		}
	case b.Kind().HasForms():
		p.Refit, nonNegative, alpha = !r.NoRefit, true, cmp.Or(b.Meta.DefaultAlpha, alpha)
		if p.Refit && p.Terms == 0 {
			p.Floor = cmp.Or(p.Floor, basis.Floor(cmp.Or(p.Alpha, alpha)))
		}
	}
	p.Alpha = cmp.Or(p.Alpha, alpha)
	if nonNegative && !r.Signed {
		p.Penalty = lasso.NonNegative
	}
	return p.WithDefaults()
}

// At returns the encoder for another α, in the place of any budget. The two share their backend.
func (e Encoder) At(alpha float64) (*Encoder, error) {
	if e.model.Kind() == model.Explained {
		return nil, ErrNoAlpha
	}
	e.problem.Alpha, e.problem.Terms = alpha, 0
	space, m := *e.Space, *e.model
	m.Meta.Chance = 0 // it is that of another α
	space.model, e.Space = &m, &space
	e.Params = e.problem.On(e.model)
	return &e, e.Params.Check()
}
