package wordeq_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// rewritten returns new words, or new vectors, or both. A function may be nil.
func rewritten(words vectors.Chunk, name func(row int, word string) string, vector func(row int, v []float32) []float32) (c vectors.Chunk) {
	for row, word := range words.Words {
		v := slices.Clone(words.Vectors.Row(row))
		if name != nil {
			word = name(row, word)
		}
		if vector != nil {
			v = vector(row, v)
		}
		c.Words, c.Vectors.Cols = append(c.Words, word), len(v)
		c.Vectors.Append(v)
	}
	return c
}

// cyrillic spells English in another script, which hides it from the lexicon.
func cyrillic(word string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z':
			return r - 'a' + 'а'
		case 'A' <= r && r <= 'Z':
			return r - 'A' + 'А'
		}
		return r
	}, word)
}

// formsOf returns the labels of a row's forms, and then of its heaviest word term.
func formsOf(m *model.Model, row int) (forms []string, heaviest string) {
	columns, _ := m.Codes.Row(row)
	for _, column := range columns {
		if int(column) < m.Meta.Forms {
			forms = append(forms, m.Labels[column])
		}
	}
	for _, t := range slices.Backward(m.EquationAt(row).Terms) {
		if !t.Axis {
			heaviest = t.Label
		}
	}
	return forms, heaviest
}

// expectDerivations takes words with their lemmas and forms, such as "cats": "cat PLURAL-NOUN".
func expectDerivations(t *testing.T, m *model.Model, want map[string]string) {
	t.Helper()
	for word, derivation := range want {
		row, err := m.Row(word)
		must(t, err)
		forms, lemma := formsOf(m, row)
		if got := strings.Join(append([]string{lemma}, forms...), " "); got != derivation {
			t.Errorf("got %v, want the derivation %s", m.EquationAt(row), derivation)
		}
	}
}

func saved(t *testing.T, m *model.Model) *model.Model {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.npz")
	must(t, m.Save(t.Context(), path))
	loaded, err := model.Load(path)
	must(t, err)
	return loaded
}

func TestAWordHasOnlyTheFormsThatItsSpellingShows(t *testing.T) {
	m := mustEncode(t, vectors.InMemory(sampleWords(t, 6000)), wordeq.Options{}).Model
	expectDerivations(t, m, map[string]string{
		"cities": "city PLURAL-NOUN", "children": "child PLURAL-NOUN", "took": "take PAST-TENSE", "running": "run PARTICIPLE",
		"King": "king CAPITALIZATION", "NOT": "not ALL-CAPS", "Students": "student PLURAL-NOUN CAPITALIZATION",
		"books": "book PLURAL-NOUN", "helps": "help THIRD-PERSON", // the lexicon allows each of these both forms
	})
	shows := map[string]func(word string) bool{
		"PARTICIPLE":     func(word string) bool { return strings.Contains(strings.ToLower(word), "in") },
		"THIRD-PERSON":   func(word string) bool { return strings.HasSuffix(strings.ToLower(word), "s") },
		"SUPERLATIVE":    func(word string) bool { return strings.HasSuffix(strings.ToLower(word), "st") },
		"CAPITALIZATION": func(word string) bool { return strings.ContainsFunc(word, unicode.IsUpper) },
		"ALL-CAPS":       func(word string) bool { return word == strings.ToUpper(word) },
	}
	for row, word := range m.Words {
		forms, _ := formsOf(m, row)
		for _, form := range forms {
			if test := shows[form]; test != nil && !test(word) || slices.Contains([]string{"king", "thing", "news", "Paris"}, word) {
				t.Errorf("got %v", m.EquationAt(row))
			}
		}
	}

	e, err := wordeq.NewEncoder(m, wordeq.SolvedAs(m))
	must(t, err)
	defer func() { must(t, e.Close()) }()
	sum, _, err := e.Sum(t.Context(), "sum", []int{m.Index("walking"), m.Index("walk"), m.Index("eat")}, []float32{1, -1, 1})
	must(t, err)
	if forms, _ := formsOf(sum, 0); !slices.Equal(forms, []string{"PARTICIPLE"}) {
		t.Errorf("got %v", sum.EquationAt(0))
	}
}

