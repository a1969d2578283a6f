package wordeq_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// pick copies some rows, cut to a width that makes tests quick.
func pick(words vectors.Chunk, rows []int) vectors.Chunk {
	picked := vectors.Chunk{Vectors: matrix.Dense{Cols: 40}}
	for _, i := range rows {
		picked.Words = append(picked.Words, words.Words[i])
		picked.Vectors.Append(words.Vectors.Row(i)[:40])
	}
	return picked
}

func span(from, to int) (rows []int) {
	for i := from; i < to; i++ {
		rows = append(rows, i)
	}
	return rows
}

func scaled(words vectors.Chunk, factor float32) vectors.Chunk {
	words.Vectors.Data = slices.Clone(words.Vectors.Data)
	for i := range words.Vectors.Data {
		words.Vectors.Data[i] *= factor
	}
	return words
}

func expectEncodeError(t *testing.T, source vectors.Source, o wordeq.Options, parts ...string) {
	t.Helper()
	_, _, err := wordeq.Encode(t.Context(), source, o)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func expectSameEquations(t *testing.T, got, want *model.Model, words ...string) {
	t.Helper()
	for _, word := range words {
		a, err := got.Equation(word)
		if b, _ := want.Equation(word); err != nil || !reflect.DeepEqual(a, b) {
			t.Errorf("got %v, %v; want %v", a, err, b)
		}
	}
}

func TestAnyOrderOfRowsGivesTheSameEquations(t *testing.T) {
	const n = 7000 // more than are read to judge the order
	all, o := sampleWords(t, n), wordeq.Options{Top: 2000, Size: 100}
	want := mustEncode(t, vectors.InMemory(pick(all, span(0, n))), o)
	alphabetical, backward := span(0, n), span(0, n)
	slices.SortFunc(alphabetical, func(i, j int) int { return cmp.Compare(all.Words[i], all.Words[j]) })
	slices.Reverse(backward)
	for _, rows := range [][]int{alphabetical, backward, rand.New(rand.NewPCG(4, 4)).Perm(n)} {
		words := pick(all, rows)
		got := mustEncode(t, vectors.InMemory(words), o)
		if !slices.Equal(got.Model.Words, words.Words) || !strings.Contains(got.notices, "top 2000 go by their frequency in English") {
			t.Errorf("the order changed, or the notices are %q", got.notices)
		}
		expectSameEquations(t, got.Model, want.Model, all.Words[10], all.Words[3000], all.Words[n-1])
	}
}

// foreign renames two words in three, as if the rest were loans from English.
func foreign(words vectors.Chunk) vectors.Chunk {
	for i := range words.Words {
		if i%3 > 0 {
			words.Words[i] += "ßen"
		}
	}
	return words
}

func TestAnotherLanguageOutOfOrder(t *testing.T) {
	const n = 7000
	all, o := foreign(sampleWords(t, n)), wordeq.Options{Paper: true, Top: 1000, Size: 100}
	rows := span(0, n)
	slices.SortFunc(rows, func(i, j int) int { return cmp.Compare(all.Words[i], all.Words[j]) })
	sorted, alphabetical := pick(all, span(0, n)), pick(all, rows)
	expectEncodeError(t, vectors.InMemory(sorted), o, "do not seem to be English")
	expectEncodeError(t, vectors.InMemory(alphabetical), o, "do not seem to be English")

	o.NoGrammar = true
	sampled := mustEncode(t, vectors.InMemory(alphabetical), o)
	if !strings.Contains(sampled.notices, "random sample") || slices.Max(sampled.Labels) < "t" || slices.Min(sampled.Labels) > "Z" {
		t.Errorf("got the labels %q and notices %q", sampled.Labels, sampled.notices)
	}

	want := mustEncode(t, vectors.InMemory(sorted), o)
	o.Frequencies = basis.Frequencies{"absent": 1}
	expectEncodeError(t, vectors.InMemory(alphabetical), o, wordeq.ErrNoFrequencies.Error())
	for i, word := range all.Words {
		o.Frequencies[word] = float64(n - i)
	}
	expectSameEquations(t, mustEncode(t, vectors.InMemory(alphabetical), o).Model, want.Model, all.Words[10], all.Words[n-1])
}

// endless makes rows in no order of frequency, and notes the most memory that was live.
type endless struct {
	rng      *rand.Rand
	left     int
	mostLive uint64
}

func (*endless) Width() int { return 512 }

func (s *endless) Next(context.Context) (vectors.Chunk, error) {
	const rows = 250
	if s.left%(40*rows) == 0 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // which empties the pools of earlier tests
		runtime.ReadMemStats(&stats)
		s.mostLive = max(s.mostLive, stats.HeapAlloc)
	}
	if s.left -= rows; s.left < 0 {
		return vectors.Chunk{}, io.EOF
	}
	chunk := vectors.Chunk{Vectors: matrix.NewDense(rows, s.Width())}
	for i := range rows {
		chunk.Words, chunk.Vectors.Row(i)[s.rng.IntN(20)] = append(chunk.Words, fmt.Sprint("w", s.rng.Uint64())), 1
	}
	return chunk, nil
}

