package eval

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/wordeq/wordeq/sample"
)

func published(t *testing.T, name string) string {
	t.Helper()
	folder := os.Getenv("WORDEQ_DATA")
	if folder == "" {
		t.Skip("WORDEQ_DATA is not set")
	}
	return filepath.Join(folder, name)
}

// The figures are those of gensim 4.4's evaluators on the same vectors.
func TestPublishedSetsAgreeWithGensim(t *testing.T) {
	words, err := sample.Load(16_000)
	check(t, err)
	s := Dense(words.Words, words.Vectors)
	for name, want := range map[string]struct {
		covered, total int
		value          float64
	}{
		"analogy/questions-words.txt":      {8073, 19_544, 0.828317},
		"similarity/gensim/wordsim353.tsv": {289, 353, 0.503094},
		"similarity/EN-SimVerb-3500.txt":   {2267, 3500, 0.256383},
	} {
		set, err := Open(t.Context(), published(t, name))
		check(t, err)
		got, err := set.Score(t.Context(), s, nil)
		check(t, err)
		if got.Covered != want.covered || got.Total != want.total || !(math.Abs(got.Value()-want.value) < 1e-5) {
			t.Errorf("%s: got %v on %d of %d", name, got.Value(), got.Covered, got.Total)
		}
	}
}

func TestPublishedTextsAreReadWhole(t *testing.T) {
	for name, want := range map[string][2]int{"trec/train_5500.label": {5452, 6}, "sst2/stsa.binary.train": {6920, 2}, "imdb/test.tsv.gz": {25_000, 2}} {
		texts, err := OpenTexts(t.Context(), published(t, "classification/"+name), TextOptions{Notice: func(text string) { t.Error(text) }})
		check(t, err)
		if got := [2]int{len(texts.texts), len(texts.Classes)}; got != want {
			t.Errorf("%s: got %v texts and classes", name, got)
		}
	}
}
