// Replaces each finished code by least squares on its support, and drops its light terms one by
// one, as lasso.Params says. A block takes a signal. A warp takes a tile of the Gram block or a
// correlation, and a thread every blockDim-th term. k terms cost k²·width and k³.
#include "fista.cuh"
#include "inverse.cuh"
#include "residual.cuh"

// The float64 finish takes a code with an atom that adds less than this share of its squared
// length to those before it, or whose fit has not settled after so many corrections.
constexpr float LEAST_PIVOT = 1e-4f;
constexpr int MOST_CORRECTIONS = 8;
// A fit has settled when a correction removes less than this share of ‖y‖².
constexpr float SETTLED = 1e-10f;
// A weight under this share of ‖y‖ is rounding.
constexpr float NEGLIGIBLE = 1e-6f;

__device__ inline float4 scaled(float4 v, float s) { return {s * v.x, s * v.y, s * v.z, s * v.w}; }

// Its weights are x·‖atom‖. It takes size × (size + FIT_ROWS) floats, of which the terms and the
// pivots have two rows each.
struct Fit : Inverse {
  const Batch &b;
  Term *terms;
  float *scales; // 1/‖atom‖
  float *slopes; // correlations with the residual

  __device__ Fit(const Batch &b, const Term *code, int size, float *space)
      : Inverse{size, space + FIT_ROWS * size, space + 4 * size, space + 5 * size}, b(b),
        terms((Term *)space), scales(space + 2 * size), slopes(space + 3 * size) {
    for (int i = threadIdx.x; i < size; i += blockDim.x)
      terms[i] = code[i], weights[i] = 0, scales[i] = b.scales[code[i].atom];
    __syncthreads();
  }

  __device__ float4 unitQuad(int i, int q) const {
    return scaled(quadsOf(b.atoms, terms[i].atom, b.width)[q], scales[i]);
  }

  // Tiles of 4 × 4 read each atom a quarter as often as single entries would.
  __device__ void fillTile(int top, int left) {
    float sums[16] = {};
#pragma unroll 1
    for (int q = threadIdx.x % WARP; q < b.width / 4; q += WARP) {
      float4 rows[4];
#pragma unroll
      for (int i = 0; i < 4; i++) rows[i] = unitQuad(min(top + i, size - 1), q);
#pragma unroll
      for (int j = 0; j < 4; j++) {
        const float4 column = unitQuad(min(left + j, size - 1), q);
#pragma unroll
        for (int i = 0; i < 4; i++) sums[4 * i + j] += dot(rows[i], column);
      }
    }
    const float sum = warpSums(sums);
    const int entry = threadIdx.x % WARP / 2, i = top + entry / 4, j = left + entry % 4;
    if (threadIdx.x % 2 == 0 && j <= i && i < size)
      matrix[i * size + j] = matrix[j * size + i] = sum;
  }

  // Reports whether the atoms are independent enough for float32.
  __device__ bool invert() {
    const int tiles = (size + 3) / 4;
    for (int t = threadIdx.x / WARP; t < tiles * tiles; t += blockDim.x / WARP)
      if (t % tiles <= t / tiles) fillTile(t / tiles * 4, t % tiles * 4);
    __syncthreads();
    for (int p = 0; p < size; p++)
      if (!(enter(p) > LEAST_PIVOT)) return false;
    return true;
  }

  // Takes a Newton step from the true residual. Returns the error before it, and as dot how much of
  // that it removes.
  __device__ Sums correct(int row, bool first) {
    Sums sums = {};
    for (int i = threadIdx.x; i < size; i += blockDim.x) terms[i].x = weights[i] * scales[i];
    __syncthreads();
    sums.error = storeResidual(b, row, terms, first ? 0 : size);
    __syncthreads();
    const float4 *r = quadsOf(b.residuals, row, b.width);
    for (int i = threadIdx.x / WARP; i < size; i += blockDim.x / WARP) {
      float slope = 0;
#pragma unroll 4
      for (int q = threadIdx.x % WARP; q < b.width / 4; q += WARP)
        slope += dot(r[q], unitQuad(i, q));
      slope = warpSum(slope);
      if (threadIdx.x % WARP == 0) slopes[i] = slope;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < size; i += blockDim.x) {
      float move = 0;
      for (int k = 0; k < size; k++) move -= matrix[k * size + i] * slopes[k];
      weights[i] += move, sums.dot += move * slopes[i];
    }
    return blockSums(sums);
  }

  // Drops the lightest term and fits the others again, unless none is under the floor.
  __device__ bool dropLightest(float floor) {
    int p = -1;
    for (int i = 0; i < size; i++)
      if (has(i) && pullOf(b, weights[i]) < floor) p = i, floor = pullOf(b, weights[i]);
    if (p >= 0) drop(p);
    return p >= 0;
  }

  // Returns the error of the fit, or NaN if there is none.
  __device__ float solve(int row, float floor) {
    if (!invert()) return NAN;
    float squaredLength = 0;
    for (int n = 0; n < MOST_CORRECTIONS; n++) {
      const Sums sums = correct(row, n == 0);
      if (n == 0) squaredLength = sums.error;
      bool settled = fabsf(sums.dot) <= SETTLED * squaredLength;
      while (dropLightest(fmaxf(floor, NEGLIGIBLE * sqrtf(squaredLength)))) settled = false;
      if (settled) return fmaxf(sums.error - sums.dot, 0);
    }
    return NAN;
  }

  // Writes the terms that are left, in their order, and returns how many they are.
  __device__ int store(Term *code) const {
    int count = 0;
    for (int i = 0; i < size; i++) {
      if (weights[i] == 0) continue;
      if (threadIdx.x == 0) code[count] = {terms[i].atom, weights[i] * scales[i]};
      count++;
    }
    return count;
  }
};

// A block has so many floats of Batch.spaces or, if that is 0, shared memory. Then the grid is the
// whole batch.
KERNEL(refit, spaceFloats) {
  const Batch &b = *batch;
  float *space = spaceFloats ? b.spaces + blockIdx.x * spaceFloats : (float *)blockMemory;
  for (int row = blockIdx.x; row < b.signalCount; row += gridDim.x) {
    Job job = b.jobs[row];
    __syncthreads(); // all have read the job, and are done with the last row's space
    if (job.status != FINISHED) continue;
    job.status = REFITTED, job.error = NAN;
    if (job.gap <= job.target && job.count <= b.signalWidth) {
      Fit fit(b, b.terms + job.first, job.count, space);
      job.error = fit.solve(row, b.floor / job.length);
      if (job.error >= 0) job.count = fit.store(b.terms + job.first);
    }
    if (threadIdx.x == 0) b.jobs[row] = job;
  }
}
