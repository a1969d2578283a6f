package vectors_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

func TestWord2vecBinaryWithAndWithoutLF(t *testing.T) {
	mustRead(t, "testdata/gensim.bin", vectors.Options{}).expect(t, "0|1", fixture...)
	// These values hold the bytes of LF, of a space and of digits.
	awkward := []float32{math.Float32frombits(0x3f0a200a), math.Float32frombits(0x3120310a)}
	for _, end := range []string{"", "\n"} {
		c := mustRead(t, store(t, "3 2\na "+floats(1, 0)+end+"a "+floats(7, 7)+end+"\xe3\x83 "+floats(awkward...)+end), vectors.Options{})
		if c.expect(t, "a|\xe3\x83", 1, 0, awkward[0], awkward[1]); !strings.Contains(c.notices, "earlier word: 1, the first on record 2") {
			t.Errorf("got notices %q", c.notices)
		}
	}
}

func TestWord2vecBinaryIsKnownAtAnyWidthAndScale(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 2))
	for _, width := range []int{1, 2, 5, 300, 8192} {
		for _, scale := range []float64{1e-6, 0.05, 30} {
			rows := 20 + 100_000/width/10
			values, file := make([]float32, rows*width), fmt.Appendln(nil, rows, width)
			for i := range values {
				values[i] = float32(scale * rng.NormFloat64())
			}
			for i := range rows {
				file = fmt.Appendf(file, "w%d %s\n", i, floats(values[i*width:][:width]...))
			}
			if c := mustRead(t, store(t, string(file)), vectors.Options{}); !slices.Equal(c.values, values) {
				t.Errorf("width %d, scale %g: read as %s", width, scale, c.Format)
			}
		}
	}
}

func TestBadWord2vecBinary(t *testing.T) {
	first := "a " + floats(1, 0) + "\n"
	refuse(t, "2 2\n"+first+"b "+floats(1), "record 2 of the header's 2", `found 1 numbers after "b", expected 2`)
	refuse(t, "3 2\n"+first+first, "record 3 of the header's 3", "cut off")
	refuse(t, "2 2\n"+first+"b "+floats(1, float32(math.NaN())), "record 2", `"b" holds NaN`)
	refuse(t, "100000001 2\n"+first, "limit of 100000000")
	refuse(t, "1 2000000000\n"+first, "limit of 16384")
	refuse(t, "2 2\n"+first+strings.Repeat("\x01", 3*vectors.MaxWord), "record 2", "limit of 65536")
}

// The truth is fastText's own, with subwords from one character up, in three alphabets.
func TestFastTextVectorsInAndOutOfTheVocabulary(t *testing.T) {
	var truth map[string][]float32
	if err := json.Unmarshal([]byte(load(t, "testdata/fasttext.json")), &truth); err != nil {
		t.Fatal(err)
	}
	c := mustRead(t, "testdata/fasttext.bin", vectors.Options{})
	if len(c.words) != 9 || !c.Subwords {
		t.Errorf("got %+v with the words %q", c.Info, c.words)
	}
	for i, word := range c.words {
		if !slices.Equal(c.row(i), truth[word]) {
			t.Errorf("%s is %v, want %v", word, c.row(i), truth[word])
		}
	}
	r, err := vectors.Open(t.Context(), "testdata/fasttext.bin", vectors.Options{Limit: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	for word, want := range truth {
		if got, err := r.Facts().Compose(word); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s is composed as %v, %v; want %v", word, got, err, want)
		}
	}
}

func TestBadFastText(t *testing.T) {
	refuse(t, load(t, "testdata/fasttext.ftz"), "quantised fastText model")
	model := load(t, "testdata/fasttext.bin")
	const version, width, buckets, longest, entries = 4, 8, 40, 48, 64
	with := func(offset int, values ...int32) string {
		return model[:offset] + pack(values) + model[offset+4*len(values):]
	}
	refuse(t, with(version, 13), "version 13")
	refuse(t, with(width, 1<<30), "limit of 16384")
	refuse(t, with(buckets, 1<<31-1), "limit of 100000000")
	refuse(t, with(buckets, 301), "matrix is 309 × 4, expected 310 × 4")
	refuse(t, with(longest, 1<<30), "limit of 64")
	refuse(t, with(entries, 1<<30, 1<<30, 0), "limit of 100000000")
	refuse(t, with(entries, 90_000_000, 90_000_000, 0), "of the 90000000", "cut off")
	refuse(t, model[:len(model)-1000], "cut off", "found 249 rows", "expected 309")
}

func TestEveryCutOfABinaryFileIsAnError(t *testing.T) {
	const unread = 1 + 16 + 2*4*4 // fastText's output matrix
	for name, tail := range map[string]int{"gensim.bin": 0, "f2.npy": 0, "fortran.npy": 0, "one.npz": 0, "fasttext.bin": unread} {
		whole := load(t, "testdata/"+name)
		for size := len(whole) - tail - 1; size >= 0; size -= 1 + size/100 {
			if c, err := read(t, store(t, whole[:size]), vectors.Options{}); err == nil {
				t.Errorf("%d bytes of %s gave %q", size, name, c.words)
			}
		}
	}
}

func TestFocusSparesOnlyUnwantedWords(t *testing.T) {
	const words, width = 400, vectors.MaxWidth // far more than is read ahead
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	file := []byte(pack([]int32{width, 5, 5, 1, 5, 1, 2, 2, 0, 0, 0, 100}, 1e-4, []int32{words, words, 0}, int64(9)))
	for i := range words {
		file = fmt.Appendf(file, "%d\x00%s", i, pack(int64(9), int8(0)))
	}
	file = append(file, pack([]int64{words, width}, slices.Repeat([]float32{1}, words*width))...)
	r, err := vectors.Open(t.Context(), store(t, string(file)), vectors.Options{})
	must(t, err)
	r.Facts().Focus(func(word string) bool { return word == "398" })
	var last vectors.Chunk
	for last.Share < 1 {
		last, err = r.Next(t.Context())
		must(t, err)
	}
	if must(t, r.Close()); last.Vectors.Row(last.Vectors.Rows - 2)[0] != 1 || last.Vectors.Row(last.Vectors.Rows - 1)[0] != 0 {
		t.Errorf("the wrong ones of %q were made", last.Words)
	}
}
