package plots

import (
	"slices"

	"github.com/wordeq/wordeq/search"
)

// Guide is a piece of the lines that join an outline's nodes.
type Guide string

// The guides, as ├, └, │ and a space would draw them.
const (
	Fork Guide = "fork"
	End  Guide = "end"
	Stem Guide = "stem"
	Gap  Guide = "gap"
)

// Node is a line of a tree that is drawn as an outline.
type Node struct {
	search.Summary
	Guides []Guide // to its left, one for each ancestor
}

// Outlines returns each tree of a forest, depth first. columns is from [search.Space.Summaries].
func Outlines(parents []int32, columns []search.Summary) (trees [][]Node) {
	children := map[int32][]int32{}
	for j, parent := range parents {
		children[parent] = append(children[parent], int32(j))
	}
	var walk func(column int32, own, passed []Guide) []Node
	walk = func(column int32, own, passed []Guide) []Node {
		nodes := []Node{{columns[column].WithoutNoise(), own}}
		for i, child := range children[column] {
			branch, below := Fork, Stem
			if i+1 == len(children[column]) {
				branch, below = End, Gap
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