func TestFragmentsAreAFormOfTheirWords(t *testing.T) {
	words := rewritten(sampleWords(t, 1500), nil, func(_ int, v []float32) []float32 { return append(v, 0) })
	for row := 1000; row < 1500; row++ {
		words.Words = append(words.Words, "##"+words.Words[row])
		words.Vectors.Append(words.Vectors.Row(row))
		words.Vectors.Row(words.Vectors.Rows - 1)[300] = 30
	}
	m := mustEncode(t, vectors.InMemory(words), wordeq.Options{}).Model
	for row, word := range m.Words {
		if forms, _ := formsOf(m, row); slices.Contains(forms, "FRAGMENT") != (row >= 1500) {
			t.Errorf("%s has the forms %v", word, forms)
		}
	}
}

func TestFormsAreFoundInAnyScriptAndServeNewWords(t *testing.T) {
	words := rewritten(sampleWords(t, 9000), func(_ int, word string) string { return cyrillic(word) }, nil)
	all := mustEncode(t, vectors.InMemory(words), wordeq.Options{Top: 6000})
	if all.Meta.Lexicon != "found" || !strings.Contains(all.notices, "their vectors show") {
		t.Errorf("got the lexicon %q and notices %q", all.Meta.Lexicon, all.notices)
	}
	s, ed, ies := "SUFFIX:"+cyrillic("s"), "SUFFIX:"+cyrillic("ed"), "SUFFIX:"+cyrillic("y→ies")
	expectDerivations(t, all.Model, map[string]string{
		cyrillic("books"): cyrillic("book ") + s, cyrillic("walked"): cyrillic("walk ") + ed, cyrillic("cities"): cyrillic("city ") + ies,
		cyrillic("Water"): cyrillic("water") + " CAPITALIZATION",
	})
	if slices.Contains(all.Labels, cyrillic("books")) {
		t.Error("a plural has an atom")
	}
	if d := all.Describe(ies); !strings.HasPrefix(d.Text, `Changes the ending "`+cyrillic("y")) || len(d.Examples) == 0 || !strings.HasSuffix(d.Examples[0].Word, cyrillic("ies")) {
		t.Errorf("got %+v", d)
	}

	later := vectors.Chunk{Words: words.Words[6000:], Vectors: words.Vectors.Slice(6000, 9000)}
	again := mustEncode(t, vectors.InMemory(later), wordeq.Options{Basis: saved(t, all.Basis())}).Model
	expectSameEquations(t, again, all.Model, later.Words...)
	plurals, derived := 0, 0.0
	for row, word := range later.Words {
		if lemma, cut := strings.CutSuffix(word, cyrillic("s")); cut && slices.Contains(all.Labels, lemma) {
			plurals++
			if forms, heaviest := formsOf(again, row); heaviest == lemma && slices.Contains(forms, s) {
				derived++
			}
		}
	}
	if plurals < 200 || derived < 0.8*float64(plurals) {
		t.Errorf("%g of %d new words in -s have their lemma and form", derived, plurals)
	}
}

func TestALanguageWithNoInflectionSaysSo(t *testing.T) {
	words := rewritten(sampleWords(t, 1000), func(row int, _ string) string { return string([]rune{'一' + rune(row/30), '口' + rune(row%30)}) }, nil)
	if m := mustEncode(t, vectors.InMemory(words), wordeq.Options{}); len(m.Labels) != 1000 || !strings.Contains(m.notices, "no rule") {
		t.Errorf("got %d labels and notices %q", len(m.Labels), m.notices)
	}
}

