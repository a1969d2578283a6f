// Least squares on a few atoms of unit length, from which terms can be dropped one by one.
#pragma once
#include "common.cuh"

// A thread owns every blockDim-th column of the matrix, and the weight with it. Entering or
// dropping a term costs size², and is a barrier. It needs one before it.
struct Inverse {
  int size;
  float *matrix;  // size × size: the Gram block G, and −G⁻¹ once all terms have entered
  float *weights; // size: the correlations with the signal, and then the weights that fit it
  float *pivots;  // size + 1 of scratch

  // Returns the share of its squared length that term p adds to those already in.
  __device__ float enter(int p) const { return sweep(p, 1); }

  // Fits the others without term p, whose weight, row and column are zero from then on.
  __device__ void drop(int p) const { sweep(p, 0); }

  __device__ bool has(int p) const { return matrix[p * size + p] != 0; }

  // Returns the error that dropping term p would add.
  __device__ float worth(int p) const { return weights[p] * weights[p] / -matrix[p * size + p]; }

  __device__ float sweep(int p, float keep) const {
    for (int i = threadIdx.x; i < size; i += blockDim.x) pivots[i] = matrix[p * size + i];
    if (threadIdx.x == 0) pivots[size] = weights[p];
    __syncthreads();
    const float pivot = pivots[p];
    for (int i = threadIdx.x; i < size; i += blockDim.x) {
      const float share = (i == p ? -keep : pivots[i]) / pivot, old = i != p;
      eliminate(matrix + i, old, share);
      weights[i] = old * weights[i] - share * pivots[size];
      matrix[p * size + i] = keep * share;
    }
    __syncthreads();
    return pivot;
  }

  // Loads a few entries before it stores any, so that their delays overlap.
  __device__ void eliminate(float *column, float old, float share) const {
    constexpr int AHEAD = 4;
    for (int first = 0; first < size; first += AHEAD) {
      float entries[AHEAD];
#pragma unroll
      for (int n = 0; n < AHEAD; n++) {
        const int k = min(first + n, size - 1);
        entries[n] = old * column[k * size] - share * pivots[k];
      }
#pragma unroll
      for (int n = 0; n < AHEAD; n++)
        if (first + n < size) column[(first + n) * size] = entries[n];
    }
  }
};
