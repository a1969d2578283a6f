// Package topics groups word atoms by spherical k-means, and names each group by three of its words.
package topics

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// On English, twice as many rounds lower the equations' error by under 0.001.
	rounds = 10
	// The last rounds merge and split nothing, so that the clusters can settle.
	settlingRounds = 2
	// Rows to a piece of parallel work.
	chunkRows = 96
)

// group is a cluster of words. K-means maximises the sum of the groups' lengths, which is that of
// the words' cosines with their centres.
type group struct {
	members []int32
	centre  []float32 // the direction of the members' sum
	length  float64   // of that sum
}

func newGroup(words matrix.Dense, members []int32) group {
	centre := make([]float32, words.Cols)
	simd.Combine(centre, words.Data, members, slices.Repeat([]float32{1}, len(members)))
	return group{members, centre, simd.Normalize(centre)}
}

// cluster groups unit vectors, starting from k random ones. There are at most k groups, and each has
// at least nameWords members unless none has.
func cluster(ctx context.Context, words matrix.Dense, k int, seed uint64, progress func(share float64)) ([]group, error) {
	var groups []group
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(words.Rows)[:k] {
		groups = append(groups, newGroup(words, []int32{int32(i)}))
	}
	for round := 1; round <= rounds && ctx.Err() == nil; round++ {
		members := make([][]int32, len(groups))
		for word, j := range nearest(words, centresOf(groups), false) {
			members[j] = append(members[j], int32(word))
		}
		fewest := min(nameWords, len(slices.MaxFunc(members, func(a, b []int32) int { return len(a) - len(b) })))
		groups = groups[:0]
		for _, list := range members {
			if len(list) >= fewest {
				groups = append(groups, newGroup(words, list))
			}
		}
		groups = rebalance(words, groups, k, round <= rounds-settlingRounds)
		progress(float64(round) / rounds)
	}
	return groups, ctx.Err()
}

func centresOf(groups []group) matrix.Dense {
	centres := matrix.Dense{Cols: len(groups[0].centre)}
	for _, g := range groups {
		centres.Append(g.centre)
	}
	return centres
}

// nearest returns each row's nearest centre. With others, the rows are two or more centres, and each must choose another.
func nearest(rows, centres matrix.Dense, others bool) []int {
	screen, choices := linear.NewScreen(centres), make([]int, rows.Rows)
	parallel.Chunks(rows.Rows, chunkRows, func(from, to int) {
		screen.Each(rows.Slice(from, to), func(i int, probe *simd.Probe) {
			if others {
				probe.Estimates[from+i] = math.MinInt16
			}
			choices[from+i] = int(screen.Nearest(rows.Row(from+i), probe, 1, 1)[0])
		})
	})
	return choices
}