func TestAListGivesTheLemmas(t *testing.T) {
	words := sampleWords(t, 4000)
	lemmas := []basis.Lemma{{Form: "children", Lemma: "child", Name: "N;PL"}, {Form: "went", Lemma: "go"}, {Form: "absent", Lemma: "nowhere"}}
	for _, word := range words.Words {
		lemmas = append(lemmas, basis.Lemma{Form: word + "s", Lemma: word, Name: "N;PL"}, basis.Lemma{Form: word + "ed", Lemma: word})
	}
	lemmas = slices.DeleteFunc(lemmas, func(l basis.Lemma) bool { return l.Lemma != "go" && !slices.Contains(words.Words, l.Form) })
	m := mustEncode(t, vectors.InMemory(words), wordeq.Options{Lemmas: lemmas, Top: 3000}).Model
	expectDerivations(t, m, map[string]string{"children": "child N;PL", "books": "book N;PL", "played": "play SUFFIX:ed", "Students": "student N;PL CAPITALIZATION"})
	if !slices.Contains(m.Labels, "running") || slices.Contains(m.Labels, "books") || !reflect.DeepEqual(saved(t, m).Grammar, m.Grammar) {
		t.Errorf("the atoms are not the list's lemmas, or the file has another grammar")
	}
	expectEncodeError(t, vectors.InMemory(words), wordeq.Options{Lemmas: lemmas, Paper: true}, "readable method")
}

// sharedWordTerms returns the share of the words in a model that have the same heaviest word term in another.
func sharedWordTerms(a, b *model.Model) (share float64) {
	for row, word := range a.Words {
		_, first := formsOf(a, row)
		if _, second := formsOf(b, b.Index(word)); first == second {
			share += 1 / float64(len(a.Words))
		}
	}
	return share
}

func TestAHugeDimensionBecomesAnAxis(t *testing.T) {
	words := sampleWords(t, 2000)
	clean := mustEncode(t, vectors.InMemory(words), wordeq.Options{})
	for _, spread := range []float64{50, 1000, 1e6} {
		rng := rand.New(rand.NewPCG(1, 2))
		wide := rewritten(words, nil, func(_ int, v []float32) []float32 { return append(v, float32(spread*rng.NormFloat64())) })
		m := mustEncode(t, vectors.InMemory(wide), wordeq.Options{Axes: []basis.Axis{gender}})
		got, want := m.EquationAt(m.Index("water")), clean.EquationAt(m.Index("water"))
		if !slices.Equal(m.Labels[m.Meta.Forms:m.Meta.Axes], []string{"C0", "GENDER"}) || m.Atoms.Row(m.Meta.Forms)[300]*m.Atoms.Row(m.Meta.Forms)[300] < 0.98 ||
			strings.Contains(m.notices, "α") || sharedWordTerms(clean.Model, m.Model) < 0.9 || math.Abs(got.Explained-want.Explained) > 0.05 {
			t.Errorf("at %g, got %v, which explains %.2f, and notices %q", spread, got, got.Explained, m.notices)
		}
		if again := mustEncode(t, vectors.InMemory(wide), wordeq.Options{Basis: saved(t, m.Model)}); !reflect.DeepEqual(again.Codes, m.Codes) {
			t.Errorf("at %g, the saved basis gives other codes", spread)
		}
	}
}

// A fifth of the rows, which can have no atoms, share a direction that only one word has.
func TestAnAxisTakesThePlaceOfAHub(t *testing.T) {
	words := sampleWords(t, 4000)
	const hub = 3000
	words = rewritten(words, func(row int, word string) string {
		if row%5 == 1 {
			return "<" + word + ">"
		}
		return word
	}, func(row int, v []float32) []float32 {
		if row%5 == 1 || row == hub {
			return append(v, 45)
		}
		return append(v, 0)
	})
	words.Words[hub] = "noqa"
	m := mustEncode(t, vectors.InMemory(words), wordeq.Options{})
	uses := 0
	for _, column := range m.Codes.Indices {
		if m.Labels[column] == "noqa" {
			uses++
		}
	}
	if m.Meta.Components == 0 || uses > 60 || !strings.Contains(m.notices, "C0") || m.Describe("C0").Text == "" {
		t.Errorf("got %d components, %d uses and notices %q", m.Meta.Components, uses, m.notices)
	}
}

