// What every kernel uses.
#pragma once
#include "layout.h"

// One signature serves all, since cu passes exactly eight bytes an argument.
#define KERNEL(name, number) \
  extern "C" __global__ void name(const Batch *__restrict__ batch, int64_t number)

constexpr unsigned ALL_LANES = 0xffffffff;

template <class T> __device__ inline T *rowOf(T *matrix, int row, int width) {
  return matrix + (size_t)row * width;
}

__device__ inline float4 *quadsOf(float *matrix, int row, int width) {
  return (float4 *)rowOf(matrix, row, width);
}

__device__ inline int32_t *queueOf(const Batch &b, int64_t turn) {
  return rowOf(b.queues, turn % 2, b.rows);
}

// Column k of a signal, with the padding that the host leaves out.
__device__ inline float signalAt(const Batch &b, int row, int k) {
  return k < b.signalWidth ? rowOf(b.signals, row, b.signalWidth)[k] : 0;
}

// Sums the products of every stride-th quad, from the first given.
__device__ inline float dotQuads(const float4 *u, const float4 *v, int first, int end, int stride) {
  float sum = 0;
#pragma unroll 4
  for (int q = first; q < end; q += stride) {
    float4 a = u[q], b = v[q];
    sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  }
  return sum;
}

// Every lane gets the same bits, so a branch on the result cannot split the warp.
template <class T> __device__ inline T warpSum(T v) {
  for (int d = WARP / 2; d > 0; d /= 2) v += __shfl_xor_sync(ALL_LANES, v, d);
  return v;
}

__device__ inline float warpMax(float v) {
  for (int d = WARP / 2; d > 0; d /= 2) v = fmaxf(v, __shfl_xor_sync(ALL_LANES, v, d));
  return v;
}

// The block's first warp ends a job, and gets the place for its code.
__device__ inline Term *finish(const Batch &b, Job &job, int count) {
  if (threadIdx.x == 0) job.first = b.firstFinished + atomicAdd(&b.counters->finishedTerms, count);
  job.first = __shfl_sync(ALL_LANES, job.first, 0);
  job.count = count;
  job.status = FINISHED;
  return b.terms + job.first;
}
