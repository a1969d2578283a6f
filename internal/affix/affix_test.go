package affix_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/affix"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
)

const (
	width  = 100
	lemmas = 60
)

// language has lemmas of three random syllables. Each form is its lemma's vector plus a step of its own.
// A word that only looks like a form has a vector of its own.
func language(syllables []string, ending string, forms []func(stem string) string, lookalike string) affix.Words {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(length float32) []float32 {
		v := make([]float32, width)
		for k := range v {
			v[k] = length * float32(rng.NormFloat64()) / 10
		}
		return v
	}
	var stems []string
	for len(stems) < lemmas {
		pick := func() string { return syllables[rng.IntN(len(syllables))] }
		stem := pick() + pick() + pick()
		if !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	w := affix.Words{Vectors: simd.NewRows[float32]((len(forms)+2)*lemmas, width)}
	add := func(word string, parts ...[]float32) {
		v := w.Vectors.Row(len(w.Words))
		for _, part := range parts {
			for k, x := range part[:width] {
				v[k] += x
			}
		}
		simd.Normalize(v)
		w.Words = append(w.Words, word)
	}
	for _, stem := range stems {
		add(stem+ending, random(1))
	}
	for _, form := range forms {
		step := random(0.6)
		for row, stem := range stems {
			add(form(stem), w.Vectors.Row(row), step, random(0.3))
		}
	}
	for _, stem := range stems {
		add(stem+lookalike, random(1))
	}
	return w
}

func TestPlantedRulesAreFound(t *testing.T) {
	suffix := func(ending string) func(string) string { return func(stem string) string { return stem + ending } }
	for name, c := range map[string]struct {
		syllables, ending, lookalike string
		forms                        []func(string) string
		labels                       string
	}{
		"Latin": {"bal mar tak lad nas pam raf", "en", "um", []func(string) string{
			suffix("t"),
			func(stem string) string { return "ge" + stem + "t" },
			func(stem string) string { return stem[:3] + "zu" + stem[3:] + "en" },
			func(stem string) string { return strings.Replace(stem, "a", "ä", 1) + "ó" },
		}, "SUFFIX:en→t PREFIX:ge,SUFFIX:en→t INFIX:zu SUFFIX:en→ó"},
		"Devanagari": {"कल मर तक लद नस पम", "ा", "ट", []func(string) string{suffix("ों"), suffix("े")}, "SUFFIX:ा→ों SUFFIX:ा→े"},
		"Korean":     {"학 교 사 람 물 건", "", "산", []func(string) string{suffix("을"), suffix("에서")}, "SUFFIX:을 SUFFIX:에서"},
	} {
		t.Run(name, func(t *testing.T) {
			w, labels := language(strings.Fields(c.syllables), c.ending, c.forms, c.lookalike), strings.Fields(c.labels)
			r := affix.Find(w)
			if len(r.Links) != len(labels)*lemmas || len(r.Forms) != len(labels) {
				t.Fatalf("got %d links and %d forms", len(r.Links), len(r.Forms))
			}
			for k, link := range r.Links {
				if link.Word != w.Words[lemmas+k] || link.Lemma != w.Words[k%lemmas] || len(link.Forms) != 1 || r.Forms[link.Forms[0]].Label != labels[k/lemmas] {
					t.Fatalf("got %+v, with the form %s", link, r.Forms[link.Forms[0]].Label)
				}
			}
			for row, isLemma := range r.IsLemma {
				if isLemma != (row < lemmas || row >= len(w.Words)-lemmas) {
					t.Errorf("%s is a lemma: %t", w.Words[row], isLemma)
				}
			}
		})
	}
}

func TestLemmasThatAreFormsOfEachOtherMakeNoCircle(t *testing.T) {
	w := language([]string{"ba", "ma", "ta", "la"}, "", nil, "s")
	first, second := w.Words[0], w.Words[1]
	r := affix.Listed(w, []affix.Lemma{{Form: first, Lemma: second}, {Form: second, Lemma: first}, {Form: first, Lemma: first}, {Form: "Later", Lemma: strings.ToUpper(first)}})
	if want := []model.Link{{Word: second, Lemma: first}, {Word: "later", Lemma: first}}; !reflect.DeepEqual(r.Links, want) || slices.Contains(r.IsLemma, false) {
		t.Errorf("got %+v", r.Links)
	}
}