func TestTheVectorsAreNeverAllInMemory(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // each core has its batches in flight
	const rows, dense = 80_000, 80_000 * 512 * 4
	path, o := filepath.Join(t.TempDir(), "m.npz"), wordeq.Options{Top: 500, Size: 10, NoGrammar: true, Backend: cpu.Backend{}}
	for _, job := range []string{"choosing a basis", "reusing it"} {
		source := &endless{rng: rand.New(rand.NewPCG(4, 5)), left: rows}
		report, err := wordeq.EncodeFile(t.Context(), source, path, o)
		if err != nil || report.Words != rows || source.mostLive > dense/3 {
			t.Fatalf("%s: got %d words and error %v, with %d MB live", job, report.Words, err, source.mostLive>>20)
		}
		if o.Basis, err = model.Load(path); err != nil {
			t.Fatal(err)
		}
	}
}

func TestABasisFromAnotherEmbeddingIsRefused(t *testing.T) {
	all := sampleWords(t, 3000)
	top, rest := pick(all, span(0, 2000)), pick(all, span(2000, 3000))
	o := wordeq.Options{Basis: mustEncode(t, vectors.InMemory(top), wordeq.Options{Size: 100}).Model}
	rotated, other := scaled(top, 1), scaled(top, 1)
	for i := range top.Words {
		slices.Reverse(rotated.Vectors.Row(i))
		copy(other.Vectors.Row(i), all.Vectors.Row(i)[100:])
	}
	trusting := wordeq.Options{Basis: o.Basis, TrustBasis: true}
	for _, words := range []vectors.Chunk{rotated, other, scaled(rest, 6), scaled(rest, 0.1)} {
		expectEncodeError(t, vectors.InMemory(words), o, "another embedding")
		if notices := mustEncode(t, vectors.InMemory(words), trusting).notices; strings.Count(notices, "mean nothing") != 1 {
			t.Errorf("trusted, unrelated vectors got the notices %q", notices)
		}
	}
	tuned := scaled(top, 1)
	for k := range tuned.Vectors.Data {
		tuned.Vectors.Data[k] += 0.06 * all.Vectors.Data[k+100]
	}
	for _, words := range []vectors.Chunk{tuned, scaled(top, 2)} {
		expectEncodeError(t, vectors.InMemory(words), o, "° from its own atom", "fine-tuned or rescaled")
		if notices := mustEncode(t, vectors.InMemory(words), trusting).notices; notices != "" {
			t.Errorf("a trusted, close copy got the notices %q", notices)
		}
	}
	expectEncodeError(t, vectors.InMemory(scaled(top, 0.5)), o, "rescaled")
	// A basis word is evidence even if it is not to be encoded.
	expectEncodeError(t, vectors.InMemory(rotated), wordeq.Options{Basis: o.Basis, Only: []string{"the"}}, "another embedding")

	// Rare words are shorter, and one alone can be far shorter.
	for _, words := range []vectors.Chunk{rest, scaled(rest, 0.3), scaled(pick(rest, []int{5}), 0.05)} {
		mustEncode(t, vectors.InMemory(words), o)
	}
}

