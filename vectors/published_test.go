package vectors_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

// published returns the test files of gensim and AllenNLP that match a pattern.
func published(t *testing.T, pattern string) []string {
	t.Helper()
	folder := os.Getenv("WORDEQ_DATA")
	if folder == "" {
		t.Skip("WORDEQ_DATA does not name a folder with formats/")
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "formats", "*", pattern))
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	return paths
}

// The figures are gensim's, where it reads the file.
func TestPublishedFiles(t *testing.T) {
	unread := published(t, "*")
	for _, want := range []struct {
		pattern     string
		rows, width int
		word        string
		value       float64
	}{
		{"word2vec_pre_kv_c", 1750, 10, "the", -0.561106},
		{"EN.1-10*", 20, 300, "one", -0.016713},
		{"IT.1-10*", 20, 300, "uno", -0.110551},
		{"high_precision.kv.txt", 2, 2, "kangaroo.n.01", -0.000736924},
		{"high_precision.kv.bin", 2, 2, "kangaroo.n.01", -0.000736713},
		{"euclidean_vectors.bin", 2747, 10, "the", 0.421453},
		{"poincare_vectors.bin", 1182, 10, "mammal.n.01", -0.0220554},
		{"test_glove.txt", 76, 50, "the", 0.418},
		{"w2v_keyedvectors_load_test.modeldata", 2, 3, "ありがとう\xe3\x83", 0.6},
		{"pretrained.vec", 1, 5, "dummy", 0.069324},
		{"lee_fasttext.*", 1762, 10, "the", -0.65992},
		{"lee_fasttext_new.bin", 1763, 10, "the", -0.330222},
		{"toy-model.*", 22, 5, "the", 0.068811},
		{"toy-model-pretrained.bin", 24, 5, "the", 0.953825},
		{"crime-and-punishment.*", 291, 5, "и", -0.11189},
		{"non_ascii_fasttext.bin", 171, 2, "ji", -1.5308},
		{"cp852_fasttext.bin", 171, 2, "ji", -0.791319},
		{"pang_lee_polarity_fasttext.*", 1694, 100, ".", -0.0073677},
		{"glove.6B.100d*", 100, 100, "the", -0.038194},
		{"glove.6B.300d*", 100, 300, "the", 0.04656},
		{"fake_embeddings*", 15, 5, "If", 0.798},
	} {
		for _, path := range published(t, want.pattern) {
			c := mustRead(t, path, vectors.Options{})
			if len(c.words) != want.rows || c.Width != want.width || c.words[0] != want.word || !agreeToFiveDigits(float64(c.values[0]), want.value) {
				t.Errorf("%s is %d × %d, and starts with %s %g", path, len(c.words), c.Width, c.words[0], c.values[0])
			}
			unread = slices.DeleteFunc(unread, func(other string) bool { return other == path })
		}
	}
	if len(unread) > 0 {
		t.Errorf("no figures for %v", unread)
	}
}

// fastText prints five digits.
func agreeToFiveDigits(got, printed float64) bool {
	return math.Abs(got-printed) <= 5.1e-5*math.Abs(printed)
}

func TestPublishedModelsAgreeWithTheirText(t *testing.T) {
	for name := range strings.FieldsSeq("lee_fasttext toy-model crime-and-punishment pang_lee_polarity_fasttext") {
		binary, text := mustRead(t, published(t, name+".bin")[0], vectors.Options{}), mustRead(t, published(t, name+".vec")[0], vectors.Options{})
		if !slices.Equal(binary.words, text.words) {
			t.Fatalf("%s: the words differ", name)
		}
		for i, x := range binary.values {
			if !agreeToFiveDigits(float64(x), float64(text.values[i])) {
				t.Fatalf("%s: %q has %g, and %g as text", name, text.words[i/text.Width], x, text.values[i])
			}
		}
	}
}
