package features

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// newModel has the form PLURAL, the axis SIZE, and then some atoms. Each row has every column's weight.
func newModel(kind model.Kind, atoms string, words string, rows ...[]float32) *model.Model {
	m := &model.Model{Labels: strings.Fields("PLURAL SIZE " + atoms), Words: strings.Fields(words)}
	m.Meta.Method, m.Meta.Forms, m.Meta.Axes, m.Meta.Lexicon, m.Codes.Cols = string(kind), 1, 2, "english", len(m.Labels)
	for i := range m.Words {
		for column, weight := range rows[i%len(rows)] {
			if weight != 0 {
				m.Codes.Add(int32(column), weight)
			}
		}
		m.Codes.EndRow()
	}
	return m
}

func newTable(t *testing.T, models ...*model.Model) *Table {
	t.Helper()
	table, err := New(models...)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func weights(e Equation) map[string]float32 {
	byLabel := map[string]float32{}
	for _, term := range e.Terms {
		byLabel[term.Label] = term.Weight
	}
	return byLabel
}

func TestAWordIsItsOwnAtomAndItsTopics(t *testing.T) {
	words := newModel(model.Readable, "good bad", "good bad goods", []float32{0.1, 0, 0, 0.5}, []float32{0, -0.2, 0.6, 0}, []float32{0.4, 0, 0.7, 0})
	topics := newModel(model.Topics, "good fine/nice/great", "nice goods good", []float32{0, 0, 0, 1}, []float32{0.3, 0.1, 0, 0.8}, []float32{0, 0, 0.2, 0.9})
	table := newTable(t, words, topics)
	if want := []string{"PLURAL", "SIZE", "good", "bad", "SIZE (2)", "good (2)", "fine/nice/great"}; !slices.Equal(table.Labels, want) {
		t.Errorf("got %q", table.Labels)
	}
	for word, want := range map[string]map[string]float32{
		"good":  {"good": 1, "good (2)": 0.2, "fine/nice/great": 0.9},
		"bad":   {"bad": 1, "SIZE": -0.2},
		"goods": {"PLURAL": 0.4, "good": 0.7, "SIZE (2)": 0.1, "fine/nice/great": 0.8},
		"nice":  {"fine/nice/great": 1},
		"zzz":   {},
	} {
		if got := weights(table.Equation(word, Weighting{})); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v", word, got)
		}
	}
	for _, models := range [][]*model.Model{nil, {words, topics.Basis()}} {
		if _, err := New(models...); err == nil {
			t.Errorf("%d models gave no error", len(models))
		}
	}
}

func split(table *Table, text string) string {
	var found tokens
	table.vocabulary().split(&found, text)
	var words []string
	for _, row := range found.rows {
		words = append(words, table.Words[row])
	}
	return strings.Join(slices.Concat(words, []string{"|"}, found.unknown), " ")
}

func TestTokens(t *testing.T) {
	const vocabulary = "did n't not she 's U.S. . , - well made café ' br us US what What apple Apple entertaining Straße 😀"
	m := newModel(model.Readable, "Apple", vocabulary, []float32{1})
	table, plain := newTable(t, m), Plain(m.Words, m.Labels, 0, m.Codes.Row)
	for _, c := range []struct {
		table      *Table
		text, want string
	}{
		{plain, "She’s well-made,didn't.<br />u.s. 'CAFÉ' zzz did n't", "she 's well - made , did n't . U.S. ' café ' did n't | zzz"},
		{plain, "US What entertainingly ?", "us what | entertainingly ?"},
		{table, "She’s well-made,didn't.<br />u.s. 'CAFÉ' zzz did n't", "she well made did not U.S. café did not | zzz"},
		{table, `What US did. "What Apple?" Apple, What apple`, "what US did what Apple Apple What apple |"},
		{table, "entertainingly Entertains $ (😀)", "entertaining 😀 | Entertains"},
		{table, "STRASSE caf\xe9", "Straße café |"},
		{table, "cafe\u0301\u00a0did\r\nshe", "café did she |"},
		{Plain([]string{"zebra", "a"}, nil, 0, nil).Restrict(1), "a zebra", "a | zebra"},
	} {
		if got := split(c.table, c.text); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

// The truth is the documented formulas, on dense rows in float64.
func TestVectorsFollowTheFormulas(t *testing.T) {
	const words, width, count = 5000, 70, 3 * chunkTexts / 2
	random := rand.New(rand.NewPCG(1, 2))
	dense, rows, names := matrix.NewDense(words, width), matrix.Sparse{}, make([]string, words)
	for i := range words {
		names[i] = fmt.Sprint("w", i)
		for j := range width {
			if random.IntN(10) == 0 {
				dense.Row(i)[j] = float32(random.NormFloat64())
				rows.Add(int32(j), dense.Row(i)[j])
			}
		}
		rows.EndRow()
	}
	table := Plain(names, names[:width], 0, rows.Row)
	texts, counts, textsWith := make([]string, count), make([]map[int]float64, count), make([]float64, words)
	for i := range texts {
		texts[i], counts[i] = "unknown", map[int]float64{}
		for range i % 30 {
			word := int(math.Pow(words, random.Float64()))
			texts[i] += " " + names[word]
			if counts[i][word]++; counts[i][word] == 1 {
				textsWith[word]++
			}
		}
	}
	for _, pool := range []Pool{Mean, Sum, TFIDF} {
		bags, err := table.Count(t.Context(), texts)
		weighed, _ := table.Count(t.Context(), texts)
		w := Weighting{pool, bags.IDF()}
		got, err2 := table.Vectors(t.Context(), bags, w)
		if table.Weigh(weighed, w); errors.Join(err, err2, got.Check()) != nil || !slices.Equal(weighed.Data, bags.Data) {
			t.Fatalf("%s: got %v, %v, %v, or Weigh has other weights", pool, err, err2, got.Check())
		}
		for i := range texts {
			want, fromBags, fromTerms := make([]float64, width), make([]float64, width), make([]float64, width)
			for word, n := range counts[i] {
				weight := map[Pool]float64{Mean: n / float64(i%30), Sum: n, TFIDF: (1 + math.Log(n)) * (1 + math.Log((1+count)/(1+textsWith[word])))}[pool]
				for j, x := range dense.Row(word) {
					want[j], fromBags[j] = want[j]+weight*float64(x), fromBags[j]+bags.At(i, word)*float64(x)
				}
			}
			if length := floats.Norm(want, 2); pool == TFIDF && length > 0 {
				floats.Scale(1/length, want)
			}
			for _, term := range table.Equation(texts[i], w).Terms {
				for _, share := range term.Words {
					fromTerms[term.Column] += float64(share.Weight)
				}
			}
			for j, x := range want {
				if off := max(math.Abs(got.At(i, j)-x), math.Abs(fromBags[j]-x), math.Abs(fromTerms[j]-x)); !(off < 1e-5) {
					t.Fatalf("%s: text %d is off by %g in column %d", pool, i, off, j)
				}
			}
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := table.Count(ctx, texts); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
