package explain_test

import (
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/vectors"
)

// english is real word vectors, which have a mean, uneven lengths and near twins.
var english = sync.OnceValue(func() vectors.Chunk { return must(sample.Load(3000)) })

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func vectorOf(word string) []float32 {
	return english().Vectors.Row(slices.Index(english().Words, word))
}

func atomsOf(t *testing.T, words vectors.Chunk) *model.Model {
	t.Helper()
	return must(explain.ReadAtoms(t.Context(), vectors.InMemory(words)))
}

// numbered names rows by their places.
func numbered(rows ...[]float32) vectors.Chunk {
	chunk := vectors.Chunk{Vectors: matrix.Dense{Cols: len(rows[0])}}
	for i, row := range rows {
		chunk.Words = append(chunk.Words, strconv.Itoa(i))
		chunk.Vectors.Append(row)
	}
	return chunk
}

// pick returns copies of some rows.
func pick(from vectors.Chunk, rows ...int) vectors.Chunk {
	chunk := vectors.Chunk{Vectors: matrix.Dense{Cols: from.Vectors.Cols}}
	for _, row := range rows {
		chunk.Words = append(chunk.Words, from.Words[row])
		chunk.Vectors.Append(from.Vectors.Row(row))
	}
	return chunk
}

func span(from, to int) (rows []int) {
	for row := from; row < to; row++ {
		rows = append(rows, row)
	}
	return rows
}

func explained(t *testing.T, rows vectors.Chunk, atoms *model.Model, o explain.Options) *model.Model {
	t.Helper()
	m, _, err := explain.Vectors(t.Context(), vectors.InMemory(rows), atoms, o)
	if err == nil {
		err = m.Check()
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// labelsOf returns a row's labels, in alphabetical order.
func labelsOf(m *model.Model, row int) (labels []string) {
	for _, term := range m.EquationAt(row).Terms {
		labels = append(labels, term.Label)
	}
	slices.Sort(labels)
	return labels
}

func gaussian(random *rand.Rand, length float64) []float32 {
	v := make([]float32, english().Vectors.Cols)
	for k := range v {
		v[k] = float32(random.NormFloat64())
	}
	return times(length/norm(v), v)
}

func times(factor float64, v []float32) []float32 {
	scaled := make([]float32, len(v))
	for k, x := range v {
		scaled[k] = float32(factor * float64(x))
	}
	return scaled
}

func plus(addends ...[]float32) []float32 {
	sum := make([]float32, len(addends[0]))
	for _, v := range addends {
		for k, x := range v {
			sum[k] += x
		}
	}
	return sum
}

func dot(a, b []float32) (sum float64) {
	for k := range a {
		sum += float64(a[k]) * float64(b[k])
	}
	return sum
}

func norm(v []float32) float64       { return math.Sqrt(dot(v, v)) }
func unit(v []float32) []float32     { return times(1/norm(v), v) }
func cosine(a, b []float32) float64  { return dot(a, b) / norm(a) / norm(b) }
func near(a, b, within float64) bool { return math.Abs(a-b) <= within }

func readAll(t *testing.T, source vectors.Source) (vectors.Chunk, error) {
	t.Helper()
	all := vectors.Chunk{Vectors: matrix.Dense{Cols: source.Width()}}
	for {
		chunk, err := source.Next(t.Context())
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return all, err
		}
		all.Words = append(all.Words, chunk.Words...)
		all.Vectors.Append(chunk.Vectors.Data)
	}
}
