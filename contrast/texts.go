package contrast

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/wordeq/wordeq/features"
)

// A batch ends at either size. Its features take a few times the memory of its texts.
const batchTexts, batchBytes = 8192, 4 << 20

// Texts compares labelled texts, each as the mean of its words' features. The groups come in order of name.
func Texts(ctx context.Context, table *features.Table, texts, labels []string) ([]Group, error) {
	if len(texts) != len(labels) {
		return nil, fmt.Errorf("there are %d texts and %d labels: each text needs one", len(texts), len(labels))
	}
	return Stream(ctx, table, func(add func(label, text string) error) error {
		for i, text := range texts {
			if err := add(labels[i], text); err != nil {
				return err
			}
		}
		return nil
	})
}

// Stream is like [Texts] for more texts than memory holds. It calls read once, which must give each text to add.
func Stream(ctx context.Context, table *features.Table, read func(add func(label, text string) error) error) ([]Group, error) {
	var size float32 // no mean of words is larger
	for word := range table.Words {
		_, values := table.Row(word)
		size = max(size, largest(values))
	}
	s := stream{tally: newTally(table.Labels, size), words: newWordTally(table)}
	err := read(func(label, text string) error {
		g, err := s.tally.count(label)
		if err != nil {
			return err
		}
		// An example must not hold on to the reader's buffer.
		s.groups, s.texts, s.bytes = append(s.groups, g), append(s.texts, strings.Clone(text)), s.bytes+len(text)
		if len(s.texts) < batchTexts && s.bytes < batchBytes {
			return nil
		}
		return s.flush(ctx)
	})
	if err == nil {
		err = s.flush(ctx)
	}
	if err != nil {
		return nil, err
	}
	s.words.finish()
	return s.tally.compare(ctx, s.words)
}

// stream takes texts into the tallies, a batch at a time.
type stream struct {
	tally  *tally
	words  *wordTally
	groups []*group
	texts  []string
	bytes  int
}

func (s *stream) flush(ctx context.Context) error {
	bags, err := s.words.table.Count(ctx, s.texts)
	if err != nil {
		return err
	}
	lengths := make([]float64, len(s.texts))
	for i, g := range s.groups {
		words, counts := bags.Row(i)
		g.words.unknown += float64(bags.Unknown[i])
		lengths[i] = s.words.add(g, words, counts)
	}
	vectors, err := s.words.table.Vectors(ctx, bags, features.Weighting{Pool: features.Mean})
	if err != nil {
		return err
	}
	for i, text := range s.texts {
		// As zeros, texts with no known word would put the other groups ahead on every dimension.
		if lengths[i] > 0 {
			columns, values := vectors.Row(i)
			// With this weight the residuals of short and long texts are about as noisy.
			s.tally.add(s.groups[i], columns, values, math.Sqrt(lengths[i]), &text)
		}
	}
	s.groups, s.texts, s.bytes = s.groups[:0], s.texts[:0], 0
	return nil
}
