package basis_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/sample"
)

type vocabulary struct {
	words []string
	rows  [][]float32
}

func english(t testing.TB, n int) (v vocabulary) {
	t.Helper()
	chunk, err := sample.Load(n)
	if err != nil {
		t.Fatal(err)
	}
	for i := range chunk.Words {
		v.rows = append(v.rows, chunk.Vectors.Row(i))
	}
	return vocabulary{chunk.Words, v.rows}
}

func (v vocabulary) try(t *testing.T, o basis.Options) (b *basis.Basis, notices string, err error) {
	o.Notice = func(text string) { notices += text + "\n" }
	b, err = basis.Build(t.Context(), v.words, v.rows, o)
	if err == nil {
		b.Kept, b.Meta.Top = nil, 0 // so that bases of the same words are equal, whatever rows were left out
	}
	return b, notices, err
}

func (v vocabulary) build(t *testing.T, o basis.Options) (*basis.Basis, string) {
	t.Helper()
	b, notices, err := v.try(t, o)
	if err != nil {
		t.Fatal(err)
	}
	return b, notices
}

func wide(v []float32) (w []float64) {
	for _, x := range v {
		w = append(w, float64(x))
	}
	return w
}

// unit returns the vectors centred and of unit length, in float64.
func (v vocabulary) unit() *mat.Dense {
	m, mean := mat.NewDense(len(v.rows), len(v.rows[0]), nil), make([]float64, len(v.rows[0]))
	for _, row := range v.rows {
		floats.AddScaled(mean, 1/float64(len(v.rows)), wide(row))
	}
	for i, row := range v.rows {
		centred := floats.SubTo(m.RawRowView(i), wide(row), mean)
		floats.Scale(1/floats.Norm(centred, 2), centred)
	}
	return m
}

func TestAxesAreThePapersAndMeanWhatTheySay(t *testing.T) {
	v := english(t, 6000)
	b, notices := v.build(t, basis.Options{Size: 20})
	want := strings.Fields("C0 CAPITALIZATION POS-NOUN POS-VERB POS-ADJ POS-ADV POS-PROPN POS-NUM PLURAL-NOUN PARTICIPLE PAST-TENSE")
	if !slices.Equal(b.Labels[:b.Meta.Axes], want) || notices != "" {
		t.Fatalf("got axes %v and notices %q", b.Labels[:b.Meta.Axes], notices)
	}
	unit := v.unit()
	on := func(axis, word string) float64 {
		return floats.Dot(wide(b.Atoms.Row(slices.Index(want, axis))), unit.RawRowView(slices.Index(v.words, word)))
	}
	// None of these pairs is among those that define the axes.
	for _, c := range [][3]string{
		{"C0", "the", "guitar"}, {"CAPITALIZATION", "University", "university"}, {"POS-VERB", "develop", "development"},
		{"POS-ADV", "quickly", "quick"}, {"PLURAL-NOUN", "companies", "company"},
		{"PARTICIPLE", "helping", "help"}, {"PAST-TENSE", "helped", "help"},
	} {
		if high, low := on(c[0], c[1]), on(c[0], c[2]); !(high > low+0.1) {
			t.Errorf("on %s, %s is %.2f and %s is %.2f", c[0], c[1], high, c[2], low)
		}
	}
	for i := range b.Meta.Axes {
		for j := range b.Labels {
			want := map[bool]float64{true: 1}[i == j]
			if got := floats.Dot(wide(b.Atoms.Row(i)), wide(b.Atoms.Row(j))); !(math.Abs(got-want) < 1e-5) {
				t.Errorf("%s·%s = %g", b.Labels[i], b.Labels[j], got)
			}
		}
	}
}

func TestC0IsTheFirstPrincipalComponent(t *testing.T) {
	v := english(t, 800)
	b, _ := v.build(t, basis.Options{Size: 1})
	var pca stat.PC
	var components mat.Dense
	pca.PrincipalComponents(v.unit(), nil)
	pca.VectorsTo(&components)
	if cosine := floats.Dot(mat.Col(nil, 0, &components), wide(b.Atoms.Row(0))); !(math.Abs(cosine) > 1-1e-6) {
		t.Errorf("the cosine is %g", cosine)
	}
}

func TestZeroRowsPlayNoPart(t *testing.T) {
	v := english(t, 1000)
	padded := vocabulary{slices.Insert(slices.Clone(v.words), 5, "zebra"), slices.Insert(slices.Clone(v.rows), 5, make([]float32, 300))}
	want, _ := v.build(t, basis.Options{Size: 50})
	if got, _ := padded.build(t, basis.Options{Size: 50}); !reflect.DeepEqual(got, want) {
		t.Error("the bases differ")
	}
}

func TestAnUncasedVocabularyHasNoCapitalAxis(t *testing.T) {
	v := english(t, 3000)
	for i, word := range v.words {
		v.words[i] = strings.ToLower(word)
	}
	b, notices := v.build(t, basis.Options{Size: 10})
	if b.Meta.Axes != 10 || slices.Contains(b.Labels, "CAPITALIZATION") || !strings.Contains(notices, "CAPITALIZATION") {
		t.Errorf("got labels %v and notices %q", b.Labels, notices)
	}
}

func TestFewCandidatesShrinkOnlyTheDefaultSize(t *testing.T) {
	v := vocabulary{strings.Fields("red green 1984 , blue"), english(t, 5).rows}
	b, notices := v.build(t, basis.Options{NoGrammar: true})
	if slices.Sort(b.Labels); !slices.Equal(b.Labels, []string{"blue", "green", "red"}) || !strings.Contains(notices, "3 words, not 3000") {
		t.Errorf("got labels %v and notices %q", b.Labels, notices)
	}
	if _, _, err := v.try(t, basis.Options{NoGrammar: true, Size: 4}); err == nil || !strings.Contains(err.Error(), "is 4, but only 3") {
		t.Errorf("got error %v", err)
	}
}

func TestAnotherLanguageNeedsItsOwnTags(t *testing.T) {
	v := vocabulary{strings.Fields("die war hat Haus Straße läuft schön nicht werden zwischen , 12"), english(t, 12).rows}
	if _, _, err := v.try(t, basis.Options{}); !errors.Is(err, basis.ErrNotEnglish) {
		t.Errorf("got error %v", err)
	}
	for name, text := range map[string]string{
		"tabs":        "Haus\tNOUN\nläuft\tVERB\nschön\tADJ\nnicht\tPART\n12\tNOUN\n",
		"spreadsheet": "\ufeffTags\r\nword;tag\r\n\"Haus\";noun;\r\n\r\nläuft;Verb\r\nschön;ADJ\r\nnicht;PART",
		"spaces":      "Haus  NOUN\rläuft VERB\rschön ADJ\rschön ADV\r",
	} {
		path := filepath.Join(t.TempDir(), "tags")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		lexicon, err := basis.ReadLexicon(t.Context(), path, nil)
		if err != nil {
			t.Fatal(name, err)
		}
		b, _ := v.build(t, basis.Options{Lexicon: lexicon})
		if got := slices.Sorted(slices.Values(b.Labels[b.Meta.Axes:])); !slices.Equal(got, []string{"Haus", "läuft", "schön"}) {
			t.Errorf("%s: got words %v", name, got)
		}
	}
}

func TestBuildStopsWithItsContext(t *testing.T) {
	v := english(t, 500)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := basis.Build(ctx, v.words, v.rows, basis.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v", err)
	}
}