func TestOnlyChangesNeitherBasisNorEquations(t *testing.T) {
	words, o := pick(sampleWords(t, 2000), span(0, 2000)), wordeq.Options{Size: 100}
	want := mustEncode(t, vectors.InMemory(words), o)
	atom := want.Labels[len(want.Labels)-1]
	o.Only = []string{words.Words[1999], "xyzzy", atom, "the", "the"}
	got := mustEncode(t, vectors.InMemory(words), o)
	if !slices.Equal(got.Model.Words, []string{"the", atom, words.Words[1999]}) || !slices.Equal(got.Absent, []string{"xyzzy"}) ||
		!strings.Contains(got.notices, `1 of the 4 listed words are not in the vectors: "xyzzy"`) {
		t.Errorf("got the words %q and notices %q", got.Model.Words, got.notices)
	}
	expectSameEquations(t, got.Model, want.Model, got.Model.Words...)
	o.Only = []string{"xyzzy"}
	expectEncodeError(t, vectors.InMemory(words), o, wordeq.ErrNoneListed.Error())
}

func TestRepeatedNamesKeepEveryRow(t *testing.T) {
	words := pick(sampleWords(t, 1000), span(0, 1000))
	copy(words.Words[500:], words.Words)
	m := mustEncode(t, vectors.InMemory(words), wordeq.Options{Size: 100, NoGrammar: true}).Model
	if !slices.Equal(m.Words, words.Words) || len(slices.Compact(slices.Sorted(slices.Values(m.Labels)))) != 100 {
		t.Errorf("got %d words and the labels %q", len(m.Words), m.Labels)
	}
	if again := mustEncode(t, vectors.InMemory(words), wordeq.Options{Basis: m}).Model; !reflect.DeepEqual(again, m) {
		t.Error("the model differs on its own basis")
	}
}

type numbered struct{ vectors.Source }

func (numbered) Facts() vectors.Facts { return vectors.Facts{Numbered: true} }

func TestRowNumbersAreNoWords(t *testing.T) {
	all := sampleWords(t, 1000)
	first, second := pick(all, span(0, 500)), pick(all, span(500, 1000))
	for i := range first.Words {
		first.Words[i] = strconv.Itoa(i)
	}
	m := mustEncode(t, numbered{vectors.InMemory(first)}, wordeq.Options{Size: 100}).Model
	for _, label := range m.Labels {
		if e, err := m.Equation(label); err != nil || slices.ContainsFunc(e.Terms, func(t model.Term) bool { return t.Label == label }) {
			t.Errorf("got %v, %v", e, err)
		}
	}
	// Row 7 of another matrix is no stranger to the basis, and may use the atom of row 7.
	want := mustEncode(t, vectors.InMemory(second), wordeq.Options{Basis: m})
	second.Words = first.Words
	if got := mustEncode(t, numbered{vectors.InMemory(second)}, wordeq.Options{Basis: m}); !reflect.DeepEqual(got.Codes, want.Codes) {
		t.Error("the codes depend on the row numbers")
	}
}

func TestRebuiltVectorsAreTheSparseOnesTimesTheAtoms(t *testing.T) {
	m := mustEncode(t, vectors.InMemory(pick(sampleWords(t, 500), span(0, 500))), wordeq.Options{Size: 50}).Model
	sparse, _ := wordeq.Vectors(m, wordeq.Sparse).Next(t.Context())
	rebuilt, _ := wordeq.Vectors(m, wordeq.Rebuilt).Next(t.Context())
	if !slices.Equal(sparse.Words, m.Words) || !slices.Equal(rebuilt.Words, m.Words) {
		t.Fatal("the words differ")
	}
	for i, word := range m.Words {
		squared := 0.0
		for k, got := range rebuilt.Vectors.Row(i) {
			want := 0.0
			for j, x := range sparse.Vectors.Row(i) {
				want += float64(x) * float64(m.Atoms.Row(j)[k])
			}
			if squared += want * want; !(math.Abs(float64(got)-want) < 1e-6) {
				t.Fatalf("%s has %g, want %g", word, got, want)
			}
		}
		if !(math.Abs(squared-1) < 1e-5) && len(m.EquationAt(i).Terms) > 0 {
			t.Fatalf("%s has the squared length %g", word, squared)
		}
	}
}

