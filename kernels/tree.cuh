// The tree penalty, as lasso.Forest explains it. A thread takes every blockDim-th tree of a signal.
// lengths is scratch space, a value an atom.
#pragma once
#include "fista.cuh"

// Shrinks a tree's groups from the leaves up, and returns the sum of their lengths.
template <class Value>
__device__ inline float climb(const Batch &b, int tree, float *lengths, float threshold,
                              Value valueOf) {
  const Node *first = b.nodes + b.treeStarts[tree], *end = b.nodes + b.treeStarts[tree + 1];
  for (const Node *node = first; node < end; node++)
    lengths[node->atom] = valueOf(node->atom) * valueOf(node->atom);
  float sum = 0;
  for (const Node *node = end; node-- > first;) {
    const float length = sqrtf(lengths[node->atom]), left = fmaxf(length - threshold, 0);
    lengths[node->atom] = length, sum += length;
    if (node->parent >= 0) lengths[node->parent] += left * left;
  }
  return sum;
}

// Replaces a thread's share of the norm and the pull.
template <class Coordinates>
__device__ inline void measureTrees(const Batch &b, float *lengths, Sums &sums,
                                    Coordinates coordinate) {
  sums.norm = sums.pull = 0;
  for (int tree = threadIdx.x; tree < b.trees; tree += blockDim.x) {
    sums.norm += climb(b, tree, lengths, 0, [&](int j) { return coordinate(j).x; });
    climb(b, tree, lengths, b.alpha / 2, [&](int j) { return coordinate(j).c; });
    sums.pull = fmaxf(sums.pull, lengths[b.nodes[b.treeStarts[tree]].atom]);
  }
}

__device__ inline void proxTrees(const Batch &b, float *lengths, float *x, float threshold) {
  for (int tree = threadIdx.x; tree < b.trees; tree += blockDim.x) {
    climb(b, tree, lengths, threshold, [&](int j) { return x[j]; });
    // On the way down, each length gives way to the node's scale.
    for (int i = b.treeStarts[tree]; i < b.treeStarts[tree + 1]; i++) {
      const Node node = b.nodes[i];
      float scale = lengths[node.atom] > threshold ? 1 - threshold / lengths[node.atom] : 0;
      if (node.parent >= 0) scale *= lengths[node.parent];
      lengths[node.atom] = scale, x[node.atom] *= scale;
    }
  }
}
