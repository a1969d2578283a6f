package affix

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

const (
	// A rule links two words if their cosine is over this,
	leastCosine = 0.3
	// if their step has this cosine with the rule's,
	leastStepCosine = 0.05
	// and if base plus rule has this cosine with the word. That cosine is the link's fit.
	leastFit = 0.45
	// Spellings that differ only in case, accents or the marks around them are linked above this cosine.
	leastVariantCosine = 0.5
	// leastUses is how many words a form needs. The mean of fewer steps says more about their meaning than their grammar.
	leastUses = 10
	// A linked word is a lemma too if that adds this much, in all, to the fit of its own forms.
	lemmaGain = 0.2

	variant   = -1 // in the place of a rule
	chunkRows = 512
)

// edge is a way to derive a word from a base.
type edge struct {
	pair
	rule int32
	fit  float64
}

// derivation is a word as a lemma and rules. The zero value is that of a word with no link.
type derivation struct {
	linked bool
	lemma  int32
	rules  []int32
	fit    float64
}

// Find returns the forms and lemmas that the vectors show.
func Find(w Words) Result {
	rules := w.discover()
	edges := slices.Concat(w.ruleEdges(rules), w.variantEdges())
	derived, _ := w.derive(rules, edges)
	// Rules that are nearly the same take words from each other, so the rarest go first.
	edges = dropRare(edges, derived, leastUses/2)
	rules, edges = w.addShortcuts(rules, edges, derived)
	for {
		derived, isLemma := w.derive(rules, edges)
		before := len(edges)
		if edges = dropRare(edges, derived, leastUses); len(edges) == before {
			return w.result(rules, derived, isLemma)
		}
	}
}

// dropRare removes the edges of the rules that fewer than so many words use.
func dropRare(edges []edge, derived []derivation, least int) []edge {
	uses := map[int32]int{variant: least}
	for _, d := range derived {
		for _, r := range d.rules {
			uses[r]++
		}
	}
	return slices.DeleteFunc(edges, func(e edge) bool { return uses[e.rule] < least })
}

// fit returns the cosine of base + step with the word.
func (w Words) fit(p pair, step []float32) float64 {
	squared := 1 + 2*simd.Dot(w.vector(p.base), step) + simd.Dot(step, step)
	return (w.cosine(p) + simd.Dot(w.vector(p.word), step)) / math.Sqrt(squared)
}

// rows returns the first row of each word.
func (w Words) rows() map[string]int32 {
	rows := spelling.Places(w.Words)
	delete(rows, "")
	return rows
}

func (w Words) ruleEdges(rules []rule) []edge {
	forms := make([]model.Form, len(rules))
	for k, r := range rules {
		forms[k].Rules = []model.Rule{r.Rule}
	}
	index, rows, known := NewRules(forms), w.rows(), make(Vocabulary, len(w.Words))
	for _, word := range w.Words {
		known.Add(word)
	}
	return slices.Concat(parallel.Map(len(w.Words), chunkRows, func(from, to int) (edges []edge) {
		for row := from; row < to; row++ {
			index.Bases(w.Words[row], known, func(base string, r int32) {
				if e, holds := w.ruleEdge(pair{rows[base], int32(row)}, rules[r]); holds {
					e.rule = r
					edges = append(edges, e)
				}
			})
		}
		return edges
	})...)
}

func (w Words) ruleEdge(p pair, r rule) (e edge, holds bool) {
	cosine := w.cosine(p)
	if cosine <= leastCosine {
		return e, false
	}
	along := simd.Dot(w.vector(p.word), r.step) - simd.Dot(w.vector(p.base), r.step)
	e = edge{pair: p, fit: w.fit(p, r.step)}
	return e, e.fit > leastFit && along > leastStepCosine*simd.Norm(r.step)*math.Sqrt(2-2*cosine)
}

// variantEdges links each word to its most frequent spelling. An accent on the last letter is an
// ending, as in aplicó, and makes another word.
func (w Words) variantEdges() (edges []edge) {
	first := make(map[string]int32, len(w.Words))
	for row, word := range w.Words {
		folded := norm.NFC.String(Fold(word))
		_, size := utf8.DecodeLastRuneInString(folded)
		key := Plain(folded[:len(folded)-size]) + folded[len(folded)-size:]
		base, seen := first[key]
		p := pair{base, int32(row)}
		switch {
		case word == "" || strings.Contains(word, "\t"): // a model's file has tabs between a link's parts
		case !seen:
			first[key] = p.word
		case w.cosine(p) > leastVariantCosine:
			edges = append(edges, edge{p, variant, w.cosine(p)})
		}
	}
	return edges
}