func TestARotatedCopyWithNoBasisWordIsRefused(t *testing.T) {
	all := sampleWords(t, 4000)
	top := vectors.Chunk{Words: all.Words[:3000], Vectors: all.Vectors.Slice(0, 3000)}
	rest := vectors.Chunk{Words: all.Words[3000:], Vectors: all.Vectors.Slice(3000, 4000)}
	// The mean of a few words stands for a sentence.
	sentences, rng := scaled(rest, 0), rand.New(rand.NewPCG(11, 1))
	for i := range sentences.Words {
		for range 8 {
			for k, x := range all.Vectors.Row(rng.IntN(4000)) {
				sentences.Vectors.Row(i)[k] += x / 8
			}
		}
	}
	for _, paper := range []bool{false, true} {
		b, _, err := wordeq.BuildBasis(t.Context(), vectors.InMemory(top), wordeq.Options{Paper: paper, Size: 500})
		must(t, err)
		o := wordeq.Options{Basis: b}
		for _, words := range []vectors.Chunk{rest, sentences} {
			if notices := mustEncode(t, vectors.InMemory(words), o).notices; notices != "" {
				t.Errorf("got notices %q", notices)
			}
			rotated, order := scaled(words, 1), rng.Perm(300)
			for i := range rotated.Words {
				for k, from := range order {
					rotated.Vectors.Row(i)[k] = words.Vectors.Row(i)[from]
				}
			}
			expectEncodeError(t, vectors.InMemory(rotated), o, "another embedding", "no better than random directions")
			few := vectors.Chunk{Words: rotated.Words[:3], Vectors: rotated.Vectors.Slice(0, 3)}
			if notices := mustEncode(t, vectors.InMemory(few), o).notices; !strings.Contains(notices, "too few to judge") {
				t.Errorf("got notices %q", notices)
			}
		}
	}
}

func TestANaNIsNamedByItsRow(t *testing.T) {
	words := pick(sampleWords(t, 1500), span(0, 1500))
	b := mustEncode(t, vectors.InMemory(words), wordeq.Options{Size: 50}).Model
	words.Vectors.Row(1000)[3] = float32(math.NaN())
	for _, o := range []wordeq.Options{{}, {Basis: b}, {Basis: b, Only: words.Words[900:]}} {
		expectEncodeError(t, vectors.InMemory(words), o, "row 1000", words.Words[1000])
	}
}

func TestOnlyNeedsNoNotice(t *testing.T) {
	words := pick(sampleWords(t, 100), span(0, 100))
	source := wordeq.Only(vectors.InMemory(words), []string{"xyzzy", "the"}, nil)
	chunk, err := source.Next(t.Context())
	if _, end := source.Next(t.Context()); err != nil || !slices.Equal(chunk.Words, []string{"the"}) || !errors.Is(end, io.EOF) {
		t.Errorf("got %q, and the errors %v and %v", chunk.Words, err, end)
	}
}

// recycling hands out chunks of odd sizes, and ruins each one that it gets back.
type recycling struct {
	all      vectors.Chunk
	done     int
	recycled atomic.Int64 // rows
}

func (s *recycling) Width() int { return s.all.Vectors.Cols }

func (s *recycling) Facts() vectors.Facts {
	return vectors.Facts{Recycle: func(m matrix.Dense) {
		s.recycled.Add(int64(m.Rows))
		for k := range m.Data {
			m.Data[k] = float32(math.NaN())
		}
	}}
}

func (s *recycling) Next(context.Context) (vectors.Chunk, error) {
	from, to := s.done, min(s.done+1+s.done%613, len(s.all.Words))
	if from == to {
		return vectors.Chunk{}, io.EOF
	}
	s.done = to
	return scaled(vectors.Chunk{Words: s.all.Words[from:to], Vectors: s.all.Vectors.Slice(from, to)}, 1), nil
}

func TestNoVectorIsUsedAfterItIsRecycled(t *testing.T) {
	const n = 7000
	all := sampleWords(t, n)
	inOrder, shuffled := pick(all, span(0, n)), pick(all, rand.New(rand.NewPCG(12, 1)).Perm(n))
	for _, words := range []vectors.Chunk{inOrder, shuffled} {
		for _, o := range []wordeq.Options{
			{Top: 500},
			{Top: 500, Only: all.Words[3000:3500]},
			{Top: 500, BasisWords: []string{all.Words[n-1], all.Words[100]}}, // which spills after the top words are read
		} {
			source := &recycling{all: words}
			got, want := mustEncode(t, source, o), mustEncode(t, vectors.InMemory(words), o)
			if !reflect.DeepEqual(got.Model, want.Model) || source.recycled.Load() == 0 {
				t.Errorf("the models differ, or nothing was recycled (%d rows were)", source.recycled.Load())
			}
		}
	}
}
