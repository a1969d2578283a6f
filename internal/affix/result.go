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
	Step  []float32 // the mean of word − base, padded as the vectors are
}

// step is a form in the making.
type step struct {
	label string
	rules []model.Rule
	pairs []pair    // the most frequent word first
	mean  []float32 // nil if it cannot be a form
}

type link struct {
	word  string
	lemma int32
	steps []int32
}

// newResult makes a form of each step that has a mean and is used.
func (w Words) newResult(steps []step, links []link, isLemma []bool) Result {
	r, uses := Result{IsLemma: isLemma}, make([]int, len(steps))
	var used []int32
	for _, l := range links {
		for _, s := range l.steps {
			if uses[s]++; uses[s] == 1 && steps[s].mean != nil {
				used = append(used, s)
			}
		}
	}
	slices.SortStableFunc(used, func(a, b int32) int { return cmp.Compare(uses[b], uses[a]) })
	formOf := map[int32]int32{}
	for form, s := range used {
		formOf[s] = int32(form)
		r.Forms = append(r.Forms, w.form(steps[s]))
	}
	for _, l := range links {
		named := model.Link{Word: l.word, Lemma: w.Words[l.lemma]}
		for _, s := range l.steps {
			if form, isForm := formOf[s]; isForm && !slices.Contains(named.Forms, form) {
				named.Forms = append(named.Forms, form)
			}
		}
		r.Links = append(r.Links, named)
	}
	return r
}

// NewForm makes a form of the steps from some bases to some words, given as rows in turn. Its Step is
// nil if they are too few.
func (w Words) NewForm(label string, rows []int32) Form {
	s := step{label: label}
	for k := 0; k < len(rows); k += 2 {
		s.pairs = append(s.pairs, pair{rows[k], rows[k+1]})
	}
	if len(s.pairs) < LeastUses {
		return Form{Label: label}
	}
	s.mean = w.meanStep(s.pairs)
	return w.form(s)
}

// form takes as examples the frequent pairs that fit best.
func (w Words) form(s step) Form {
	const choice = 5 * examplesPerForm
	f, frequent := Form{Form: model.Form{Rules: s.rules}, Label: s.label, Step: s.mean}, slices.Clone(s.pairs[:min(len(s.pairs), choice)])
	slices.SortStableFunc(frequent, func(a, b pair) int { return cmp.Compare(w.fit(b, s.mean), w.fit(a, s.mean)) })
	for _, p := range frequent[:min(len(frequent), examplesPerForm)] {
		f.Examples = append(f.Examples, model.Pair{Base: w.Words[p.base], Word: w.Words[p.word]})
	}
	return f
}
