package coding

import (
	"cmp"
	"slices"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/leastsq"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// A word's other terms share some of its form, so beside the lemma alone a form weighs too much. It keeps
	// this share of its weight over the floor, which lowers the error in every language that was tried.
	formShare = 0.7
	// A guess stands if its lemma weighs this much, and if lemma and forms explain this share of the word.
	leastGuessedLemma, leastGuessedShare = 0.3, 0.3
)

// formFitter chooses among the derivations of one word after another, on one goroutine.
type formFitter struct {
	encoder *Encoder
	floor   float64
	fit     leastsq.Fit
	columns []int32
	best    []leastsq.Term
}

func (e *Encoder) newFormFitter() *formFitter {
	return &formFitter{encoder: e, floor: e.formFloor(), fit: leastsq.Fit{Atoms: simd.View(e.model.Atoms.Data, e.Width), NonNegative: true}}
}

// formFloor returns the least weight of a form: the floor at the basis's own α. So the forms stay the
// same at any other α or budget, which concerns only what they leave.
func (e *Encoder) formFloor() float64 {
	return basis.Floor(cmp.Or(e.model.Meta.DefaultAlpha, DefaultAlpha))
}

// choose fits a signal with each derivation's lemma and forms by least squares, and takes the closest.
// It adds that one's forms to the open row of a matrix.
func (f *formFitter) choose(forms *matrix.Sparse, signal []float32, derivations []basis.Derivation) basis.Derivation {
	chosen := derivations[len(derivations)-1]
	if len(derivations) == 1 && len(chosen.Forms) == 0 {
		return chosen
	}
	mostExplained := 0.0
	f.best = f.best[:0]
	for _, d := range derivations {
		if f.try(signal, d) && f.fit.Explained() > mostExplained {
			chosen, mostExplained, f.best = d, f.fit.Explained(), append(f.best[:0], f.fit.Terms...)
		}
	}
	slices.SortFunc(f.best, func(s, t leastsq.Term) int { return int(s.Atom - t.Atom) })
	for _, t := range f.best {
		if int(t.Atom) < f.encoder.model.Meta.Forms {
			if chosen.Lemma != basis.NoLemma {
				t.Weight = f.floor + formShare*(t.Weight-f.floor)
			}
			forms.Add(t.Atom, float32(t.Weight))
		}
	}
	return chosen
}

// try reports whether a signal bears a derivation out.
func (f *formFitter) try(signal []float32, d basis.Derivation) bool {
	lemma := int32(f.encoder.model.Meta.Axes) + d.Lemma
	f.columns = append(f.columns[:0], d.Forms...)
	if d.Lemma != basis.NoLemma {
		f.columns = append(f.columns, lemma)
	}
	if len(f.columns) >= len(signal)-f.encoder.axes.Rows { // so many vectors fit anything
		return false
	}
	f.fit.Begin(signal, f.columns, nil)
	f.fit.DropLight(f.floor)
	if !d.IsGuess {
		return true
	}
	return f.weight(d.Forms[0]) > 0 && (d.Lemma == basis.NoLemma || f.weight(lemma) >= leastGuessedLemma && f.fit.Explained() >= leastGuessedShare)
}

func (f *formFitter) weight(column int32) float64 {
	for _, t := range f.fit.Terms {
		if t.Atom == column {
			return t.Weight
		}
	}
	return 0
}
