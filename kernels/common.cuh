// What every kernel uses.
#pragma once
#include "layout.h"

// One signature serves all, since cu passes exactly eight bytes an argument.
#define KERNEL(name, number) \
  extern "C" __global__ void name(const Batch *__restrict__ batch, int64_t number)

constexpr unsigned ALL_LANES = 0xffffffff;

// The shared memory that a launch asks for.
extern __shared__ __align__(32) float4 blockMemory[];

template <class T> __device__ inline T *rowOf(T *matrix, int row, int width) {
  return matrix + (size_t)row * width;
}

__device__ inline float4 *quadsOf(float *matrix, int row, int width) {
  return (float4 *)rowOf(matrix, row, width);
}

__device__ inline int32_t *queueOf(const Batch &b, int64_t turn) {
  return rowOf(b.queues, turn % 2, b.rows);
}

__device__ inline void enqueue(int32_t *queue, int32_t *length, int row) {
  if (threadIdx.x == 0) queue[atomicAdd(length, 1)] = row;
}

// Column k of a signal, with the padding that the host leaves out.
__device__ inline float signalAt(const Batch &b, int row, int k) {
  return k < b.signalWidth ? rowOf(b.signals, row, b.signalWidth)[k] : 0;
}

// The threads of a block share out the atoms that a signal must not use.
template <class Visit>
__device__ inline void eachBarred(const Batch &b, const Job &job, Visit visit) {
#pragma unroll 1
  for (int i = threadIdx.x; i < job.barredCount; i += blockDim.x)
    visit(b.barred[job.firstBarred + i]);
}

__device__ inline float pullOf(const Batch &b, float c) { return b.nonNegative ? c : fabsf(c); }

__device__ inline float dot(float4 a, float4 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// Sums the products of every stride-th quad, from the first given.
__device__ inline float dotQuads(const float4 *u, const float4 *v, int first, int end, int stride) {
  float sum = 0;
#pragma unroll 4
  for (int q = first; q < end; q += stride) sum += dot(u[q], v[q]);
  return sum;
}

// Every lane gets the same bits, so a branch on the result cannot split the warp.
template <class T> __device__ inline T warpSum(T v) {
  for (int d = WARP / 2; d > 0; d /= 2) v += __shfl_xor_sync(ALL_LANES, v, d);
  return v;
}

// Sums N values over the warp at once, and gives each lane sum number lane / (WARP / N). Each
// exchange halves the values that a lane holds, so it takes about N shuffles, and not 5·N.
template <int N> __device__ inline float warpSums(float (&v)[N]) {
#pragma unroll
  for (int d = WARP / 2; d > 0; d /= 2) {
    const int half = N * d / WARP;
    const bool upper = threadIdx.x & d;
#pragma unroll
    for (int i = 0; i < N / 2; i++) {
      if (i >= half) break;
      const float kept = upper ? v[i + half] : v[i], given = upper ? v[i] : v[i + half];
      v[i] = kept + __shfl_xor_sync(ALL_LANES, given, d);
    }
    if (half == 0) v[0] += __shfl_xor_sync(ALL_LANES, v[0], d);
  }
  return v[0];
}

__device__ inline float warpMax(float v) {
  for (int d = WARP / 2; d > 0; d /= 2) v = fmaxf(v, __shfl_xor_sync(ALL_LANES, v, d));
  return v;
}

// Counts the lanes of a vote that come before this one, in a block's first warp.
__device__ inline int lanesBefore(unsigned lanes) {
  return __popc(lanes & ((1u << threadIdx.x) - 1));
}

// The block's first warp ends a job, and gets the place for its code.
__device__ inline Term *finish(const Batch &b, Job &job, int count) {
  if (threadIdx.x == 0) {
    job.first = b.firstFinished + atomicAdd(&b.counters->finishedTerms, count);
    atomicMax(&b.counters->mostTerms, count);
  }
  job.first = __shfl_sync(ALL_LANES, job.first, 0);
  job.count = count;
  job.status = FINISHED;
  return b.terms + job.first;
}
