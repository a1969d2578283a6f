// Package topics groups word atoms by spherical k-means, and names each group by three of its words.
package topics

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// After this many rounds, under 1% of English words still change their cluster.
	mostRounds = 12
	// Clusters are not split in the last rounds, so that their halves can settle.
	settlingRounds = 2
	// Words that share one product with the centres.
	wordsPerProduct = 96
)

// clustering is the state of k-means. Words and centres have unit length.
type clustering struct {
	words, centres matrix.Dense
	members        [][]int32 // of each cluster, rising
	cosines        []float64 // of each word with its centre
}

// cluster starts from k random words. The result has at most k clusters, and each has at least
// nameWords members unless it is the only one.
func cluster(ctx context.Context, words matrix.Dense, k int, seed uint64, progress func(share float64)) (*clustering, error) {
	c := &clustering{words: words, centres: matrix.Dense{Cols: words.Cols}, cosines: make([]float64, words.Rows)}
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(words.Rows)[:k] {
		c.centres.Append(words.Row(i))
	}
	for round := 1; round <= mostRounds; round++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c.assign()
		c.dropSmall()
		if round <= mostRounds-settlingRounds {
			c.splitLoose(k)
		}
		c.moveCentres()
		progress(float64(round) / mostRounds)
	}
	return c, nil
}

// assign gives each word its nearest centre. A 16-bit product finds the candidates and exact products
// choose among them, so that the choice does not depend on the processor.
func (c *clustering) assign() {
	k := c.centres.Rows
	table := simd.NewTable(simd.PadRows(c.centres.Data, c.centres.Cols), func(int) float64 { return 1 })
	nearest := make([]int, c.words.Rows)
	parallel.Chunks(c.words.Rows, wordsPerProduct, func(from, to int) {
		probes := make([]*simd.Probe, to-from)
		for i := range probes {
			probes[i] = simd.NewProbe(k, c.words.Cols)
			table.Aim(probes[i], c.words.Row(from+i), 1)
		}
		table.Estimate(probes, true)
		for i, probe := range probes {
			word, estimates := from+i, probe.Estimates[:k]
			bar := int(slices.Max(estimates)) - int(2*probe.Doubt/probe.Unit) - 1
			c.cosines[word] = -2
			for j, estimate := range estimates {
				if int(estimate) < bar {
					continue
				}
				if cosine := simd.Dot(c.words.Row(word), c.centres.Row(j)); cosine > c.cosines[word] {
					nearest[word], c.cosines[word] = j, cosine
				}
			}
		}
	})
	c.members = make([][]int32, k)
	for word, j := range nearest {
		c.members[j] = append(c.members[j], int32(word))
	}
}

// dropSmall removes the clusters that have too few words for a name.
func (c *clustering) dropSmall() {
	largest := slices.MaxFunc(c.members, func(a, b []int32) int { return len(a) - len(b) })
	c.members = slices.DeleteFunc(c.members, func(members []int32) bool { return len(members) < min(nameWords, len(largest)) })
}

// splitLoose halves the clusters whose words are farthest from their centre in all, until there are k.
func (c *clustering) splitLoose(k int) {
	distances, order := make([]float64, len(c.members)), simd.Sequence(len(c.members))
	for j, members := range c.members {
		for _, word := range members {
			distances[j] += 1 - c.cosines[word]
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(distances[b], distances[a]) })
	for _, j := range order {
		members := c.members[j]
		if len(c.members) == k || len(members) < 2*nameWords {
			continue
		}
		// The words nearest to the outermost one make one half.
		outermost := c.words.Row(int(slices.MinFunc(members, func(a, b int32) int { return cmp.Compare(c.cosines[a], c.cosines[b]) })))
		slices.SortStableFunc(members, func(a, b int32) int {
			return cmp.Compare(simd.Dot(outermost, c.words.Row(int(a))), simd.Dot(outermost, c.words.Row(int(b))))
		})
		c.members[j] = members[:len(members)/2]
		c.members = append(c.members, members[len(members)/2:])
	}
}

// moveCentres sets each centre to the direction of its words' sum.
func (c *clustering) moveCentres() {
	c.centres = matrix.NewDense(len(c.members), c.words.Cols)
	for j, members := range c.members {
		simd.Combine(c.centres.Row(j), c.words.Data, members, slices.Repeat([]float32{1}, len(members)))
		simd.Normalize(c.centres.Row(j))
	}
}
