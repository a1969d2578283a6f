// All of a dense FISTA step but its two products: the duality gap, the guard on the step, the
// momentum, the prox and the restart. A signal that goes on takes the next free slot of the next
// generation, so finished ones leave no holes. A block takes a slot, and a thread every
// blockDim-th atom.
#include "tree.cuh"

__shared__ int nextSlot;

// The first warp packs the nonzeros of a finished code, in order.
__device__ inline void finishDense(const Batch &b, Job &job, const float *x) {
  int count = 0;
  for (int j = threadIdx.x; j < b.atomCount; j += WARP) count += x[j] != 0;
  Term *code = finish(b, job, warpSum(count));
  for (int first = 0; first < b.atomCount; first += WARP) {
    const int j = first + threadIdx.x;
    const bool used = j < b.atomCount && x[j] != 0;
    const unsigned lanes = __ballot_sync(ALL_LANES, used);
    if (used) code[lanesBefore(lanes)] = {j, x[j]};
    code += __popc(lanes);
  }
}

KERNEL(denseStep, step) {
  const Batch &b = *batch;
  const int slot = blockIdx.x, inBurst = step % BURST;
  // The grid and the products keep their size through a burst.
  if (inBurst > 0 && slot >= b.counters->queued[inBurst - 1]) return;
  const int row = queueOf(b, step)[slot];
  Job job = b.jobs[row];

  float *const slotX = rowOf(b.denseCodes[step % 3], slot, b.atomCount);
  float *const slotC = rowOf(b.denseCorrelations[step % 2], slot, b.atomCount);
  eachBarred(b, job, [&](int atom) { slotC[atom] = 0; }); // with no pull, it stays at zero
  __syncthreads();
  const float *x = slotX, *c = slotC, *oldX = x, *oldC = c;
  if (job.oldSlot >= 0) {
    oldX = rowOf(b.denseCodes[(step + 2) % 3], job.oldSlot, b.atomCount);
    oldC = rowOf(b.denseCorrelations[(step + 1) % 2], job.oldSlot, b.atomCount);
  }
  auto coordinate = [&](int j) -> Coordinate {
    return {x[j], oldX[j], c[j], oldC[j], b.trees ? b.treeMetric : b.metrics[j]};
  };
  float *const treeSpace = rowOf(b.treeSpace, slot, b.atomCount);

  Sums sums = {};
  const float4 *r = quadsOf(b.denseResiduals[step % 2], slot, b.width);
  sums.error = dotQuads(r, r, threadIdx.x, b.width / 4, blockDim.x);
  for (int j = threadIdx.x; j < b.atomCount; j += blockDim.x) sums.add(b, coordinate(j));
  if (b.trees) measureTrees(b, treeSpace, sums, coordinate);
  sums = blockSums(sums);
  const bool takenBack = overshot(job, sums, b.atomCount);
  if (takenBack) x = oldX, c = oldC;
  else job.gap = sums.relativeGap(b.alpha), job.error = sums.error;

  if (isOver(b, job)) {
    if (threadIdx.x < WARP) finishDense(b, job, x);
  } else {
    if (threadIdx.x == 0) nextSlot = atomicAdd(&b.counters->queued[inBurst], 1);
    __syncthreads();
    float *nextX = rowOf(b.denseCodes[(step + 1) % 3], nextSlot, b.atomCount);
    if (b.trees) {
      for (int j = threadIdx.x; j < b.atomCount; j += blockDim.x)
        nextX[j] = Step(b, job, coordinate(j)).descended;
      __syncthreads();
      proxTrees(b, treeSpace, nextX, b.alpha / 2 / (job.curvature * b.treeMetric));
      __syncthreads();
    }
    sums = {};
    for (int j = threadIdx.x; j < b.atomCount; j += blockDim.x) {
      const Coordinate v = coordinate(j);
      const Step move(b, job, v);
      if (!b.trees) nextX[j] = move.softThreshold(b);
      sums.uphill += move.uphill(v, nextX[j]);
      if (takenBack) slotX[j] = v.x, slotC[j] = v.c;
    }
    // The next product subtracts from this.
    for (int k = threadIdx.x; k < b.width; k += blockDim.x)
      rowOf(b.denseResiduals[(step + 1) % 2], nextSlot, b.width)[k] = signalAt(b, row, k);
    countStep(job, blockSums(sums));
    job.oldSlot = slot;
    if (threadIdx.x == 0) queueOf(b, step + 1)[nextSlot] = row;
  }
  if (threadIdx.x == 0) b.jobs[row] = job;
}
