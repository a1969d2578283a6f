package basis

import (
	"container/heap"
	"context"

	"github.com/wordeq/wordeq/internal/parallel"
)

// selectAtoms picks candidates greedily, each time the one with the best score.
//
// Scores only fall, so one that is out of date is an upper bound, and only the leaders are
// scored again. Scores are exact integers, so the picks do not depend on how many are.
func selectAtoms(ctx context.Context, t *table, g goal, size int, progress func(float64)) ([]int, error) {
	const fillShare = 0.7 // of the time, for the progress bar
	queue := make(leaders, t.atoms.Count)
	for i := range queue {
		queue[i].candidate = i
	}
	rescore := func(entries []entry, picks int) {
		parallel.Chunks(len(entries), t.piece(len(entries)), func(from, to int) {
			for k, row := range t.rows(entries[from:to], picks == 0) {
				entries[from+k].score, entries[from+k].picks = g.score(entries[from+k].candidate, row), picks
			}
		})
	}
	stride := 4 * productRows * parallel.Workers()
	for from := 0; from < len(queue) && ctx.Err() == nil; from += stride {
		rescore(queue[from:min(from+stride, len(queue))], 0)
		progress(fillShare * float64(from) / float64(len(queue)))
	}
	heap.Init(&queue)

	var chosen []int
	var stale []entry
	for batch := firstBatch; len(chosen) < size && ctx.Err() == nil; batch = min(2*batch, stride) {
		for stale = stale[:0]; len(stale) < batch && len(queue) > 0 && queue[0].picks < len(chosen); {
			stale = append(stale, heap.Pop(&queue).(entry))
		}
		rescore(stale, len(chosen))
		for _, e := range stale {
			heap.Push(&queue, e)
		}
		if queue[0].picks == len(chosen) {
			best := heap.Pop(&queue).(entry)
			g.pick(best.candidate, t.rows([]entry{best}, false)[0])
			chosen, batch = append(chosen, best.candidate), firstBatch/2
			progress(fillShare + (1-fillShare)*float64(len(chosen))/float64(size))
		}
	}
	return chosen, ctx.Err()
}

// A pick needs about 30 new scores. Fewer at a time would not pay for waking another core.
const firstBatch = 16

type entry struct {
	candidate int
	score     int64
	picks     int // how many words had been chosen when it was scored
}

// leaders is a heap with the best score on top, and of equals the more frequent word.
type leaders []entry

func (q leaders) Len() int      { return len(q) }
func (q leaders) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q leaders) Less(i, j int) bool {
	return q[i].score > q[j].score || q[i].score == q[j].score && q[i].candidate < q[j].candidate
}
func (q *leaders) Push(e any) { *q = append(*q, e.(entry)) }
func (q *leaders) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
