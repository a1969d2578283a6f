package diff

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/vectors"
)

// embedding is one side of a comparison.
type embedding struct {
	words   []string
	rows    [][]float32
	ordered bool // the most frequent words come first
}

// shared is the words that two embeddings have, the most frequent first, with their raw vectors.
type shared struct {
	words []string
	rows  [2][][]float32
	sizes [2]int // of the whole vocabularies
}

func readShared(ctx context.Context, a, b vectors.Source, o Options) (s shared, err error) {
	var sides [2]embedding
	for i, source := range []vectors.Source{a, b} {
		queue := stream.New(source)
		progress := func(share float64) { observe.Stage(o.Progress, "read")((float64(i) + share) / 2) }
		if sides[i].words, sides[i].rows, err = queue.Peek(ctx, math.MaxInt, progress); err != nil {
			return s, err
		}
		sides[i].ordered = queue.Facts().Numbered || basis.ByFrequency(sides[i].words)
		s.sizes[i] = len(sides[i].words)
	}
	fold := basis.IsCased(sides[0].words) != basis.IsCased(sides[1].words) && !vectors.FactsOf(a).Numbered && !vectors.FactsOf(b).Numbered
	if fold {
		o.Notice("only one of the embeddings has capital letters, so words are paired in lower case, each by its usual spelling")
	}
	places := [2]map[string]int{sides[0].index(fold), sides[1].index(fold)}

	// No step depends on which side is which, so that swapping them changes nothing.
	ranks := map[string]float64{}
	for word, i := range places[0] {
		if j, both := places[1][word]; both {
			s.words, ranks[word] = append(s.words, word), sides[0].rank(i, sides[1])*sides[1].rank(j, sides[0])
		}
	}
	if !sides[0].ordered && !sides[1].ordered {
		if english := basis.EnglishFrequencies(s.words); english != nil {
			for word := range ranks {
				ranks[word] = cmp.Or(-english[word], math.Inf(1))
			}
		}
	}
	slices.SortFunc(s.words, func(a, b string) int { return cmp.Or(cmp.Compare(ranks[a], ranks[b]), strings.Compare(a, b)) })
	for i, side := range sides {
		for _, word := range s.words {
			s.rows[i] = append(s.rows[i], side.rows[places[i][word]])
		}
	}
	return s, nil
}

// rank is a row's place, from 1, unless only the other side's order tells frequency.
func (e embedding) rank(row int, other embedding) float64 {
	if !e.ordered && other.ordered {
		return 1
	}
	return float64(row + 1)
}

// index returns the first row of each word whose vector is not zero. With fold, the words are in lower
// case. Each then has its own spelling's row, unless another is far more frequent, as China is.
func (e embedding) index(fold bool) map[string]int {
	const farMore = 2 // times the rank
	places := make(map[string]int, len(e.words))
	for row, spelled := range e.words {
		word := spelled
		if fold {
			word = strings.ToLower(spelled)
		}
		first, seen := places[word]
		isBetter := seen && spelled == word && e.words[first] != word && (!e.ordered || row <= farMore*first)
		if (!seen || isBetter) && simd.Norm(e.rows[row]) > 0 {
			places[word] = row
		}
	}
	return places
}
