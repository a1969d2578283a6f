// The residual of a code.
#pragma once
#include "common.cuh"

// The block stores r = y − xB as the row's residual. A thread takes every blockDim-th quad of
// columns, and returns its share of ‖r‖².
__device__ inline float storeResidual(const Batch &b, int row, const Term *code, int count) {
  float4 *r = quadsOf(b.residuals, row, b.width);
  for (int q = threadIdx.x; q < b.width / 4; q += blockDim.x) {
    float4 v = {signalAt(b, row, 4 * q), signalAt(b, row, 4 * q + 1), signalAt(b, row, 4 * q + 2),
                signalAt(b, row, 4 * q + 3)};
#pragma unroll 4
    for (int i = 0; i < count; i++) {
      const float4 a = quadsOf(b.atoms, code[i].atom, b.width)[q];
      const float x = code[i].x;
      v = {v.x - x * a.x, v.y - x * a.y, v.z - x * a.z, v.w - x * a.w};
    }
    r[q] = v;
  }
  return dotQuads(r, r, threadIdx.x, b.width / 4, blockDim.x);
}
