package lasso

import (
	"fmt"
	"math"
	"slices"
)

// Forest arranges atoms in trees: it holds each atom's parent, which comes before it, or None.
// Its norm Ω(x) sums, over all nodes, the Euclidean length of x on the node and its descendants.
// Under that penalty a node is nonzero only if its ancestors are.
type Forest []int32

// Scratch space for so many nodes lies on the stack.
const smallForest = 128

// Check returns an error unless every parent comes before its child.
func (f Forest) Check() error {
	for node, parent := range f {
		if parent < None || int(parent) >= node {
			return fmt.Errorf("node %d has parent %d, which must be an earlier node or -1", node, parent)
		}
	}
	return nil
}

// Prox overwrites x with the v that minimises ½‖v − x‖² + threshold·Ω(v), exactly, in O(nodes).
func (f Forest) Prox(x []float32, threshold float32) {
	var space [smallForest]float32
	f.ProxIn(slices.Grow(space[:0], len(f)), x, threshold)
}

// ProxIn is Prox with the caller's scratch space, which must have room for a value a node.
func (f Forest) ProxIn(scratch, x []float32, threshold float32) {
	scales := scratch[:len(f)]
	climb(f, scales, x, threshold)
	for node, parent := range f {
		scale := float32(0)
		if length := scales[node]; length > threshold {
			scale = 1 - threshold/length
		}
		if parent != None {
			scale *= scales[parent]
		}
		scales[node] = scale
		x[node] *= scale
	}
}

// Norm returns Ω(x).
func (f Forest) Norm(x []float32) float64 {
	norm, _ := climb(f, make([]float64, len(f)), widen(x), 0)
	return norm
}

// DualNorm returns the least threshold whose prox takes c to zero, by bisection.
func (f Forest) DualNorm(c []float32) float64 {
	lengths, wide := make([]float64, len(f)), widen(c)
	_, high := climb(f, lengths, wide, 0)
	for low := 0.0; high-low > 1e-12*high; {
		middle := (low + high) / 2
		if _, root := climb(f, lengths, wide, middle); root > middle {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// Measure returns a [Point]'s Norm and Pull, for a code x with correlations c. The scratch space
// is that of ProxIn. Pull bounds the dual norm of c without a bisection, and meets it at an optimum:
// a root that is e too long for the threshold α/2 is short enough for α/2 + e.
func (f Forest) Measure(scratch, x, c []float32, alpha float64) (norm, pull float64) {
	sum, _ := climb(f, scratch, x, 0)
	_, root := climb(f, scratch, c, float32(alpha/2))
	return float64(sum), float64(root)
}

// climb shrinks groups from the leaves up. It sets lengths to that of each node's group just before
// its own shrinking, and returns their sum and the longest of the roots'.
func climb[T float32 | float64](f Forest, lengths, x []T, threshold T) (sum, longestRoot T) {
	lengths, x = lengths[:len(f)], x[:len(f)]
	for node, value := range x {
		lengths[node] = value * value
	}
	for node, parent := range slices.Backward(f) {
		length := T(math.Sqrt(float64(lengths[node])))
		lengths[node], sum = length, sum+length
		if left := length - threshold; parent == None {
			longestRoot = max(longestRoot, length)
		} else if left > 0 {
			lengths[parent] += left * left
		}
	}
	return sum, longestRoot
}
