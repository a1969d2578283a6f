package explain_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

var mixed = []string{"church", "music", "water"}

func mixture(random *rand.Rand) []float32 {
	return plus(unit(vectorOf(mixed[0])), unit(vectorOf(mixed[1])), unit(vectorOf(mixed[2])), gaussian(random, 0.8))
}

func TestAMixtureIsRecoveredAtAnyLengthAndNotFromItsNegative(t *testing.T) {
	mix, atoms := mixture(rand.New(rand.NewPCG(1, 1))), atomsOf(t, english())
	rows := numbered(times(-1, mix), mix, times(1e-30, mix), times(1e-3, mix), times(7, mix), times(1e30, mix))
	rows.Words[2] = "music" // a name bars nothing
	m := explained(t, rows, atoms, explain.Options{})
	if got := labelsOf(m, 0); slices.ContainsFunc(got, func(label string) bool { return slices.Contains(mixed, label) }) {
		t.Errorf("the negative has %v", got)
	}
	for row := 1; row < len(m.Words); row++ {
		e := m.EquationAt(row)
		if !slices.Equal(labelsOf(m, row), mixed) || !near(e.Explained, m.EquationAt(1).Explained, 1e-5) || e.Explained <= m.Meta.Chance {
			t.Errorf("%v explains %g, and chance %g", e, e.Explained, m.Meta.Chance)
		}
	}

	signed := explained(t, rows, atoms, explain.Options{Signed: true})
	_, negative := signed.Codes.Row(0)
	_, positive := signed.Codes.Row(1)
	if !slices.Equal(labelsOf(signed, 0), mixed) || !slices.Equal(negative, times(-1, positive)) {
		t.Errorf("signed: %v and %v", signed.EquationAt(0), signed.EquationAt(1))
	}
}

func TestNoiseGetsNoTermAndStaysUnderChance(t *testing.T) {
	random, atoms := rand.New(rand.NewPCG(2, 2)), atomsOf(t, english())
	var noise [][]float32
	for range 1000 {
		noise = append(noise, gaussian(random, 1))
	}
	for _, o := range []explain.Options{{}, {Signed: true, Terms: 3}, {Terms: 20}} {
		m := explained(t, numbered(noise...), atoms, o)
		o.AllTerms = true
		all := explained(t, numbered(noise...), atoms, o)
		withTerms, overChance := 0, 0
		for row := range noise {
			if len(labelsOf(m, row)) > 0 {
				withTerms++
			}
			if all.EquationAt(row).Explained > all.Meta.Chance {
				overChance++
			}
		}
		if withTerms > 40 || overChance < 1 || overChance > 30 || len(labelsOf(all, 0)) != all.Meta.Terms {
			t.Errorf("%+v: of 1000, %d have a term and %d are over chance", o, withTerms, overChance)
		}
	}
}

