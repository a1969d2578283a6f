package affix

import (
	"cmp"
	"slices"

	"github.com/wordeq/wordeq/model"
)

const examplesPerForm = 8

// Result is the forms of a vocabulary, the most used first, and how its words derive from lemmas.
type Result struct {
	Forms   []Form
	Links   []model.Link // whose forms are places in Forms
	IsLemma []bool       // for each row
}

// Form is a step that many words take.
type Form struct {
	model.Form
	Label string
	Step  []float32 // the mean of word − base, padded as the vectors are; nil if too few words show it

	pairs []pair // the most frequent word first
}

// Keep leaves only some forms, in that order, and takes the others out of the links.
func (r *Result) Keep(kept []int32) {
	forms := make([]Form, len(kept))
	for place, form := range kept {
		forms[place] = r.Forms[form]
	}
	for i, link := range r.Links {
		r.Links[i].Forms = nil
		for _, form := range link.Forms {
			if place := int32(slices.Index(kept, form)); place >= 0 && !slices.Contains(r.Links[i].Forms, place) {
				r.Links[i].Forms = append(r.Links[i].Forms, place)
			}
		}
	}
	r.Forms = forms
}

// finish keeps the forms that have a step and are used, the most used first.
func (r Result) finish() Result {
	uses, used := make([]int, len(r.Forms)), []int32{}
	for _, link := range r.Links {
		for _, form := range link.Forms {
			if uses[form]++; uses[form] == 1 && r.Forms[form].Step != nil {
				used = append(used, form)
			}
		}
	}
	slices.SortStableFunc(used, func(a, b int32) int { return cmp.Compare(uses[b], uses[a]) })
	r.Keep(used)
	return r
}

// Add notes that a form leads from one row to another.
func (f *Form) Add(base, word int32) { f.pairs = append(f.pairs, pair{base, word}) }

// Measure gives a form the mean step of its pairs, and examples, unless they are too few.
func (w Words) Measure(f *Form) {
	if len(f.pairs) >= leastUses {
		f.Step = w.meanStep(f.pairs)
		w.addExamples(f)
	}
}

// addExamples takes the frequent pairs that fit best.
func (w Words) addExamples(f *Form) {
	const choice = 5 * examplesPerForm
	frequent := slices.Clone(f.pairs[:min(len(f.pairs), choice)])
	slices.SortStableFunc(frequent, func(a, b pair) int { return cmp.Compare(w.fit(b, f.Step), w.fit(a, f.Step)) })
	for _, p := range frequent[:min(len(frequent), examplesPerForm)] {
		f.Examples = append(f.Examples, model.Pair{Base: w.Words[p.base], Word: w.Words[p.word]})
	}
}
