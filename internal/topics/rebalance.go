package topics

import (
	"cmp"
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// change puts new groups in the place of old ones.
type change struct {
	old  []int
	new  []group
	gain float64 // in the sum of the groups' lengths
}

// rebalance splits the groups that gain most by it, until there are k. With merge it goes on, and
// pays for each further split by merging two groups that lose less. Plain k-means cannot make such
// a trade, and leaves two subjects in one group while another subject has two.
func rebalance(words matrix.Dense, groups []group, k int, merge bool) []group {
	splits, merges := make([]change, len(groups)), []change{}
	parallel.Chunks(len(groups), chunkRows, func(from, to int) {
		for j := from; j < to; j++ {
			if a, b := halve(words, groups[j]); min(len(a.members), len(b.members)) >= nameWords {
				splits[j] = change{[]int{j}, []group{a, b}, a.length + b.length - groups[j].length}
			}
		}
	})
	if centres := centresOf(groups); merge && len(groups) > 1 {
		for i, j := range nearest(centres, centres, true) {
			both := newGroup(words, slices.Concat(groups[i].members, groups[j].members))
			merges = append(merges, change{[]int{i, j}, []group{both}, both.length - groups[i].length - groups[j].length})
		}
	}
	byGain := func(a, b change) int { return cmp.Compare(b.gain, a.gain) }
	slices.SortStableFunc(splits, byGain)
	slices.SortStableFunc(merges, byGain)

	var result []group
	replaced, count := make([]bool, len(groups)), len(groups)
	apply := func(c change) {
		for _, j := range c.old {
			replaced[j] = true
		}
		result, count = append(result, c.new...), count+len(c.new)-len(c.old)
	}
	for _, split := range splits {
		if split.old == nil || replaced[split.old[0]] {
			continue
		}
		if count == k {
			i := slices.IndexFunc(merges, func(m change) bool {
				return !replaced[m.old[0]] && !replaced[m.old[1]] && !slices.Contains(m.old, split.old[0])
			})
			if i < 0 || split.gain+merges[i].gain <= 0 {
				break
			}
			apply(merges[i])
		}
		apply(split)
	}
	for j, g := range groups {
		if !replaced[j] {
			result = append(result, g)
		}
	}
	return result
}

// halve runs k-means with two centres on a group, from two of its words that lie far apart.
func halve(words matrix.Dense, g group) (a, b group) {
	const steps = 3
	farthest := func(from []float32) []float32 {
		return words.Row(int(slices.MinFunc(g.members, func(i, j int32) int {
			return cmp.Compare(simd.Dot(from, words.Row(int(i))), simd.Dot(from, words.Row(int(j))))
		})))
	}
	a.centre = farthest(g.centre)
	b.centre = farthest(a.centre)
	for range steps {
		var first, second []int32
		for _, i := range g.members {
			if word := words.Row(int(i)); simd.Dot(word, a.centre) > simd.Dot(word, b.centre) {
				first = append(first, i)
			} else {
				second = append(second, i)
			}
		}
		a, b = newGroup(words, first), newGroup(words, second)
	}
	return a, b
}
