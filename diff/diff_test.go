package diff_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"
	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/diff"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/vectors"
)

const count, width = 3000, 100

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// english returns a new copy of some frequent words, at unit length.
func english() vectors.Chunk {
	all := must(sample.Load(count))
	c := vectors.Chunk{Words: all.Words, Vectors: matrix.Dense{Cols: width}}
	for i := range all.Words {
		c.Vectors.Append(all.Vectors.Row(i)[:width])
		simd.Normalize(c.Vectors.Row(i))
	}
	return c
}

func gaussian(rows, cols int, seed uint64) matrix.Dense {
	m, random := matrix.NewDense(rows, cols), rand.New(rand.NewPCG(seed, 1))
	for k := range m.Data {
		m.Data[k] = float32(random.NormFloat64())
	}
	return m
}

// noisy adds to each row noise of about some length.
func noisy(c vectors.Chunk, length func(row int) float64) vectors.Chunk {
	for k, x := range gaussian(c.Vectors.Rows, c.Vectors.Cols, 1).Data {
		c.Vectors.Data[k] += x * float32(length(k/c.Vectors.Cols)/math.Sqrt(float64(c.Vectors.Cols)))
	}
	return c
}

func toGonum(m matrix.Dense) *mat.Dense {
	d := mat.NewDense(m.Rows, m.Cols, nil)
	d.Apply(func(i, j int, _ float64) float64 { return float64(m.Row(i)[j]) }, d)
	return d
}

// rotated turns the vectors into a space of as many dimensions or more.
func rotated(c vectors.Chunk, cols int) vectors.Chunk {
	var qr mat.QR
	var q, product mat.Dense
	qr.Factorize(toGonum(gaussian(cols, cols, 7)))
	qr.QTo(&q)
	product.Mul(toGonum(c.Vectors), q.Slice(0, c.Vectors.Cols, 0, cols))
	return vectors.Chunk{Words: c.Words, Vectors: matrix.FromGonum(&product)}
}

func rowsOf(c vectors.Chunk, rows []int) vectors.Chunk {
	some := vectors.Chunk{Vectors: matrix.Dense{Cols: c.Vectors.Cols}}
	for _, row := range rows {
		some.Words = append(some.Words, c.Words[row])
		some.Vectors.Append(c.Vectors.Row(row))
	}
	return some
}

func shuffledRows() []int { return rand.New(rand.NewPCG(3, 1)).Perm(count) }

func compare(t testing.TB, a, b vectors.Chunk) (*diff.Result, error) {
	return diff.Compare(t.Context(), vectors.InMemory(a), vectors.InMemory(b), diff.Options{})
}

// plant gives some words the meanings of others too.
func plant(c vectors.Chunk, meanings map[string]string) vectors.Chunk {
	for word, other := range meanings {
		for k, x := range c.Vectors.Row(slices.Index(c.Words, other)) {
			c.Vectors.Row(slices.Index(c.Words, word))[k] += x
		}
	}
	return c
}

var meanings = map[string]string{"water": "music", "school": "cancer", "money": "football"}

func TestACopyShowsNoChange(t *testing.T) {
	scaled, rounded := english(), english()
	for k, x := range scaled.Vectors.Data {
		scaled.Vectors.Data[k] = 300*x + 5
		rounded.Vectors.Data[k] = float16.Fromfloat32(x).Float32()
	}
	for name, c := range map[string]vectors.Chunk{
		"same": english(), "rotated": rotated(english(), width), "wider": rotated(english(), 130), "scaled and moved": scaled,
		"rounded": rounded, "in another order": rowsOf(english(), shuffledRows()), "of fewer words": rowsOf(english(), shuffledRows()[:1000]),
	} {
		r := must(compare(t, english(), c))
		lowest := slices.MinFunc(r.Words, func(a, b diff.Change) int { return int(1e6 * (a.Cosine - b.Cosine)) })
		if r.Shared != len(c.Words) || r.Changed != 0 || len(r.Topics) != 0 || !(lowest.Cosine > 0.9999) {
			t.Errorf("%s: %+v, %d topics, and %+v", name, r.Alignment, len(r.Topics), lowest)
		}
	}
}

func TestASecondMeaningComesFirstThoughRareWordsAreNoisier(t *testing.T) {
	after := noisy(plant(english(), meanings), func(row int) float64 { return 0.1 + 1.6*math.Pow(float64(row)/count, 3) })
	r, before := must(compare(t, english(), rotated(after, 120))), english()
	vector := func(word string) []float32 { return before.Vectors.Row(slices.Index(before.Words, word)) }
	for _, change := range r.Words[:len(meanings)] {
		other, planted := meanings[string(change.Word)]
		if !planted || !slices.ContainsFunc(change.Terms, func(term model.Term) bool {
			return term.Weight > 0 && simd.Dot(vector(strings.Split(term.Label, "/")[0]), vector(other)) > 0.5
		}) {
			t.Errorf("got %+v", change)
		}
	}
	if !slices.ContainsFunc(r.Words, func(c diff.Change) bool { return c.Cosine < r.Words[0].Cosine }) {
		t.Error("the noise is too weak to test anything")
	}
	if first := r.Topics[0]; len(first.Gained)+len(first.Lost) == 0 || first.Moved < r.Topics[1].Moved {
		t.Errorf("got %+v", first)
	}
}

func TestNoiseGivesFewWordsATerm(t *testing.T) {
	r, termed := must(compare(t, english(), noisy(english(), func(int) float64 { return 0.5 }))), 0
	for _, change := range r.Words {
		termed += min(len(change.Terms), 1)
	}
	if termed > count/10 {
		t.Errorf("%d of %d words have a term", termed, count)
	}
}

