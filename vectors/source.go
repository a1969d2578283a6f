package vectors

import (
	"cmp"
	"context"
	"io"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/matrix"
)

// Source is a stream of words with vectors of one width.
type Source interface {
	Width() int
	// Next returns the next words, and io.EOF after the last.
	Next(ctx context.Context) (Chunk, error)
}

// Chunk is a run of words with their vectors.
type Chunk struct {
	Words   []string
	Vectors matrix.Dense
	Share   float64 // how much of the input lies behind, from 0 to 1; 0 if that is unknown
}

// ChunkRows returns how many vectors make a good Chunk: about what the L2 cache holds.
func ChunkRows(width int) int { return max((1<<17)/width, 1) }

// Facts is what a source knows of itself. The zero value knows nothing.
type Facts struct {
	Rows     int  // as many as it expects to have; 0 if unknown
	Numbered bool // the words are only row numbers
	// Norm is set if the rows are a decoder's output table, as [Options.Output] reads it.
	Norm LastNorm

	// Compose returns the vector that a fastText model gives any word, or nil if there is none.
	Compose func(word string) ([]float32, error)
	// Focus lets the source leave the vectors of unwanted words zero from now on. A fastText model
	// does, since each of its vectors costs dozens of reads. wanted is called from several goroutines.
	Focus func(wanted func(word string) bool)
	// Recycle takes back the vectors of a chunk that nobody uses any more, to fill them again.
	Recycle func(matrix.Dense)
}

// FactsOf returns the Facts of a source that has a method of that name, as this package's do.
func FactsOf(s Source) Facts {
	if described, ok := s.(interface{ Facts() Facts }); ok {
		return described.Facts()
	}
	return Facts{}
}

// InMemory returns a Source of vectors that the caller already holds. They are never changed.
func InMemory(all Chunk) Source {
	all.Share = 1
	return &memory{all: all}
}

type memory struct {
	all  Chunk
	done bool
}

func (m *memory) Width() int { return m.all.Vectors.Cols }

func (m *memory) Facts() Facts { return Facts{Rows: len(m.all.Words)} }

func (m *memory) Next(context.Context) (Chunk, error) {
	if m.done {
		return Chunk{}, io.EOF
	}
	m.done = true
	if err := m.checkValues(); err != nil {
		return Chunk{}, err
	}
	return m.all, nil
}

// checkValues names the first row that is not finite. A matrix that does not fit its words is left to the caller.
func (m *memory) checkValues() error {
	all, rows := m.all.Vectors, ChunkRows(max(m.Width(), 1))
	if all.Check() != nil || all.Rows != len(m.all.Words) {
		return nil
	}
	return cmp.Or(parallel.Map(all.Rows, rows, func(from, to int) error {
		return finite(Chunk{Words: m.all.Words[from:to], Vectors: all.Slice(from, to)}, "row", from).err
	})...)
}
