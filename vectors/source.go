package vectors

import (
	"context"
	"io"
)

// Source is a stream of words with vectors of one width.
type Source interface {
	Width() int
	// Next returns the next words, and io.EOF after the last.
	Next(ctx context.Context) (Chunk, error)
}

// ChunkRows returns how many vectors make a good Chunk: about what the L2 cache holds.
func ChunkRows(width int) int { return max((1<<17)/width, 1) }

// Numbered reports whether a source says that its words are only row numbers, as a [Reader] may.
func Numbered(s Source) bool {
	n, ok := s.(interface{ Numbered() bool })
	return ok && n.Numbered()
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

func (m *memory) Next(context.Context) (Chunk, error) {
	if m.done {
		return Chunk{}, io.EOF
	}
	m.done = true
	return m.all, nil
}
