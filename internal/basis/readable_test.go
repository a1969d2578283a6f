package basis_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/model"
)

func (v vocabulary) renamed(rename func(i int, word string) string) vocabulary {
	words := make([]string, len(v.words))
	for i, word := range v.words {
		words[i] = rename(i, word)
	}
	return vocabulary{words, v.rows}
}

func (v vocabulary) named() map[string][]float32 {
	named := map[string][]float32{}
	for i, word := range v.words {
		named[word] = v.rows[i]
	}
	return named
}

func expectAtoms(t *testing.T, b *basis.Basis, present, absent string) {
	t.Helper()
	for word := range strings.FieldsSeq(present) {
		if !slices.Contains(b.Labels[b.Meta.Axes:], word) {
			t.Errorf("%s has no atom", word)
		}
	}
	for word := range strings.FieldsSeq(absent) {
		if slices.Contains(b.Labels[b.Meta.Axes:], word) {
			t.Errorf("%s has an atom", word)
		}
	}
}

func TestEachLemmaHasItsOwnVectorAsAnAtom(t *testing.T) {
	v := english(t, 16_000)
	b, notices := v.build(t, basis.Options{Readable: true})
	if b.Meta.Forms != 8 || b.Meta.Axes != 8 || b.Meta.Lexicon != "english" || notices != "" {
		t.Fatalf("got columns %v, the lexicon %q and notices %q", b.Labels[:b.Meta.Axes], b.Meta.Lexicon, notices)
	}
	expectAtoms(t, b, "run storm Paris 1990 color county apple Apple build building ground news us U.S. TV",
		"running ran storms The colour County children are better -You n't </s> , b")
	unit := v.unit()
	for j := b.Meta.Axes; j < len(b.Labels); j += 50 {
		if !floats.EqualApprox(wide(b.Atoms.Row(j)), unit.RawRowView(slices.Index(v.words, b.Labels[j])), 1e-6) {
			t.Errorf("the atom %s is not its word", b.Labels[j])
		}
	}

	pairs := [][2]string{
		{"city", "cities"}, {"take", "took"}, {"give", "giving"}, {"provide", "provides"},
		{"big", "bigger"}, {"big", "biggest"}, {"government", "Government"},
	}
	for form, pair := range pairs {
		lemma, word := unit.RawRowView(slices.Index(v.words, pair[0])), unit.RawRowView(slices.Index(v.words, pair[1]))
		along := make([]float64, b.Meta.Forms)
		for j := range along {
			along[j] = floats.Dot(wide(b.Atoms.Row(j)), word) - floats.Dot(wide(b.Atoms.Row(j)), lemma)
		}
		if floats.MaxIdx(along) != form {
			t.Errorf("the step %v goes %.2f along %v", pair, along, b.Labels[:b.Meta.Forms])
		}
	}

	if small, _ := v.build(t, basis.Options{Readable: true, Size: 100}); !slices.Equal(small.Labels, b.Labels[:108]) {
		t.Errorf("the first 100 lemmas are %v", small.Labels)
	}
	if large, _ := v.build(t, basis.Options{Readable: true, Size: 1 << 30}); !reflect.DeepEqual(large, b) {
		t.Error("a size past the last lemma changes the basis")
	}
}

func TestAnAccentMakesNoSecondAtomInEnglish(t *testing.T) {
	last := []string{"México", "début", "Andrés", "Andres"}
	v := english(t, 5000).renamed(func(i int, word string) string {
		if k := i - (5000 - len(last)); k >= 0 {
			return last[k]
		}
		return word
	})
	b, _ := v.build(t, basis.Options{Readable: true})
	expectAtoms(t, b, "Mexico debut Andrés", "México début Andres")
	b, _ = v.build(t, basis.Options{Readable: true, NoGrammar: true})
	expectAtoms(t, b, "Mexico México debut début", "")
}

func TestOwnAxesComeAfterTheFormsAndAreProjectedOut(t *testing.T) {
	v := english(t, 3000)
	b, _ := v.build(t, basis.Options{Readable: true, Named: v.named(), Words: []string{"king", "running"}, Axes: []basis.Axis{
		{Name: "GENDER", From: []string{"he", "man"}, To: []string{"she", "woman"}},
		{Name: "PLURAL-NOUN", From: []string{"car"}, To: []string{"cars"}},
	}})
	if got := b.Labels[b.Meta.Forms:]; !slices.Equal(got, []string{"GENDER", "PLURAL-NOUN", "king", "running"}) || b.Labels[0] != "PAST-TENSE" {
		t.Fatalf("got labels %v", b.Labels)
	}
	for i := range b.Labels {
		for j := range b.Labels {
			want := map[bool]float64{true: 1}[i == j]
			isAxis := i >= b.Meta.Forms && i < b.Meta.Axes
			if got := floats.Dot(wide(b.Atoms.Row(i)), wide(b.Atoms.Row(j))); (isAxis || i == j) && !(math.Abs(got-want) < 1e-5) {
				t.Errorf("%s·%s = %g", b.Labels[i], b.Labels[j], got)
			}
		}
	}
}

