package explorer

import (
	"cmp"
	"slices"

	"github.com/wordeq/wordeq/search"
)

// node is a line of a tree that is drawn as an outline.
type node struct {
	search.Summary
	Guides []string // the lines to its left, as classes of the style sheet
}

// outlines returns each tree of a forest, depth first.
func (x *explorer) outlines() (trees [][]node) {
	children := map[int32][]int32{}
	for j, parent := range x.Meta.Parents {
		children[parent] = append(children[parent], int32(j))
	}
	var walk func(column int32, own, passed []string) []node
	walk = func(column int32, own, passed []string) []node {
		nodes := []node{{x.columns[column], own}}
		for i, child := range children[column] {
			branch, below := "fork", "stem"
			if i+1 == len(children[column]) {
				branch, below = "end", "gap"
			}
			nodes = append(nodes, walk(child, append(slices.Clip(passed), branch), append(slices.Clip(passed), below))...)
		}
		return nodes
	}
	for _, root := range children[-1] {
		trees = append(trees, walk(root, nil, nil))
	}
	return trees
}

// treeCharts sorts rows into their trees, and keeps the heaviest of those.
func (x *explorer) treeCharts(rows []row, words int, span scale) (charts []chart) {
	const most = 6
	byLabel := map[string]row{}
	for _, r := range rows {
		byLabel[r.Label] = r
	}
	for _, tree := range x.trees {
		c := chart{Title: string(tree[0].Label), Scale: span}
		for _, n := range tree {
			r, used := byLabel[string(n.Label)]
			if !used {
				r = row{Label: string(n.Label), Weights: make([]float32, words)}
			}
			r.Guides = n.Guides
			c.Rows = append(c.Rows, r)
		}
		charts = append(charts, c)
	}
	slices.SortStableFunc(charts, func(a, b chart) int { return cmp.Compare(b.mass(), a.mass()) })
	return charts[:min(len(charts), most)]
}

func (c chart) mass() (sum float32) {
	for _, r := range c.Rows {
		for _, weight := range r.Weights {
			sum += weight * weight
		}
	}
	return sum
}
