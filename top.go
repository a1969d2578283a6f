package wordeq

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"

	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/vectors"
)

// A few hundred words cannot show their order.
const fewestToJudge = 5000

// topWords returns the most frequent words. Files nearly always start with them.
func (o Options) topWords(ctx context.Context, q *queue) (words []string, rows [][]float32, err error) {
	progress := func(share float64) { o.Progress("read", share) }
	judged := max(o.Top, fewestToJudge)
	if err := q.fill(ctx, max(judged, judged+1), progress); err != nil {
		return nil, nil, err
	}
	words, rows = q.peek()
	inOrder := vectors.FactsOf(q.source).Numbered || basis.ByFrequency(words[:min(judged, len(words))])
	if inOrder && o.Frequencies == nil {
		return words[:min(o.Top, len(words))], rows[:min(o.Top, len(words))], nil
	}

	all, row := words, func(i int) ([]float32, error) { return rows[i], nil }
	if !q.ended {
		s, err := q.shelve(ctx, progress)
		if err != nil {
			return nil, nil, err
		}
		all, row = s.words, s.row
	}
	order, err := o.rank(all, inOrder)
	if err != nil {
		return nil, nil, err
	}
	order = order[:min(o.Top, len(order))]
	topWords, topRows := make([]string, len(order)), make([][]float32, len(order))
	for k, i := range order {
		topWords[k] = all[i]
		if topRows[k], err = row(int(i)); err != nil {
			return nil, nil, err
		}
	}
	return topWords, topRows, nil
}

// rank returns the positions of words, the most frequent first, as far as that can be known.
func (o Options) rank(words []string, inOrder bool) ([]int32, error) {
	order, more := simd.Sequence(len(words)), len(words) > o.Top
	var notice string
	if !inOrder {
		notice = "the words do not seem to be in order of frequency, so the top %d "
		if english := basis.EnglishFrequencies(words); english != nil {
			english.Sort(order, words)
			notice += "go by their frequency in English"
		} else if more {
			// The start of an alphabetical list would give a basis of words in A.
			rand.New(rand.NewPCG(1, 1)).Shuffle(len(order), reflect.Swapper(order))
			notice += "are a random sample; --frequencies gives a better basis"
		}
	}
	if o.Frequencies != nil {
		switch known := o.Frequencies.Sort(order, words); {
		case known == 0:
			return nil, errors.New("none of the words that --frequencies lists is in the vectors; a line is a word and its count")
		case known < o.Top:
			notice = fmt.Sprintf("the top %%d words go by --frequencies, which lists only %d of them", known)
		default:
			notice = "the top %d words go by --frequencies"
		}
	}
	if more {
		o.Notice(fmt.Sprintf(notice, o.Top))
	}
	return order, nil
}