func TestASwapTurnsOnlyTheSigns(t *testing.T) {
	after := noisy(plant(english(), meanings), func(int) float64 { return 0.4 })
	for _, b := range []vectors.Chunk{after, rowsOf(rotated(after, 120), shuffledRows()[:2500])} {
		there, back := must(compare(t, english(), b)), must(compare(t, b, english()))
		for _, change := range back.Words {
			for k := range change.Terms {
				change.Terms[k].Weight *= -1
			}
		}
		for i := range back.Topics {
			back.Topics[i].Gained, back.Topics[i].Lost = back.Topics[i].Lost, back.Topics[i].Gained
		}
		if len(there.Topics) == 0 || !reflect.DeepEqual(there, back) {
			t.Errorf("got %+v and %+v", there.Words[0], back.Words[0])
		}
	}
}

func TestTheCosinesAreThoseOfProcrustesByAnSVD(t *testing.T) {
	a, b := english(), noisy(rotated(english(), 120), func(int) float64 { return 0.7 })
	r := must(compare(t, a, b))
	unit := func(m matrix.Dense) *mat.Dense {
		d := toGonum(m)
		for j := range m.Cols {
			mean := mat.Sum(d.ColView(j)) / count
			for i := range count {
				d.Set(i, j, d.At(i, j)-mean)
			}
		}
		for i := range count {
			row := d.RowView(i).(*mat.VecDense)
			row.ScaleVec(1/row.Norm(2), row)
		}
		return d
	}
	x, y := unit(a.Vectors), unit(b.Vectors)
	var cross, u, v, xu, yv mat.Dense
	var svd mat.SVD
	cross.Mul(x.T(), y)
	svd.Factorize(&cross, mat.SVDThin)
	svd.UTo(&u)
	svd.VTo(&v)
	xu.Mul(x, &u)
	yv.Mul(y, &v)
	for _, change := range r.Words {
		i := slices.Index(a.Words, string(change.Word))
		if want := mat.Dot(xu.RowView(i), yv.RowView(i)) / mat.Norm(yv.RowView(i), 2); !(math.Abs(float64(change.Cosine)-want) < 1e-3) {
			t.Fatalf("got %+v, want a cosine of %g", change, want)
		}
	}
}

func TestWhatCannotBeAlignedIsRefused(t *testing.T) {
	misnamed, foreign := rowsOf(english(), shuffledRows()), english()
	misnamed.Words = english().Words
	foreign.Words = slices.Clone(foreign.Words)
	for i := range foreign.Words {
		foreign.Words[i] += "_NOUN"
	}
	for _, c := range []struct {
		b    vectors.Chunk
		want error
	}{
		{misnamed, diff.ErrUnrelated}, {vectors.Chunk{Words: english().Words[:250], Vectors: gaussian(250, 300, 1)}, diff.ErrUnrelated},
		{rowsOf(english(), shuffledRows()[:2*width-1]), diff.ErrFewShared}, {foreign, diff.ErrFewShared},
	} {
		if _, err := compare(t, english(), c.b); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
}

func TestAnUncasedWordMeetsItsUsualSpelling(t *testing.T) {
	cased, uncased := english(), vectors.Chunk{Vectors: matrix.Dense{Cols: width}}
	for row, word := range cased.Words {
		if lower := strings.ToLower(word); !slices.Contains(uncased.Words, lower) {
			uncased.Words = append(uncased.Words, lower)
			uncased.Vectors.Append(cased.Vectors.Row(row))
		}
	}
	cased.Words = append(slices.Clone(cased.Words), "america", "nothing at all")
	cased.Vectors.Append(gaussian(1, width, 1).Data)
	cased.Vectors.Append(make([]float32, width))
	r := must(compare(t, uncased, cased))
	changes, absent := r.Only([]string{"America", "water", "america", "nothing at all"})
	if len(changes) != 2 || changes[0].Cosine < 0.999 || changes[1].Cosine < 0.999 || len(absent) != 1 || r.Shared != len(uncased.Words) {
		t.Errorf("got %+v without %q, of %d", changes, absent, r.Shared)
	}
}

// BenchmarkCompare sets 30,000 shared words beside encoding them in topics.
func BenchmarkCompare(b *testing.B) {
	if os.Getenv("WORDEQ_DATA") == "" {
		b.Skip("WORDEQ_DATA is not set")
	}
	reader := must(vectors.Open(b.Context(), filepath.Join(os.Getenv("WORDEQ_DATA"), "vectors", "en-30k.vec.gz"), vectors.Options{}))
	defer func() { _ = reader.Close() }()
	before := vectors.Chunk{Vectors: matrix.Dense{Cols: reader.Width()}}
	if err := stream.New(reader).Visit(b.Context(), func(word string, vector []float32) error {
		before.Words = append(before.Words, word)
		before.Vectors.Append(vector)
		return nil
	}); err != nil {
		b.Fatal(err)
	}
	after := noisy(rotated(before, reader.Width()), func(row int) float64 { return simd.Norm(before.Vectors.Row(row)) / 2 })
	b.Run("diff", func(b *testing.B) {
		for b.Loop() {
			must(compare(b, before, after))
		}
	})
	b.Run("topics", func(b *testing.B) {
		for b.Loop() {
			if _, _, err := wordeq.Encode(b.Context(), vectors.InMemory(before), wordeq.Options{Topics: true}); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func ExampleCompare() {
	before, after := english(), plant(english(), map[string]string{"water": "music"})
	result := must(diff.Compare(context.Background(), vectors.InMemory(before), vectors.InMemory(after), diff.Options{}))
	fmt.Println(result.Shared, result.Words[0].Word, result.Topics[0].Gained)
	// Output: 3000 water [water]
}
