package forest

import (
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/lasso"
)

// maxNodes is the most that a forest may have. A round's cost grows with their square.
const maxNodes = 4096

// defaultBranching is the paper's tree of 13 nodes: a root, 4 children, and 2 leaves under each.
var defaultBranching = []int{4, 2}

// Shape returns so many equal trees, numbered depth first. A node at depth d has branching[d] children.
func Shape(trees int, branching []int) (lasso.Forest, error) {
	var f lasso.Forest
	var grow func(parent int32, counts []int)
	grow = func(parent int32, counts []int) {
		for i := 0; len(counts) > 0 && i < counts[0] && len(f) <= maxNodes; i++ {
			f = append(f, parent)
			grow(int32(len(f)-1), counts[1:])
		}
	}
	counts := append([]int{trees}, branching...)
	if least := slices.Min(counts); least < 1 {
		return nil, fmt.Errorf("the numbers of trees and of children must be positive, not %d", least)
	}
	grow(lasso.None, counts)
	if len(f) > maxNodes {
		return nil, fmt.Errorf("a forest is limited to %d nodes, and %d trees with the branching %v have more", maxNodes, trees, branching)
	}
	return f, nil
}

// nodeDepths returns how many ancestors each node has.
func nodeDepths(f lasso.Forest) []int {
	depths := make([]int, len(f))
	for node, parent := range f {
		if parent != lasso.None {
			depths[node] = depths[parent] + 1
		}
	}
	return depths
}

// labels names each node by its path: tree2.1 is the first child of the second root.
func labels(f lasso.Forest) []string {
	names, children := make([]string, len(f)), map[int32]int{}
	for node, parent := range f {
		stem := "tree"
		if parent != lasso.None {
			stem = names[parent] + "."
		}
		children[parent]++
		names[node] = fmt.Sprint(stem, children[parent])
	}
	return names
}