func TestOtherVocabulariesNeedNoSetting(t *testing.T) {
	v := english(t, 3000)
	tokens := map[int]string{100: "[unused1]", 101: "sacrific", 102: "zyxomab", 103: " run", 104: "Ġ\ufffd"}
	for name, c := range map[string]struct {
		words                            vocabulary
		lexicon, notice, present, absent string
	}{
		"uncased": {v.renamed(func(_ int, w string) string { return strings.ToLower(w) }), "english", "", "paris run", "running"},
		"tokens": {v.renamed(func(i int, w string) string {
			if i > 2500 {
				return "##" + w
			}
			if token, replaced := tokens[i]; replaced {
				return token
			}
			return w
		}), "english", "", "run zyxomab", "[unused1] sacrific Ġ\ufffd ##" + v.words[2900]},
		"another language": {v.renamed(func(_ int, w string) string { return w + "ä" }), "found", "not seem to be English", "runä theä", "Theä ,ä"},
		"ids":              {v.renamed(func(i int, _ string) string { return fmt.Sprint("<", i, ">") }), "none", "", "<0> <2999>", ""},
		"numbers":          {v.renamed(func(i int, _ string) string { return fmt.Sprint(i) }), "none", "", "0 2999", ""},
		"three words":      {vocabulary{[]string{"a", "b", "c"}, v.rows[:3]}, "english", "", "a b c", ""},
	} {
		t.Run(name, func(t *testing.T) {
			b, notices := c.words.build(t, basis.Options{Readable: true})
			if b.Meta.Lexicon != c.lexicon || !strings.Contains(notices, c.notice) {
				t.Errorf("got the lexicon %q and notices %q", b.Meta.Lexicon, notices)
			}
			expectAtoms(t, b, c.present, c.absent)
		})
	}
}

func TestNoGrammarAndOwnTagsUnderTheReadableMethod(t *testing.T) {
	v := english(t, 3000)
	b, _ := v.build(t, basis.Options{Readable: true, NoGrammar: true})
	expectAtoms(t, b, "run running the", "The")
	if b.Meta.Axes != 0 || b.Meta.Lexicon != "none" {
		t.Errorf("got columns %v and the lexicon %q", b.Labels[:b.Meta.Axes], b.Meta.Lexicon)
	}

	path := filepath.Join(t.TempDir(), "tags")
	if err := os.WriteFile(path, []byte("run\tVERB\nrunning\tVERB\nthe\tDET\nParis\tPROPN\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	tags, err := basis.ReadLexicon(t.Context(), path, nil)
	if err != nil {
		t.Fatal(err)
	}
	if b, _ = v.build(t, basis.Options{Readable: true, Lexicon: tags}); !slices.Equal(b.Labels[b.Meta.Axes:], []string{"run", "Paris"}) {
		t.Errorf("got labels %v", b.Labels)
	}
}

// deriver is that of a model with no grammar.
func deriver(labels []string, lexicon string) *basis.Deriver {
	m := &model.Model{Labels: labels}
	m.Meta.Method, m.Meta.Lexicon = string(model.Readable), lexicon
	return basis.NewDeriver(m)
}

func barred(d *basis.Deriver, word string) []int32 { return d.Barred(word, d.Derivations(word)[0]) }

func TestBars(t *testing.T) {
	labels := strings.Fields("run runner go apple Apple build building color connect connection Paris horrifying")
	names := func(atoms []int32) string {
		var words []string
		for _, atom := range slices.Sorted(slices.Values(atoms)) {
			words = append(words, labels[atom])
		}
		return strings.Join(words, " ")
	}
	bars := deriver(labels, "english")
	for word, want := range map[string][2]string{
		"run":         {"run", "run"},
		"running":     {"", "run"},
		"RAN":         {"", "run"},
		"##run":       {"", "run"},
		"went":        {"", "go"},
		"colours":     {"", "color"},
		"paris":       {"", "Paris"},
		"Paris":       {"Paris", "Paris"},
		"apple":       {"apple Apple", "apple Apple"},
		"Apple":       {"Apple", "apple Apple"},
		"apples":      {"Apple", "apple Apple"},
		"build":       {"build building", "build building"},
		"building":    {"building", "build building"},
		"buildings":   {"build", "build building"},
		"connections": {"connect", "connect connection"},
		"connective":  {"connect connection", "connect connection"},
		"horrified":   {"horrifying", "horrifying"},
		"zebra":       {"", ""},
		"":            {"", ""},
	} {
		if got := [2]string{names(barred(bars, word)), names(bars.Kin(word))}; got != want {
			t.Errorf("%q has bars and kin %q, not %q", word, got, want)
		}
	}
	plain := deriver(labels, "none")
	if got := names(barred(plain, "running")) + "," + names(barred(plain, "Run")) + "," + names(plain.Kin("went")); got != "run,," {
		t.Errorf("with no lexicon, got %q", got)
	}
}

func TestStemAgreesWithSnowball(t *testing.T) {
	python := os.Getenv("WORDEQ_PYTHON")
	if python == "" {
		t.Skip("WORDEQ_PYTHON names no Python with snowballstemmer")
	}
	words := slices.Concat(english(t, 16_000).words, strings.Fields("vying erring pasted geologists logistics evenings emergence"))
	stemmer := exec.CommandContext(t.Context(), python, "-X", "utf8", "-c",
		"import sys, snowballstemmer as s; print(*s.stemmer('english').stemWords(sys.stdin.read().lower().split('\\n')), sep='\\n')")
	stemmer.Stdin = strings.NewReader(strings.Join(words, "\n"))
	output, err := stemmer.Output()
	if err != nil {
		t.Fatal(err)
	}
	stems := strings.Split(string(output), "\n")
	for i, word := range words {
		if got := basis.Stem(word); got != stems[i] {
			t.Errorf("the stem of %q is %q, not %q", word, got, stems[i])
		}
	}
}

func BenchmarkBars(b *testing.B) {
	words := english(b, 16_000).words
	bars := deriver(words[:8000], "english")
	for i := 0; b.Loop(); i++ {
		barred(bars, words[i%len(words)])
	}
}
