package forest

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

var everything = model.Counting{Window: 2, MinCount: 1, MaxWords: 1000}

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func store(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "corpus")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func mustCount(t testing.TB, text string, how model.Counting) *Counts {
	t.Helper()
	counts, err := Count(t.Context(), store(t, text), how, Observer{})
	must(t, err)
	return counts
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"The cat's (big) hat-stand.":                         "the cat s big hat stand",
		"1,000.5 in 1984, 3rd B52 7.":                        "#number# in #number# 3rd b52 #number#",
		"ÉTÉ\u00a0Москва हिन्दी—x":                           "été москва हिन्दी x",
		"\x93caf\xe9\x94 \xc9t\xe9\xff":                      "café étéÿ",
		"cafe\u0301 CAFE\u0301 caf\u00e9 \u1112\u1161\u11ab": "caf\u00e9 caf\u00e9 caf\u00e9 \ud55c",
		strings.Repeat("a", 101) + " b":                      "#rare# b",
	} {
		piece, err := tokenise([]byte(text), false)
		must(t, err)
		var words []string
		for _, token := range piece.tokens {
			words = append(words, piece.words[token])
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestOneLongLineIsCutBetweenWords(t *testing.T) {
	line := strings.Repeat("héllo wörld\u3000of 1,000 ", 50)
	text := bufio.NewReaderSize(strings.NewReader(line), 23)
	var words []string
	for piece, err := nextPiece(text); !errors.Is(err, io.EOF); piece, err = nextPiece(text) {
		words = append(words, strings.Fields(string(piece))...)
	}
	if !slices.Equal(words, strings.Fields(line)) {
		t.Errorf("got %q", words)
	}
}

// Small blocks put many windows across their edges.
func TestPairsAreThoseOfAPlainLoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	lines := make([][]string, 300)
	var text strings.Builder
	for i := range lines {
		for range rng.IntN(30) {
			lines[i] = append(lines[i], fmt.Sprint("w", rng.IntN(1+rng.IntN(200))))
		}
		text.WriteString(strings.Join(lines[i], " ") + "\n")
	}
	defer func(size int) { leastBlock = size }(leastBlock)
	for _, how := range []model.Counting{{Window: 5, MinCount: 1, MaxWords: 1000, Flat: true}, {Window: 4, MinCount: 3, MaxWords: 100}} {
		for _, leastBlock = range []int{1, 1 << 20} {
			counts := mustCount(t, text.String(), how)
			rowOf := func(word string) int {
				if !slices.Contains(counts.Words, word) {
					word = Rare
				}
				return slices.Index(counts.Words, word)
			}
			want := matrix.NewDense(len(counts.Words), len(counts.Words))
			for _, line := range lines {
				for i, a := range line {
					for gap, b := range line[i+1 : min(i+1+how.Window, len(line))] {
						weight := float32(how.Window-gap) / float32(how.Window)
						if how.Flat {
							weight = 1
						}
						want.Row(rowOf(a))[rowOf(b)] += weight
						want.Row(rowOf(b))[rowOf(a)] += weight
					}
				}
			}
			if len(counts.Words) > how.MaxWords+1 || !reflect.DeepEqual(counts.Pairs, linear.Compress(want)) {
				t.Errorf("%+v in blocks of %d: the counts of %d words differ", how, leastBlock, len(counts.Words))
			}
		}
	}
}

func TestSubsamplingKeepsTheRootOfTheShare(t *testing.T) {
	how := model.Counting{Window: 1, MinCount: 1, MaxWords: 9, Subsample: 0.04}
	// Each a that stays, but the first and last, has two neighbours.
	if kept := mustCount(t, strings.Repeat("a ", 100_000), how).Pairs.Data[0] / 2; math.Abs(float64(kept)-20_000) > 500 {
		t.Errorf("%g tokens stayed, want about a fifth", kept)
	}
}

func TestTheWayThatTextIsSavedChangesNothing(t *testing.T) {
	const clean = "le café est chaud\nle thé est froid\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, writeErr := io.WriteString(w, clean)
	must(t, err, writeErr, w.Close())
	want := mustCount(t, clean, everything)
	for _, text := range []string{
		utf16, zipped.String(), "\ufeff" + clean, strings.ToUpper(clean), strings.TrimSpace(clean), strings.ReplaceAll(clean, "é", "\xe9"),
		strings.ReplaceAll(clean, "\n", "\r\n\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, " ", " ,\t"),
	} {
		if got := mustCount(t, text, everything); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v", text, got)
		}
	}
}

func TestWhatIsNoCorpusGetsAPlainError(t *testing.T) {
	noise := make([]byte, 5000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for text, want := range map[string]string{"": "has no words", " ... \n\n": "has no words", string(noise): "binary data", "a\x00 \x00b\x00": "binary data"} {
		if _, err := Count(t.Context(), store(t, text), everything, Observer{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func TestPMI(t *testing.T) {
	pairs := linear.Compress(matrix.Dense{Rows: 2, Cols: 2, Data: []float32{15, 1, 1, 8}}) // the totals are 16 and 9
	for smoothing, want := range map[float64][2]float64{1: {15.0 / 16 / (16.0 / 25), 8.0 / 9 / (9.0 / 25)}, 0.5: {15.0 / 16 / (4.0 / 7), 8.0 / 9 / (3.0 / 7)}} {
		got := linear.Expand(pmi(pairs, smoothing)).Data
		if !slices.Equal(got, []float32{float32(math.Log(want[0])), 0, 0, float32(math.Log(want[1]))}) {
			t.Errorf("smoothing %g gave %v", smoothing, got)
		}
	}
}
