package top

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAListEqualsAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		list := List[int]{N: 1 + random.IntN(12)}
		scores, want := make([]float64, random.IntN(60)), []int{}
		for i := range scores {
			scores[i] = float64(random.IntN(20) - 10)
			list.Add(scores[i], func() int { return i })
			want = append(want, i)
		}
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
		if got := list.Items(); !slices.Equal(got, want[:min(list.N, len(want))]) {
			t.Fatalf("the best %d of %v: got %v", list.N, scores, got)
		}
	}
}
