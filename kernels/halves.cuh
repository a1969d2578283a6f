// Vectors in half precision, for the tensor cores, and the error that this costs.
#pragma once
#include "common.cuh"
#include <cuda_fp16.h>

// The length of a stored unit vector. It keeps clear of subnormals, and its square of overflow.
constexpr float HALF_LENGTH = 128;

// Bounds the error of a product of stored vectors, as a share of HALF_LENGTH². Rounding moves
// each vector and the result by 2⁻¹¹ at most. Tensor cores truncate their float32 sums, by under
// 2⁻²² a term. The last part covers subnormals, the scaling and products of these errors.
__device__ inline float productError(int width) { return 0x3p-11f + width * 0x1p-22f + 0x1p-12f; }

// A warp stores v/length. Lane i takes quads i, i + WARP, and so on.
__device__ inline void storeHalves(uint16_t *halves, const float4 *v, int width, float length) {
  float scale = length > 0 ? HALF_LENGTH / length : 0;
  auto bits = [=](float x) { return __half_as_ushort(__float2half_rn(x * scale)); };
  for (int q = threadIdx.x; q < width / 4; q += WARP) {
    float4 a = v[q];
    ((ushort4 *)halves)[q] = {bits(a.x), bits(a.y), bits(a.z), bits(a.w)};
  }
}

// An atom's row in Batch.directions. The pursuit takes one candidate from an octet of rows at most,
// and neighbouring atoms are often wanted together, so they go to different octets.
__device__ inline int placeOf(const Batch &b, int atom) {
  const int octets = b.atomCount / 8;
  return atom % octets * 8 + atom / octets;
}

__device__ inline int atomAt(const Batch &b, int place) {
  return place % 8 * (b.atomCount / 8) + place / 8;
}
