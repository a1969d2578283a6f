// Gram blocks of the atoms' directions, on tensor cores.
#pragma once
#include "halves.cuh"
#include <mma.h>

// TILE atoms, TILE columns at a time. The 8 spread the rows over the banks.
using Staged = __half[TILE][TILE + 8];

// The block copies columns of the directions at some places. Past the width they are zero.
template <int THREADS>
__device__ inline void stageTile(const Batch &b, Staged &staged, const int *places, int first) {
  const int octet = threadIdx.x % 8, column = first + 8 * octet;
#pragma unroll
  for (int n = 0; n < TILE; n += THREADS / 8) {
    const int i = n + threadIdx.x / 8;
    uint4 eight = {};
    if (column < b.width)
      eight = *(const uint4 *)(rowOf(b.directions, places[i], b.width) + column);
    ((uint4 *)staged[i])[octet] = eight;
  }
}

// Fills the TILE × TILE entries from (top, left) on, and their mirror image. A warp takes an equal
// share of the rows. The staging area is at the start of blockMemory: one Staged for a tile on the
// diagonal, and otherwise two. The Gram block may overlap it if this tile is the only one.
template <int THREADS>
__device__ inline void fillGramTile(const Batch &b, float *gram, int stride, const int *places,
                                    int top, int left) {
  using namespace nvcuda::wmma;
  constexpr int SIDE = 16, ACROSS = TILE / SIDE, DOWN = ACROSS / (THREADS / WARP);
  Staged &rows = *(Staged *)blockMemory, &columns = ((Staged *)blockMemory)[top != left];
  const int mine = threadIdx.x / WARP * DOWN * SIDE;
  fragment<accumulator, SIDE, SIDE, SIDE, float> sums[DOWN][ACROSS];
  for (auto &row : sums)
    for (auto &sum : row) fill_fragment(sum, 0);

  for (int first = 0; first < b.width; first += TILE) {
    stageTile<THREADS>(b, rows, places + top, first);
    if (top != left) stageTile<THREADS>(b, columns, places + left, first);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; k += SIDE) {
      fragment<matrix_a, SIDE, SIDE, SIDE, __half, row_major> a[DOWN];
      fragment<matrix_b, SIDE, SIDE, SIDE, __half, col_major> other;
      for (int i = 0; i < DOWN; i++) load_matrix_sync(a[i], &rows[mine + SIDE * i][k], TILE + 8);
#pragma unroll
      for (int j = 0; j < ACROSS; j++) {
        load_matrix_sync(other, &columns[SIDE * j][k], TILE + 8);
        for (int i = 0; i < DOWN; i++) mma_sync(sums[i][j], a[i], other, sums[i][j]);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int t = 0; t < DOWN * ACROSS; t++) {
    const int i = top + mine + t / ACROSS * SIDE, j = left + t % ACROSS * SIDE;
    const auto &sum = sums[t / ACROSS][t % ACROSS];
    store_matrix_sync(gram + i * stride + j, sum, stride, mem_row_major);
    if (top != left) store_matrix_sync(gram + j * stride + i, sum, stride, mem_col_major);
  }
}
