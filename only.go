package wordeq

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

// Only returns the listed words of a source, in the source's order. Those that it lacks come last
// if it can compose them, as a fastText model can, and otherwise go in a notice.
func Only(source vectors.Source, words []string, notice func(text string)) vectors.Source {
	return newSieve(source, source, words, nil, notice)
}

type sieve struct {
	vectors.Source
	facts  vectors.Facts
	notice func(string)

	listed, found map[string]bool
	pending       []string // the list, to go through once the source has ended
	ended         bool
	composed      int
	absent        []string
}

// newSieve reads stream, which passes on the words of origin and needs to see the atoms among them.
func newSieve(stream, origin vectors.Source, words []string, atoms map[string]int32, notice func(string)) *sieve {
	s := &sieve{Source: stream, notice: notice, listed: map[string]bool{}, found: map[string]bool{}}
	for _, word := range words {
		if !s.listed[word] {
			s.listed[word], s.pending = true, append(s.pending, word)
		}
	}
	if s.facts = vectors.FactsOf(origin); s.facts.Focus != nil {
		s.facts.Focus(func(word string) bool {
			_, isAtom := atoms[word]
			return isAtom || s.listed[word]
		})
	}
	return s
}

func (s *sieve) Next(ctx context.Context) (vectors.Chunk, error) {
	kept := vectors.Chunk{Vectors: matrix.Dense{Cols: s.Width()}, Share: 1}
	for !s.ended && len(kept.Words) == 0 {
		chunk, err := s.Source.Next(ctx)
		if s.ended = errors.Is(err, io.EOF); err != nil && !s.ended {
			return chunk, err
		}
		for i, word := range chunk.Words {
			if s.listed[word] {
				s.found[word], kept.Words, kept.Share = true, append(kept.Words, word), chunk.Share
				kept.Vectors.Append(chunk.Vectors.Row(i))
			}
		}
	}
	for ; s.ended && len(s.pending) > 0 && len(kept.Words) < vectors.ChunkRows(s.Width()); s.pending = s.pending[1:] {
		if err := s.compose(&kept, s.pending[0]); err != nil {
			return kept, err
		}
	}
	if len(kept.Words) == 0 {
		return kept, s.finish()
	}
	return kept, nil
}

func (s *sieve) compose(kept *vectors.Chunk, word string) (err error) {
	if s.found[word] {
		return nil
	}
	var vector []float32
	if s.facts.Compose != nil {
		vector, err = s.facts.Compose(word)
	}
	if vector == nil {
		s.absent = append(s.absent, word)
		return err
	}
	s.composed, kept.Words = s.composed+1, append(kept.Words, word)
	kept.Vectors.Append(vector)
	return err
}

// finish gives the notices, and returns io.EOF unless no word was found.
func (s *sieve) finish() error {
	if len(s.absent) == len(s.listed) {
		return fmt.Errorf("none of the %d words that --only lists, one a line, is in the vectors: %s", len(s.listed), quoteFew(s.absent))
	}
	if s.composed > 0 {
		s.notice(fmt.Sprintf("%d of the %d listed words were composed from their subwords", s.composed, len(s.listed)))
	}
	if len(s.absent) > 0 {
		s.notice(fmt.Sprintf("%d of the %d listed words are not in the vectors: %s", len(s.absent), len(s.listed), quoteFew(s.absent)))
	}
	return io.EOF
}

func quoteFew(words []string) string {
	const most = 20
	var quoted []string
	for _, word := range words[:min(len(words), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", word))
	}
	if len(words) > most {
		quoted = append(quoted, "and "+strconv.Itoa(len(words)-most)+" more")
	}
	return strings.Join(quoted, ", ")
}
