package cpu

import "github.com/wordeq/wordeq/lasso"

// advanceTree is [simd.Iterate.Advance] for the tree prox, which needs one step size for all atoms.
func (f *fista) advanceTree(forest lasso.Forest, momentum, size, threshold float32) (uphill float32) {
	n := len(forest)
	x, next, c, oldC, ahead := f.X[:n], f.OldX[:n], f.C[:n], f.OldC[:n], f.treeSpace[n:][:n]
	for j := range x {
		ahead[j] = x[j] + momentum*(x[j]-next[j])
		next[j] = ahead[j] + size*(c[j]+momentum*(c[j]-oldC[j]))
	}
	forest.ProxIn(f.treeSpace, next, size*threshold)
	for j := range x {
		uphill += (ahead[j] - next[j]) * (next[j] - x[j])
	}
	f.Swap()
	return uphill
}
