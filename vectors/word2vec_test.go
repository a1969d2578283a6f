package vectors_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

// gensim writes a key as it is, so the first space need not end it.
func TestWord2vecBinaryKeysMayHoldSpaces(t *testing.T) {
	keys := []string{"new york", "NEW YORK CITY", "a b", "los angeles", "big red", "東京 都", " lead", "two  spaces", "trail ", "apollo 11"}
	rng := rand.New(rand.NewPCG(4, 3))
	for _, width := range []int{10, 300} {
		for _, end := range []string{"", "\n"} {
			rows := 300_000 / width // several blocks
			words, values, file := make([]string, rows), make([]float32, rows*width), fmt.Appendln(nil, rows, width)
			for i := range words {
				words[i] = fmt.Sprint("w", i)
				if i%7 == 0 {
					words[i] = fmt.Sprint(i, keys[i/7%len(keys)])
				}
				row := values[i*width:][:width]
				for k := range row {
					row[k] = float32(rng.NormFloat64())
					if i%3 == 0 { // as from bfloat16, whose zero bytes make numbers out of step look tame
						row[k] = math.Float32frombits(math.Float32bits(row[k]) &^ 0xffff)
					}
				}
				file = fmt.Appendf(file, "%s %s%s", words[i], floats(row...), end)
			}
			var zipped bytes.Buffer
			zipper, _ := gzip.NewWriterLevel(&zipped, gzip.NoCompression)
			if _, err := zipper.Write(file); err != nil || zipper.Close() != nil {
				t.Fatal("cannot compress")
			}
			for _, content := range []string{string(file), zipped.String()} {
				if c := mustRead(t, store(t, content), vectors.Options{}); !slices.Equal(c.words, words) || !slices.Equal(c.values, values) {
					t.Errorf("width %d, end %q, %v: the words or values differ", width, end, c.Layers)
				}
			}
		}
	}
}
