package affix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/model"
)

// Lemma is a line of a dictionary of lemmas.
type Lemma struct {
	Form, Lemma string
	Name        string // of the step from Lemma to Form; "" means that the change of spelling names it
}

// Listed returns the forms and lemmas that a dictionary gives. An entry counts if its lemma is among the
// words, as it is or in small letters. Its form need not be, so that later words can be derived too.
func Listed(w Words, dictionary []Lemma) Result {
	entries := w.entries(dictionary)
	isListed := make([]bool, len(w.Words)) // as a lemma
	for _, e := range entries {
		isListed[e.lemma] = true
	}
	r, formOf, linksOf := Result{IsLemma: make([]bool, len(w.Words))}, map[string]int32{}, map[int32][]model.Link{}
	for _, e := range entries {
		// Of two lemmas that are forms of each other, only the rarer is derived.
		if e.row >= 0 && isListed[e.row] && e.row <= e.lemma {
			continue
		}
		link := model.Link{Word: e.form, Lemma: w.Words[e.lemma]}
		rule, _ := change(link.Lemma, link.Word)
		if label := cmp.Or(e.name, rule.Label()); label != "" {
			if _, seen := formOf[label]; !seen {
				formOf[label], r.Forms = int32(len(r.Forms)), append(r.Forms, Form{Label: label})
			}
			if link.Forms = []int32{formOf[label]}; e.row >= 0 {
				r.Forms[formOf[label]].Add(e.lemma, e.row)
			}
		}
		r.Links, linksOf[e.row] = append(r.Links, link), append(linksOf[e.row], link)
	}
	for row := range int32(len(w.Words)) {
		r.IsLemma[row] = isListed[row] || linksOf[row] == nil
	}
	// A spelling that the dictionary lacks, such as Häuser in capitals, is derived as the usual one is.
	for _, e := range w.variantEdges() {
		if linksOf[e.word] != nil || isListed[e.word] {
			continue
		}
		links := linksOf[e.base]
		if r.IsLemma[e.word] = false; r.IsLemma[e.base] {
			links = []model.Link{{Lemma: w.Words[e.base]}}
		}
		for _, link := range links {
			r.Links = append(r.Links, model.Link{Word: w.Words[e.word], Lemma: link.Lemma, Forms: link.Forms})
		}
	}
	for k, f := range r.Forms {
		r.Forms[k].Rules = w.commonChanges(f.pairs)
		w.Measure(&r.Forms[k])
	}
	return r.finish()
}

// entry is a line of a dictionary, in the spellings of the vocabulary.
type entry struct {
	form, name string
	row, lemma int32 // row is the form's, or -1
}

// entries returns the lines that count, once each, the most frequent form first and those with no row last.
func (w Words) entries(dictionary []Lemma) (entries []entry) {
	rows := w.rows()
	for _, line := range dictionary {
		if _, present := rows[line.Lemma]; !present {
			line.Lemma, line.Form = strings.ToLower(line.Lemma), strings.ToLower(line.Form)
		}
		lemma, present := rows[line.Lemma]
		if !present || line.Form == "" || strings.Contains(line.Form+line.Lemma, "\t") {
			continue
		}
		row, present := rows[line.Form]
		if !present {
			row = -1
		}
		entries = append(entries, entry{line.Form, line.Name, row, lemma})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(uint32(a.row), uint32(b.row)), cmp.Compare(a.form, b.form), cmp.Compare(a.lemma, b.lemma), cmp.Compare(a.name, b.name))
	})
	return slices.Compact(entries)
}

// commonChanges returns the changes of spelling that enough of the pairs show.
func (w Words) commonChanges(pairs []pair) []model.Rule {
	counts := map[model.Rule]int{}
	for _, p := range pairs {
		if r, found := change(w.Words[p.base], w.Words[p.word]); found {
			counts[r]++
		}
	}
	maps.DeleteFunc(counts, func(_ model.Rule, count int) bool { return count < leastUses })
	return slices.SortedFunc(maps.Keys(counts), func(a, b model.Rule) int { return cmp.Compare(a.Label(), b.Label()) })
}
