package vectors_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

func write(t *testing.T, name string, words []string, values []float32, o vectors.WriteOptions) (vectors.Target, error) {
	t.Helper()
	target, err := vectors.NewTarget(filepath.Join(t.TempDir(), name), strings.HasPrefix(name, "glove"))
	must(t, err)
	chunk := vectors.Chunk{Words: words, Vectors: matrix.Dense{Rows: len(words), Cols: len(values) / len(words), Data: values}}
	_, err = target.Write(t.Context(), vectors.InMemory(chunk), o)
	return target, err
}

func TestEveryFormatKeepsWordsAndBits(t *testing.T) {
	words := []string{"the", "\u00a0", "x\xe3\x83", "x\xe3\x81", `\n`, `"`, "nan", "0.12345", "\x00", "a\rb", "\ufeff", "猫"}
	rng, values := rand.New(rand.NewPCG(4, 3)), []float32{0, float32(math.Copysign(0, -1)), math.MaxFloat32, math.SmallestNonzeroFloat32}
	for len(values) < 40*len(words) {
		values = append(values, float32(rng.NormFloat64()*math.Pow(10, float64(rng.IntN(12)-8))))
	}
	for name := range strings.FieldsSeq("v.vec V.TXT glove.txt v.bin v.npy v.safetensors v.vec.gz v.bin.bz2 v.npy.xz v.txt.zst") {
		target, err := write(t, name, words, values, vectors.WriteOptions{})
		must(t, err)
		c := mustRead(t, target.Path, vectors.Options{Words: target.WordsPath})
		if !slices.Equal(c.words, words) || floats(c.values...) != floats(values...) || c.Format != target.Format() || c.notices != "" {
			t.Errorf("%s reads as %s, with the words %q and notices %q", name, c.Format, c.words, c.notices)
		}
		if len(c.Layers) != strings.Count(name, ".")-1 {
			t.Errorf("%s is wrapped in %v", name, c.Layers)
		}
	}
}

func TestNamesThatLookLikeATableReadBack(t *testing.T) {
	for _, words := range [][]string{{"a|1", "b|1"}, {"apollo 11", "area 51"}, {`"a"`, `"b"`}, {`{"a":`, "0}"}} {
		target, err := write(t, "v.npy", words, []float32{1, 2}, vectors.WriteOptions{})
		must(t, err)
		mustRead(t, target.Path, vectors.Options{Words: target.WordsPath}).expect(t, strings.Join(words, "|"), 1, 2)
	}
}

func TestWrittenBytes(t *testing.T) {
	for name, want := range map[string]string{
		"v.vec":     "2 2\na 1 0\nb -0.25 1e-07\n",
		"glove.txt": "a 1 0\nb -0.25 1e-07\n",
		"v.bin":     "2 2\na " + floats(1, 0) + "\nb " + floats(-0.25, 1e-7) + "\n",
	} {
		target, err := write(t, name, []string{"a", "b"}, []float32{1, 0, -0.25, 1e-7}, vectors.WriteOptions{})
		if must(t, err); load(t, target.Path) != want {
			t.Errorf("%s holds %q", name, load(t, target.Path))
		}
	}
}

func TestAWordThatWouldNotReadBackIsRefusedOrEscaped(t *testing.T) {
	for _, c := range []struct{ name, word, escaped string }{
		{"v.bin", "new york", `new\x20york`}, {"v.vec", " the", `\x20the`}, {"v.vec", "a\nb", `a\nb`},
		{"v.vec", "pi 3.1416", `pi\x203.1416`}, {"v.npy", "a\t", `a\x09`}, {"v.npy", "\n", `\n`},
	} {
		target, err := write(t, c.name, []string{"a", c.word}, []float32{1, 2}, vectors.WriteOptions{})
		expectError(t, err, "cannot hold the word")
		if litter, _ := os.ReadDir(filepath.Dir(target.Path)); len(litter) > 0 {
			t.Errorf("%v is left behind", litter)
		}
		target, err = write(t, c.name, []string{"a", c.word}, []float32{1, 2}, vectors.WriteOptions{Rename: spelling.EscapeSpaces})
		must(t, err)
		mustRead(t, target.Path, vectors.Options{Words: target.WordsPath}).expect(t, "a|"+c.escaped, 1, 2)
	}

	var notices string
	target, err := write(t, "v.vec", []string{"a", "", "new york"}, []float32{1, 2, 3}, vectors.WriteOptions{Notice: func(text string) { notices += text }})
	must(t, err)
	mustRead(t, target.Path, vectors.Options{}).expect(t, "a|<row_1>|new york", 1, 2, 3)
	if !strings.Contains(notices, "no word: 1") || !strings.Contains(notices, `gensim rejects words with a space or invalid UTF-8, such as "new york"`) {
		t.Errorf("got notices %q", notices)
	}
}

func TestABareMatrixKeepsItsRowsWithNoName(t *testing.T) {
	for _, words := range [][]string{{"", "a", "b"}, {"a", "", "b"}, {"a", "b", ""}, {"a", "", ""}} {
		for _, name := range []string{"v.npy", "v.safetensors"} {
			target, err := write(t, name, words, []float32{1, 2, 3}, vectors.WriteOptions{})
			must(t, err)
			mustRead(t, target.Path, vectors.Options{Words: target.WordsPath}).expect(t, strings.Join(words, "|"), 1, 2, 3)
		}
	}
}
