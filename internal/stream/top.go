package stream

import (
	"context"
	"errors"
	"fmt"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
)

// A few hundred words cannot show their order.
const fewestToJudge = 5000

var (
	// ErrNoOrder is the warning that nothing tells which words are the most frequent.
	ErrNoOrder = errors.New("the words do not seem to be in order of frequency")
	// ErrNoFrequencies is the error for frequencies that list none of the words.
	ErrNoFrequencies = errors.New("none of the words whose frequencies are given is in the vectors")
)

// Ranking says how to find the most frequent words.
type Ranking struct {
	Top         int
	Frequencies basis.Frequencies // nil means the source's order, if it seems fit
	Warn        func(error)
	Progress    func(share float64)
}

// TopWords returns the most frequent words, and their vectors, which are good until rows are taken.
// Files nearly always start with them. If not, the queue is spilled.
func (q *Queue) TopWords(ctx context.Context, r Ranking) (words []string, rows [][]float32, err error) {
	judged := max(r.Top, fewestToJudge)
	if words, rows, err = q.Peek(ctx, max(judged, judged+1), r.Progress); err != nil {
		return nil, nil, err
	}
	inOrder := q.facts.Numbered || basis.ByFrequency(words[:min(judged, len(words))])
	if inOrder && r.Frequencies == nil {
		count := min(r.Top, len(words))
		return words[:count], rows[:count], nil
	}

	all, row, err := q.index(ctx, r.Progress)
	if err != nil {
		return nil, nil, err
	}
	order, err := r.rank(all, inOrder)
	if err != nil {
		return nil, nil, err
	}
	order = order[:min(r.Top, len(order))]
	words, rows = make([]string, len(order)), make([][]float32, len(order))
	for k, i := range order {
		words[k] = all[i]
		rows[k], err = row(int(i))
		if err != nil {
			return nil, nil, err
		}
	}
	return words, rows, nil
}

// index returns all the words and a way to their vectors: from memory if they are all there.
func (q *Queue) index(ctx context.Context, progress func(float64)) ([]string, func(int) ([]float32, error), error) {
	if q.ended && q.spill == nil {
		words, rows, err := q.Peek(ctx, 0, nil)
		return words, func(i int) ([]float32, error) { return rows[i], nil }, err
	}
	q.keepWaiting() // vectors that were peeked at must outlast the spill
	s, err := q.Spill(ctx, progress)
	if err != nil {
		return nil, nil, err
	}
	return s.Words, s.Row, nil
}

// rank returns the positions of words, the most frequent first, as far as that can be known.
func (r Ranking) rank(words []string, inOrder bool) ([]int32, error) {
	order, more := simd.Sequence(len(words)), len(words) > r.Top
	var warning error
	if !inOrder {
		if english := basis.EnglishFrequencies(words); english != nil {
			english.Sort(order, words)
			warning = fmt.Errorf("%s, so the top %d go by their frequency in English", ErrNoOrder.Error(), r.Top)
		} else if more {
			// The start of an alphabetical list would give a basis of words in A.
			shuffle(order)
			warning = fmt.Errorf("%w, so the top %d are a random sample", ErrNoOrder, r.Top)
		}
	}
	if r.Frequencies != nil {
		switch known := r.Frequencies.Sort(order, words); {
		case known == 0:
			return nil, ErrNoFrequencies
		case known < r.Top:
			warning = fmt.Errorf("the top %d words go by the given frequencies, which list only %d of them", r.Top, known)
		default:
			warning = fmt.Errorf("the top %d words go by the given frequencies", r.Top)
		}
	}
	if more {
		r.Warn(warning)
	}
	return order, nil
}

// Find returns the first vector of each of these words that the queue has, and takes nothing from it.
func (q *Queue) Find(ctx context.Context, names []string) (map[string][]float32, error) {
	found, wanted := map[string][]float32{}, spelling.Places(names)
	look := func(words []string, row func(int) ([]float32, error), err error) error {
		for i := 0; i < len(words) && len(found) < len(wanted) && err == nil; i++ {
			if _, isWanted := wanted[words[i]]; isWanted && found[words[i]] == nil {
				found[words[i]], err = row(i)
			}
		}
		return err
	}
	words, rows, err := q.Peek(ctx, 0, nil)
	if err := look(words, func(i int) ([]float32, error) { return rows[i], nil }, err); err != nil || len(found) == len(wanted) {
		return found, err
	}
	return found, look(q.index(ctx, nil))
}
