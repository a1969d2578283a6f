//go:build cuda

package gpu

import (
	"github.com/wordeq/wordeq/kernels"
	"github.com/wordeq/wordeq/lasso"
)

// sendForest uploads the nodes tree by tree, since a thread takes a tree. Parents stay before children.
func (l *lane) sendForest(forest lasso.Forest) {
	l.batch.Trees = 0
	if forest == nil {
		return
	}
	var trees [][]kernels.Node
	treeOf := make([]int, len(forest))
	for atom, parent := range forest {
		if parent == lasso.None {
			treeOf[atom], trees = len(trees), append(trees, nil)
		} else {
			treeOf[atom] = treeOf[parent]
		}
		trees[treeOf[atom]] = append(trees[treeOf[atom]], kernels.Node{Atom: int32(atom), Parent: parent})
	}
	var nodes []kernels.Node
	starts := []int32{0}
	for _, tree := range trees {
		nodes = append(nodes, tree...)
		starts = append(starts, int32(len(nodes)))
	}
	l.batch.Trees = int32(len(trees))
	upload(&l.stream, l.batch.Nodes, nodes...)
	upload(&l.stream, l.batch.TreeStarts, starts...)
}
