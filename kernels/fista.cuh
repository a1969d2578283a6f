// The iteration of both forms, and the duality gap. simd.Iterate explains the guard on the step,
// and lasso.Point the gap.
#pragma once
#include "common.cuh"

// One atom's coefficient and correlation, now and a step ago.
struct Coordinate {
  float x, oldX, c, oldC, metric;
};

struct Sums {
  float norm, dot, error; // ‖x‖₁, x·c and ‖r‖²
  float bend, moved;      // Δx·G·Δx and Σ metric·Δx², over the last move
  float uphill;           // positive if the momentum worked against the step
  float pull;             // the largest

  __device__ void add(const Batch &b, Coordinate v) {
    const float move = v.x - v.oldX;
    norm += fabsf(v.x), dot += v.x * v.c;
    bend += move * (v.oldC - v.c), moved += move * move * v.metric;
    pull = fmaxf(pull, pullOf(b, v.c));
  }

  __device__ float objective(float alpha) const { return error + alpha * norm; }

  __device__ float gap(float alpha) const {
    const float shrink = alpha / fmaxf(2 * pull, alpha);
    const float gap = (1 - shrink) * (1 - shrink) * error + (alpha * norm - 2 * shrink * dot);
    return gap < 0 ? 0 : gap; // fmaxf would turn NaN into a certificate
  }

  __device__ float relativeGap(float alpha) const {
    return objective(alpha) == 0 ? 0 : gap(alpha) / objective(alpha);
  }
};

__shared__ __align__(16) float warpTotals[TIERS][8];

// Gives every thread the same totals over the block, and is a barrier.
__device__ inline Sums blockSums(Sums s) {
  float values[8] = {s.norm, s.dot, s.error, s.bend, s.moved, s.uphill};
  const float sum = warpSums(values), pull = warpMax(s.pull);
  const int which = threadIdx.x % WARP / 4;
  __syncthreads();
  if (threadIdx.x % 4 == 0) warpTotals[threadIdx.x / WARP][which] = which < 6 ? sum : pull;
  __syncthreads();
  s = {};
#pragma unroll 1
  for (unsigned w = 0; w < blockDim.x / WARP; w++) {
    const float *o = warpTotals[w];
    s = {s.norm + o[0],  s.dot + o[1],    s.error + o[2],     s.bend + o[3],
         s.moved + o[4], s.uphill + o[5], fmaxf(s.pull, o[6])};
  }
  return s;
}

__device__ inline float nextT(const Job &job) { return 0.5f + sqrtf(0.25f + job.t * job.t); }

// One coefficient's step, up to the prox.
struct Step {
  float ahead, descended, threshold;

  __device__ Step(const Batch &b, const Job &job, Coordinate v) {
    const float momentum = (job.t - 1) / nextT(job), size = 1 / (job.curvature * v.metric);
    ahead = v.x + momentum * (v.x - v.oldX);
    descended = ahead + size * (v.c + momentum * (v.c - v.oldC));
    threshold = size * b.alpha / 2;
  }

  __device__ float softThreshold(const Batch &b) const {
    return descended - fminf(b.nonNegative ? descended : fmaxf(descended, -threshold), threshold);
  }

  __device__ float uphill(Coordinate v, float next) const {
    return (ahead - next) * (next - v.x) * v.metric;
  }
};

__device__ inline void countStep(Job &job, const Sums &totals) {
  job.t = totals.uphill > 0 ? 1 : nextT(job);
  job.steps++;
}

// Reports whether the last move was too long, and if so shortens the step.
__device__ inline bool overshot(Job &job, const Sums &totals, int atoms) {
  constexpr float HEADROOM = 1.1f;
  const float seen = totals.bend / totals.moved;
  if (!(seen > job.curvature && job.curvature < atoms)) return false;
  job.curvature = fminf(HEADROOM * seen, atoms);
  job.t = 1;
  return true;
}

__device__ inline bool isOver(const Batch &b, const Job &job) {
  return !(job.gap > job.target) || job.steps >= b.maxSteps || job.status == STALLED;
}
