package features

import (
	"context"
	"math"
	"sync"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// Texts that one core takes at a time.
const chunkTexts = 256

// Pool is a way to weigh the words of a text.
type Pool string

// The ways to weigh words. The zero value is Mean.
const (
	Mean  Pool = "mean"  // a word weighs its share of the text's known words
	Sum   Pool = "sum"   // it weighs its count
	TFIDF Pool = "tfidf" // it weighs (1 + ln count) × its IDF, and the text's features then get unit length
)

// Weighting says how the words of a text add up. The zero value takes their mean.
type Weighting struct {
	Pool Pool
	IDF  []float32 // for TFIDF: one for each word of the table, or nil to weigh all alike
}

// Bags has a row for each text and a column for each word of a table.
type Bags struct {
	matrix.Sparse
	Unknown []int // for each text, how many of its words the table lacks
}

// Coverage returns how many texts have a known word, and the share of all words that are known.
// The bags must hold counts.
func (b Bags) Coverage() (texts int, words float64) {
	var known, unknown float64
	for i := range b.Rows() {
		_, counts := b.Row(i)
		for _, count := range counts {
			known += float64(count)
		}
		texts, unknown = texts+min(len(counts), 1), unknown+float64(b.Unknown[i])
	}
	return texts, known / max(known+unknown, 1)
}

// Count returns how often each text has each word.
func (t *Table) Count(ctx context.Context, texts []string) (Bags, error) {
	v, unknown := t.vocabulary(), make([]int, len(texts))
	counts, err := inChunks(ctx, len(texts), len(t.Words), func(dst *matrix.Sparse, sum *linear.Accumulator, from, to int) {
		var found tokens
		for i := from; i < to && ctx.Err() == nil; i++ {
			v.split(&found, texts[i])
			found.count(dst, sum)
			unknown[i] = len(found.unknown)
		}
	})
	return Bags{counts, unknown}, err
}

func (found *tokens) count(dst *matrix.Sparse, sum *linear.Accumulator) {
	for _, row := range found.rows {
		sum.Add(row, 1)
	}
	sum.EndRow(dst)
}

// IDF returns ln((1 + texts) / (1 + texts with the word)) + 1 for each word, as scikit-learn does.
func (b Bags) IDF() []float32 {
	texts, idf := make([]int, b.Cols), make([]float32, b.Cols)
	for _, word := range b.Indices {
		texts[word]++
	}
	for word, count := range texts {
		idf[word] = float32(math.Log(float64(1+b.Rows())/float64(1+count)) + 1)
	}
	return idf
}

// Rarity stands in for [Bags.IDF] where there are no texts to count. It rises from near 0 for the most
// frequent word towards 1. By Zipf's law it is the smooth inverse frequency of Arora, Liang and Ma (2017).
func (t *Table) Rarity() []float32 {
	const halfway = 300 // the rank that weighs a half
	rarity := make([]float32, len(t.Words))
	for rank, row := range t.vocabulary().order {
		rarity[row] = float32(rank+1) / float32(rank+1+halfway)
	}
	return rarity
}

// Vectors returns the features of texts, from their counts. It replaces each count by the word's
// weight, so that the result is the product of the bags and the table. A text with no known word is zeros.
func (t *Table) Vectors(ctx context.Context, b Bags, w Weighting) (matrix.Sparse, error) {
	return inChunks(ctx, b.Rows(), len(t.Labels), func(dst *matrix.Sparse, sum *linear.Accumulator, from, to int) {
		for i := from; i < to; i++ {
			words, counts := b.Row(i)
			t.vector(dst, sum, words, counts, w)
		}
	})
}

// Weigh is Vectors for a caller who needs only the weights, which take less memory.
func (t *Table) Weigh(b Bags, w Weighting) {
	parallel.Chunks(b.Rows(), chunkTexts, func(from, to int) {
		sum, discarded := linear.NewAccumulator(len(t.Labels)), matrix.Sparse{}
		for i := from; i < to; i++ {
			if words, counts := b.Row(i); w.Pool == TFIDF {
				empty(&discarded)
				t.vector(&discarded, sum, words, counts, w)
			} else {
				w.weigh(words, counts)
			}
		}
	})
}

// vector adds a row to dst, and replaces counts by weights.
func (t *Table) vector(dst *matrix.Sparse, sum *linear.Accumulator, words []int32, counts []float32, w Weighting) {
	w.weigh(words, counts)
	for k, word := range words {
		columns, values := t.row(int(word))
		sum.AddScaled(counts[k], columns, values)
	}
	start := len(dst.Data)
	sum.EndRow(dst)
	if w.Pool == TFIDF {
		if length := simd.Normalize(dst.Data[start:]); length > 0 {
			divide(counts, float32(length))
		}
	}
}

// weigh replaces the counts of one text by weights, apart from the scaling to unit length.
func (w Weighting) weigh(words []int32, counts []float32) {
	switch w.Pool {
	case Sum:
	case TFIDF:
		for k, count := range counts {
			if count > 1 {
				counts[k] = float32(1 + math.Log(float64(count)))
			}
			if w.IDF != nil {
				counts[k] *= w.IDF[words[k]]
			}
		}
	default:
		var total float32
		for _, count := range counts {
			total += count
		}
		divide(counts, total)
	}
}

func divide(values []float32, by float32) {
	for k := range values {
		values[k] /= by
	}
}

// inChunks builds a matrix on all cores. fill adds the rows in [from, to) to dst, with sum as its scratch.
func inChunks(ctx context.Context, rows, width int, fill func(dst *matrix.Sparse, sum *linear.Accumulator, from, to int)) (matrix.Sparse, error) {
	type scratch struct {
		sum  *linear.Accumulator
		rows matrix.Sparse
	}
	spare := sync.Pool{New: func() any { return &scratch{sum: linear.NewAccumulator(width)} }}
	all := matrix.Sparse{Cols: width}
	all.Append(parallel.Map(rows, chunkTexts, func(from, to int) (part matrix.Sparse) {
		if ctx.Err() == nil {
			s := spare.Get().(*scratch)
			defer spare.Put(s)
			empty(&s.rows)
			fill(&s.rows, s.sum, from, to)
			part.Append(s.rows) // a copy of the right size costs less than growing each part
		}
		return part
	})...)
	return all, ctx.Err()
}

func empty(m *matrix.Sparse) { m.Ends, m.Indices, m.Data = m.Ends[:0], m.Indices[:0], m.Data[:0] }