// addShortcuts makes a rule of each change of spelling that many words reach only in several steps.
func (w Words) addShortcuts(rules []rule, edges []edge, derived []derivation) ([]rule, []edge) {
	var changes []model.Rule
	pairs := map[model.Rule][]pair{}
	for row, d := range derived {
		if len(d.rules) < 2 {
			continue
		}
		if r, found := change(w.Words[d.lemma], w.Words[row]); found {
			if pairs[r] = append(pairs[r], pair{d.lemma, int32(row)}); len(pairs[r]) == leastUses {
				changes = append(changes, r)
			}
		}
	}
	for _, c := range changes {
		if slices.ContainsFunc(rules, func(r rule) bool { return r.Rule == c }) {
			continue
		}
		step := w.meanStep(pairs[c])
		for _, p := range pairs[c] {
			edges = append(edges, edge{p, int32(len(rules)), w.fit(p, step)})
		}
		rules = append(rules, rule{c, step})
	}
	return rules, edges
}

// derive sorts the edges, and joins the words into trees by the best of them. A root is a lemma.
// Every other word takes its best edge from a lemma nearer the root or, failing that, its parent's
// derivation and one more step.
func (w Words) derive(rules []rule, edges []edge) (derived []derivation, isLemma []bool) {
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(b.fit, a.fit) })
	t := newTrees(len(w.Words), edges)
	derived, isLemma = make([]derivation, len(w.Words)), make([]bool, len(w.Words))
	for row := range isLemma {
		isLemma[row] = t.parents[row] == nil
	}
	sum := make([]float32, w.Vectors.Stride)
	deriveWord := func(word int32) {
		if k := slices.IndexFunc(t.into[word], func(e *edge) bool { return isLemma[e.base] }); k >= 0 {
			derived[word] = derivation{lemma: t.into[word][k].base}.then(t.into[word][k])
			return
		}
		d := derived[t.parents[word].base].then(t.parents[word])
		clear(sum)
		for _, r := range d.rules {
			linear.AddDense(sum, 1, rules[r].step)
		}
		d.fit = w.fit(pair{d.lemma, word}, sum)
		derived[word] = d
	}
	for _, word := range t.order {
		deriveWord(word)
	}
	for _, word := range t.order {
		deriveWord(word)
		gain := 0.0
		for _, e := range t.outOf[word] {
			gain += max(e.fit-derived[e.word].fit, 0)
		}
		if isLemma[word] = gain > lemmaGain; isLemma[word] {
			for _, e := range t.outOf[word] {
				derived[e.word].fit = max(derived[e.word].fit, e.fit)
			}
		}
	}
	return derived, isLemma
}

// then returns the derivation that goes on along an edge.
func (d derivation) then(e *edge) derivation {
	d.linked, d.fit = true, e.fit
	if e.rule != variant {
		d.rules = append(slices.Clip(d.rules), e.rule)
	}
	return d
}

// trees gives each word at most one parent, with no cycle.
type trees struct {
	parents []*edge // nil for a root
	order   []int32 // the words that have a parent, each after it
	// The edges that lead away from the root within a tree, the best first. outOf has no variants.
	into, outOf [][]*edge
}

// newTrees takes the edges in order, the best first.
func newTrees(words int, edges []edge) trees {
	t := trees{parents: make([]*edge, words), into: make([][]*edge, words), outOf: make([][]*edge, words)}
	for k, e := range edges {
		if root, _ := t.root(e.base); t.parents[e.word] == nil && root != e.word {
			t.parents[e.word] = &edges[k]
		}
	}
	roots, depths := make([]int32, words), make([]int, words)
	for row := range int32(words) {
		if roots[row], depths[row] = t.root(row); depths[row] > 0 {
			t.order = append(t.order, row)
		}
	}
	slices.SortStableFunc(t.order, func(a, b int32) int { return cmp.Compare(depths[a], depths[b]) })
	for k, e := range edges {
		if roots[e.base] != roots[e.word] || depths[e.base] >= depths[e.word] {
			continue
		}
		t.into[e.word] = append(t.into[e.word], &edges[k])
		if e.rule != variant {
			t.outOf[e.base] = append(t.outOf[e.base], &edges[k])
		}
	}
	return t
}

func (t trees) root(word int32) (root int32, depth int) {
	for ; t.parents[word] != nil; depth++ {
		word = t.parents[word].base
	}
	return word, depth
}

func (w Words) result(rules []rule, derived []derivation, isLemma []bool) Result {
	r := Result{IsLemma: isLemma}
	for _, rule := range rules {
		r.Forms = append(r.Forms, Form{Form: model.Form{Rules: []model.Rule{rule.Rule}}, Label: rule.Label(), Step: rule.step})
	}
	for row, d := range derived {
		if d.linked {
			r.Links = append(r.Links, model.Link{Word: w.Words[row], Lemma: w.Words[d.lemma], Forms: d.rules})
		}
		if len(d.rules) == 1 {
			r.Forms[d.rules[0]].Add(d.lemma, int32(row))
		}
	}
	for k := range r.Forms {
		w.addExamples(&r.Forms[k])
	}
	return r.finish()
}
