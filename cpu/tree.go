package cpu

import "github.com/wordeq/wordeq/lasso"

// stepTree is [simd.Iterate.Step] for the tree prox, which needs one step size for all atoms.
func (s *denseSlot) stepTree(forest lasso.Forest, threshold float32) {
	n, momentum, size := len(forest), s.Momentum(), 1/s.Curvature/s.Metric[0]
	x, next, c, oldC, ahead := s.X[:n], s.OldX[:n], s.C[:n], s.OldC[:n], s.treeSpace[n:][:n]
	for j := range x {
		ahead[j] = x[j] + momentum*(x[j]-next[j])
		next[j] = ahead[j] + size*(c[j]+momentum*(c[j]-oldC[j]))
	}
	forest.ProxIn(s.treeSpace, next, size*threshold)
	var uphill float32
	for j := range x {
		uphill += (ahead[j] - next[j]) * (next[j] - x[j])
	}
	s.Arrive(uphill)
}
