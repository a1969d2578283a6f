package vectors_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

// fuzz requires any content to give an error, or else finite vectors, one a word.
func fuzz(f *testing.F, read func(t *testing.T, path string) (contents, error), seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "input")
	f.Fuzz(func(t *testing.T, content []byte) {
		must(t, os.WriteFile(path, content, 0o600))
		c, err := read(t, path)
		if err == nil && (len(c.words) == 0 || len(c.values) != len(c.words)*c.Width ||
			slices.ContainsFunc(c.values, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) })) {
			t.Errorf("got the words %q and %v", c.words, c.values)
		}
	})
}

func readPlain(t *testing.T, path string) (contents, error) { return read(t, path, vectors.Options{}) }

func FuzzText(f *testing.F) {
	fuzz(f, readPlain, "2 2\nnew york 1 0\nb 0.25 -1e-3\n", "Title\r\n1 1\r\n\r\na\t1", "a 0,5 nan\n 1 2\n",
		",word,0,1\n0,\"a\nb\",0.5,1\n", "\"V1\";\"V2\"\n\"a\";0,5;1\n", "0.5\t1\n0.25\t2\n", "\xff\xfea\x00 \x001\x00")
}

func FuzzWord2vecBinary(f *testing.F) {
	fuzz(f, readPlain, load(f, "testdata/gensim.bin"), "1 2\na "+floats(1, 0)+"\nb "+floats(0, 1)+"\n")
}

func FuzzFastText(f *testing.F) {
	// A model with no magic: one word of two numbers, and two buckets.
	old := pack([]int32{2, 5, 5, 1, 5, 1, 2, 2, 2, 1, 3, 100}, 1e-4, []int32{1, 1, 0}, int64(9)) + "é\x00" + pack(int64(9), int8(0), []int64{3, 2}, fixture)
	if c := mustRead(f, store(f, old), vectors.Options{}); c.Format != "fastText binary" {
		f.Fatalf("the seed is %s", c.Format)
	}
	fuzz(f, readPlain, old, load(f, "testdata/fasttext.bin"), load(f, "testdata/fasttext.ftz")[:600])
}

func FuzzNumPy(f *testing.F) {
	fuzz(f, readPlain, load(f, "testdata/f2.npy"), load(f, "testdata/fortran.npy"), load(f, "testdata/big-endian.npy"))
}

func FuzzSafetensors(f *testing.F) {
	fuzz(f, readPlain, load(f, "testdata/several.safetensors"),
		safetensorsFile(`{"t":{"dtype":"BF16","shape":[2,3],"data_offsets":[4,16]}}`, floats(fixture...)))
}

func FuzzArchives(f *testing.F) {
	fuzz(f, readPlain, wrap(f, "a 1\n", "gz"), wrap(f, "a 1\n", "zip"), wrap(f, "a 1\n", "tar.zst"), load(f, "testdata/one.npz"))
}

func FuzzNames(f *testing.F) {
	fuzz(f, func(t *testing.T, path string) (contents, error) {
		return read(t, "testdata/f4.npy", vectors.Options{Words: path})
	}, "a\r\nb c\r\n", "\"a\";1\n\"b\";2\n", `{"Ġa": 1, "Ċ": 0}`, `["a", "b"]`,
		`{"added_tokens":[{"id":1,"content":"<s>"}],"model":{"vocab":[["▁a",0]]}}`)
}
