package contrast

import (
	"cmp"
	"context"
	"slices"
)

const (
	// Each group gets Level divided by the number of groups, so more groups need more shuffles:
	// about ten of them then lie over a group's bar.
	leastShuffles, shufflesPerGroup = 2000, 200
	// The most additions that shuffles may take, which is about a second on one core.
	mostWork = 1e9
	// Rows or values past this count are not kept, since two even groups would take more than mostWork.
	mostKept = 2 * mostWork / leastShuffles
)

// test gives the P of a group's cell.
type test func(g *group, c cell) (p float64)

// chooseTest shuffles if that is quick. Otherwise it takes the bound, which finds less.
// cells is how many pairs of a group and a column could be a finding.
func (t *tally) chooseTest(ctx context.Context) (chance test, cells int) {
	var used []int32
	for column, m := range t.columns {
		if _, variance, _ := m.central(float64(t.rows)); variance > 0 {
			used = append(used, int32(column))
		}
	}
	var sizes []int
	for _, g := range t.groups {
		if g.covered > 0 {
			sizes = append(sizes, g.covered)
		}
	}
	groups := len(sizes)
	slices.SortFunc(sizes, func(a, b int) int { return cmp.Or(drawn(a, t.rows)-drawn(b, t.rows), a-b) })
	sizes = slices.Compact(sizes)
	shuffles, perRow := max(leastShuffles, shufflesPerGroup*groups), 1+float64(len(t.kept.Data))/float64(t.kept.Rows())
	work := float64(shuffles) * (float64(drawn(sizes[len(sizes)-1], t.rows))*perRow + float64((1+len(sizes))*len(used)))
	if t.kept.Rows() < t.rows || work > mostWork {
		return t.bounded(groups * len(used)), groups * len(used)
	}
	return newShuffler(t.kept, t.weights, len(t.labels), used).test(ctx, sizes, groups, shuffles), groups * len(used)
}
