// Package topics groups word atoms by spherical k-means, and names each group by three of its words.
package topics

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// On English, twice as many rounds lower the equations' error by under 0.001.
	rounds = 10
	// The last rounds merge and split nothing, so that the clusters can settle.
	settlingRounds = 2
	// Rows that share one product with the centres.
	rowsPerProduct = 96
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

// nearest returns each row's nearest centre. With others, the rows are the centres, and each must
// choose another if there is one. A 16-bit product finds the candidates and exact products choose
// among them, so that the choice does not depend on the processor.
func nearest(rows, centres matrix.Dense, others bool) []int {
	table := simd.NewTable(simd.View(centres.Data, centres.Cols), func(int) float64 { return 1 })
	choices := make([]int, rows.Rows)
	parallel.Chunks(rows.Rows, rowsPerProduct, func(from, to int) {
		probes := make([]*simd.Probe, to-from)
		for i := range probes {
			probes[i] = simd.NewProbe(centres.Rows, rows.Cols)
			table.Aim(probes[i], rows.Row(from+i), 1)
		}
		table.Estimate(probes, true)
		for i, probe := range probes {
			row, estimates, best := from+i, probe.Estimates[:centres.Rows], -2.0
			if others {
				estimates[row] = -1 << 15
			}
			bar := int(slices.Max(estimates)) - int(2*probe.Doubt/probe.Unit) - 1
			for j, estimate := range estimates {
				if int(estimate) < bar {
					continue
				}
				if cosine := simd.Dot(rows.Row(row), centres.Row(j)); cosine > best {
					choices[row], best = j, cosine
				}
			}
		}
	})
	return choices
}