// The stored members alone give back the row, as the file's description promises.
func TestCodesAreLeastSquaresInTheStoredSpace(t *testing.T) {
	rows := pick(english(), span(2000, 2100)...)
	path := filepath.Join(t.TempDir(), "m.npz")
	if err := explained(t, rows, atomsOf(t, pick(english(), span(0, 2000)...)), explain.Options{Centre: true}).Save(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	m := must(model.Load(path))
	if m.Kind() != model.Explained || m.Meta.Version != model.Version || !near(norm(m.Direction), 1, 1e-6) || len(m.Codes.Data) < 200 {
		t.Fatalf("%+v, with %d terms", m.Meta, len(m.Codes.Data))
	}
	for row := range m.Words {
		y := plus(rows.Vectors.Row(row), times(-1, m.Mean))
		residual := unit(plus(y, times(-dot(y, m.Direction), m.Direction)))
		columns, weights := m.Codes.Row(row)
		for k, j := range columns {
			residual = plus(residual, times(-float64(weights[k]/m.Scale[row]), m.Atoms.Row(int(j))))
		}
		for k, j := range columns {
			if weights[k] <= 0 || !near(dot(residual, m.Atoms.Row(int(j))), 0, 1e-5) {
				t.Fatalf("%v is no nonnegative least squares", m.EquationAt(row))
			}
		}
		if !near(dot(residual, residual), float64(m.Error[row]), 1e-5) || len(columns) > 0 && m.EquationAt(row).Explained <= m.ChanceAt(len(columns)) {
			t.Fatalf("%v has the error %g, and stores %g", m.EquationAt(row), dot(residual, residual), m.Error[row])
		}
	}
}

func TestAnOffsetIsRefusedOrTakenOff(t *testing.T) {
	random, atoms := rand.New(rand.NewPCG(3, 3)), atomsOf(t, english())
	offset := times(3, unit(vectorOf("water")))
	var shifted [][]float32
	for row := 1000; row < 1100; row++ {
		shifted = append(shifted, plus(offset, unit(english().Vectors.Row(row))))
	}
	mean := times(0.01, plus(shifted...))
	rows := numbered(append(shifted, gaussian(random, 1e4), make([]float32, len(offset)))...)
	if _, _, err := explain.Vectors(t.Context(), vectors.InMemory(rows), atoms, explain.Options{}); !errors.Is(err, explain.ErrOffset) {
		t.Errorf("got %v", err)
	}
	var notices []string
	kept := explained(t, rows, atoms, explain.Options{KeepOffset: true})
	centred := explained(t, rows, atoms, explain.Options{Centre: true, Notice: func(text string) { notices = append(notices, text) }})
	for row := range shifted {
		if kept.EquationAt(row).Terms[0].Label != "water" || centred.EquationAt(row).Terms[0].Label != english().Words[1000+row] {
			t.Errorf("got %v, and centred %v", kept.EquationAt(row), centred.EquationAt(row))
		}
	}
	if !near(norm(plus(centred.Mean, times(-1, mean))), 0, 1e-5) || !strings.Contains(strings.Join(notices, "\n"), `"100" (1 in all)`) || labelsOf(centred, 101) != nil {
		t.Errorf("the outlier or the zero row counts; the notices are %q", notices)
	}
	one := explained(t, rows, atoms, explain.Options{Centre: true, Only: []string{"7"}})
	if !reflect.DeepEqual(one.EquationAt(0), centred.EquationAt(7)) {
		t.Errorf("alone, %v becomes %v", centred.EquationAt(7), one.EquationAt(0))
	}
	for _, alike := range []vectors.Chunk{numbered(offset), numbered(offset, offset), pick(rows, 101)} {
		if _, _, err := explain.Vectors(t.Context(), vectors.InMemory(alike), atoms, explain.Options{Centre: true}); !errors.Is(err, explain.ErrOneRow) {
			t.Errorf("%d rows alike: got %v", len(alike.Words), err)
		}
	}
}

func TestAtomsThatRepeatOrAreZeroOrHuge(t *testing.T) {
	words := pick(english(), append(span(1000, 1500), 1000, 1001, 1600, 1601, 1602)...)
	words.Words[501], words.Words[502], words.Words[503] = "twin", words.Words[2], ""
	clear(words.Vectors.Row(504))
	copy(words.Vectors.Row(3), times(1e6, words.Vectors.Row(3)))
	atoms := atomsOf(t, words)
	m := explained(t, pick(words, 0, 1, 2, 502, 503, 3, 504), atoms, explain.Options{})
	for row, want := range [][]string{
		{words.Words[0]}, {words.Words[1], "twin"}, {words.Words[2]}, {words.Words[2] + "#502"}, {"#503"}, {words.Words[3]},
	} {
		if e := m.EquationAt(row); len(e.Terms) != 1 || !slices.Contains(want, e.Terms[0].Label) || !near(e.Explained, 1, 1e-5) {
			t.Errorf("got %v, want one of %q", e, want)
		}
	}
	if e := m.EquationAt(6); len(e.Terms) != 0 || e.Explained != 0 {
		t.Errorf("the zero row is %v", e)
	}
	if plain := atomsOf(t, pick(english(), span(1000, 1500)...)); cosine(plain.Direction, atoms.Direction) < 0.999 {
		t.Error("one long atom turns the direction")
	}
}

func TestAFewAtomsKeepTheirMean(t *testing.T) {
	few := numbered(vectorOf("church"), vectorOf("music"))
	m := explained(t, numbered(plus(vectorOf("church"), vectorOf("music"))), atomsOf(t, few), explain.Options{})
	if e := m.EquationAt(0); len(e.Terms) != 2 || !near(e.Explained, 1, 1e-5) {
		t.Errorf("got %v", e)
	}
}

func TestUselessAtoms(t *testing.T) {
	v := vectorOf("music")
	for name, rows := range map[string][][]float32{
		"zero": {times(0, v)}, "parallel": slices.Repeat([][]float32{v}, 20), "NaN": {v, times(math.NaN(), v)},
		"NaN among many": append(slices.Repeat([][]float32{v, vectorOf("water")}, 10), times(math.NaN(), v)),
	} {
		if _, err := explain.ReadAtoms(t.Context(), vectors.InMemory(numbered(rows...))); err == nil {
			t.Errorf("%s atoms are accepted", name)
		}
	}
}

func TestAModelGivesItsAtomsAndBothEndsOfItsAxes(t *testing.T) {
	for _, words := range []*model.Model{readable(), paper()} {
		before := slices.Clone(words.Atoms.Data)
		gender := words.Atoms.Row(slices.Index(words.Labels, "GENDER"))
		last := len(words.Labels) - 1
		m := explained(t, numbered(gender, times(-1, gender), plus(words.Mean, words.Atoms.Row(last))), words, explain.Options{})
		for row, want := range []string{"GENDER", "-GENDER", words.Labels[last]} {
			if e := m.EquationAt(row); e.Terms[0].Label != want || e.Explained < 0.99 {
				t.Errorf("got %v, which explains %g; want %s", e, e.Explained, want)
			}
		}
		if !slices.Equal(before, words.Atoms.Data) {
			t.Error("the model's atoms changed")
		}
	}
}

func TestAnExplainedModelBringsItsMethod(t *testing.T) {
	rows := pick(english(), span(1900, 2100)...)
	atoms := atomsOf(t, pick(english(), span(0, 2000)...))
	m := explained(t, rows, atoms, explain.Options{Terms: 5, Centre: true})
	again, _, err := wordeq.Encode(t.Context(), vectors.InMemory(rows), wordeq.Options{Basis: m})
	if err != nil || !reflect.DeepEqual(again, m) {
		t.Errorf("as a basis it gives another model: %v", err)
	}
	longer, _, err := wordeq.Encode(t.Context(), vectors.InMemory(rows), wordeq.Options{Basis: m, Params: lasso.Params{Terms: 9}})
	if err != nil || !reflect.DeepEqual(longer, explained(t, rows, atoms, explain.Options{Terms: 9, Centre: true})) {
		t.Errorf("another budget is not set against chance anew: %v", err)
	}
	if !reflect.DeepEqual(explained(t, rows, m, explain.Options{}), explained(t, rows, atoms, explain.Options{})) {
		t.Error("as atoms it brings more than its atoms")
	}
	features := explained(t, rows, atoms, explain.Options{Alpha: 0.2, Centre: true})
	for _, o := range []wordeq.Options{{Basis: m, Params: lasso.Params{Alpha: 0.2}}, {Basis: features}} {
		if again, _, err := wordeq.Encode(t.Context(), vectors.InMemory(rows), o); err != nil || !reflect.DeepEqual(again, features) {
			t.Errorf("with α it gives another model: %v", err)
		}
	}
}

func TestEachGivesTheSameRowsAndStops(t *testing.T) {
	rows, atoms := pick(english(), span(0, 1000)...), atomsOf(t, pick(english(), span(1000, 1500)...))
	whole, done := explained(t, rows, atoms, explain.Options{}), 0
	_, err := explain.Each(t.Context(), vectors.InMemory(rows), atoms, explain.Options{}, func(part *model.Model) error {
		for row := range part.Words {
			if !reflect.DeepEqual(part.EquationAt(row), whole.EquationAt(done)) {
				t.Errorf("got %v, want %v", part.EquationAt(row), whole.EquationAt(done))
			}
			done++
		}
		return nil
	})
	if err != nil || done != len(rows.Words) {
		t.Errorf("%d rows, and %v", done, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := explain.Vectors(ctx, vectors.InMemory(rows), atoms, explain.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