func TestNoiseIsNoBetterThanChance(t *testing.T) {
	m := mustEncode(t, vectors.InMemory(sampleWords(t, 3000)), wordeq.Options{}).Model
	rng, noise := rand.New(rand.NewPCG(3, 4)), vectors.Chunk{Vectors: matrix.NewDense(500, 300)}
	for k := range noise.Vectors.Data {
		noise.Vectors.Data[k] = m.Mean[k%300] + float32(rng.NormFloat64())
	}
	for row := range 500 {
		noise.Words = append(noise.Words, fmt.Sprint("<", row, ">"))
	}
	flagged := func(m *model.Model) (share float64) {
		for row := range m.Words {
			if m.EquationAt(row).IsByChance() {
				share += 1 / float64(len(m.Words))
			}
		}
		return share
	}
	for _, terms := range []int{0, 20} {
		o := wordeq.Options{Basis: m, TrustBasis: true}
		o.Terms = terms
		if share := flagged(mustEncode(t, vectors.InMemory(noise), o).Model); share < 0.97 {
			t.Errorf("with a budget of %d, %.2f of the noise is flagged", terms, share)
		}
	}
	if share := flagged(m); share > 0.01 {
		t.Errorf("%.2f of the words are flagged", share)
	}
}

func TestFilledRowsLeaveTheOtherEquationsAsTheyWere(t *testing.T) {
	words := sampleWords(t, 1500)
	var others vectors.Chunk
	others.Vectors.Cols = 300
	filled := rewritten(words, nil, func(row int, v []float32) []float32 {
		if row%11 < 3 {
			return slices.Repeat([]float32{-9999}, 300)
		}
		others.Words = append(others.Words, words.Words[row])
		others.Vectors.Append(v)
		return v
	})
	want := mustEncode(t, vectors.InMemory(others), wordeq.Options{}).Model
	expectSameEquations(t, mustEncode(t, vectors.InMemory(filled), wordeq.Options{}).Model, want, others.Words...)
}

func TestVectorsOfWidthTwoAreNotCalledZero(t *testing.T) {
	narrow := rewritten(sampleWords(t, 3000), nil, func(_ int, v []float32) []float32 { return v[:2] })
	if m := mustEncode(t, vectors.InMemory(narrow), wordeq.Options{}); strings.Contains(m.notices, "zero") {
		t.Errorf("got notices %q", m.notices)
	}
}

// The release that wrote version 2 made these files, so they are never written again. They have the first
// 24 numbers of the sample's words: 900 with --top 700 and an axis, and 300 with an ä after each.
func TestVersion2BasesEncodeAsTheyDid(t *testing.T) {
	for name, suffix := range map[string]string{"v2.npz": "", "v2-no-lexicon.npz": "ä"} {
		old, err := model.Load(filepath.Join("model", "testdata", name))
		must(t, err)
		words := rewritten(sampleWords(t, len(old.Words)), func(_ int, word string) string { return word + suffix }, func(_ int, v []float32) []float32 { return v[:24] })
		m, differ := mustEncode(t, vectors.InMemory(words), wordeq.Options{Basis: saved(t, old.Basis())}).Model, 0
		for row := range old.Words {
			columns, weights := m.Codes.Row(row)
			oldColumns, oldWeights := old.Codes.Row(row)
			if !slices.Equal(columns, oldColumns) || !slices.EqualFunc(weights, oldWeights, func(a, b float32) bool { return max(a-b, b-a) < 1e-4 }) {
				differ++
			}
		}
		// Within the solver's tolerance, an atom at the threshold may be in or out.
		if old.Meta.Version != 2 || m.Grammar != nil || !slices.Equal(m.Labels, old.Labels) || differ > len(old.Words)/100 {
			t.Errorf("%s: %d codes differ", name, differ)
		}
	}
}
