package stream

import (
	"iter"
	"sync/atomic"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

// Batch is some rows, still in the memory that they were read into.
type Batch struct {
	Rows  int
	First int     // how many rows were taken before
	Share float64 // of the input, behind these rows

	runs []run
}

// BatchOf returns a batch of one row.
func BatchOf(word string, vector []float32) Batch {
	return BatchOfChunk(vectors.Chunk{Words: []string{word}, Vectors: matrix.Dense{Rows: 1, Cols: len(vector), Data: vector}})
}

// BatchOfChunk returns a batch of the rows of a chunk.
func BatchOfChunk(chunk vectors.Chunk) Batch {
	return Batch{Rows: len(chunk.Words), Share: 1, runs: []run{{Chunk: chunk}}}
}

// Words returns a list of the words, which is the caller's own.
func (b Batch) Words() []string {
	words := make([]string, 0, b.Rows)
	for _, r := range b.runs {
		words = append(words, r.Words...)
	}
	return words
}

// Vectors yields each row's number in the batch, and its vector.
func (b Batch) Vectors() iter.Seq2[int, []float32] {
	return func(yield func(int, []float32) bool) {
		first := 0
		for _, r := range b.runs {
			for i := range r.Words {
				if !yield(first+i, r.Vectors.Row(i)) {
					return
				}
			}
			first += len(r.Words)
		}
	}
}

// Release lets the source fill the vectors' memory again. It may be called once, from any goroutine.
func (b Batch) Release() {
	for _, r := range b.runs {
		if l := r.lease; l != nil && l.rows.Add(-int64(len(r.Words))) == 0 {
			l.recycle(l.vectors)
		}
	}
}

// run is a chunk, or a part of one.
type run struct {
	vectors.Chunk
	lease *lease // nil if the source does not want the chunk back
}

// lease counts a chunk's rows that are still in use, since batches may share it.
type lease struct {
	rows    atomic.Int64
	vectors matrix.Dense
	recycle func(matrix.Dense)
}

func newRun(chunk vectors.Chunk, recycle func(matrix.Dense)) run {
	if recycle == nil {
		return run{Chunk: chunk}
	}
	l := &lease{vectors: chunk.Vectors, recycle: recycle}
	l.rows.Store(int64(len(chunk.Words)))
	return run{chunk, l}
}

// cut removes the first n rows, and returns them.
func (r *run) cut(n int) run {
	head := *r
	head.Words, r.Words = r.Words[:n:n], r.Words[n:]
	head.Vectors, r.Vectors = r.Vectors.Slice(0, n), r.Vectors.Slice(n, r.Vectors.Rows)
	return head
}
