// Moves outgrown signals, from the given one on, into the dense form's first generation. A block
// takes a signal, and a thread every blockDim-th column.
#include "common.cuh"

KERNEL(denseBegin, first) {
  const Batch &b = *batch;
  const int slot = blockIdx.x, row = b.outgrown[first + slot];
  Job &job = b.jobs[row];
  float *x = rowOf(b.denseCodes[0], slot, b.atomCount);

  for (int k = threadIdx.x; k < b.width; k += blockDim.x)
    rowOf(b.denseResiduals[0], slot, b.width)[k] = signalAt(b, row, k);
  for (int j = threadIdx.x; j < b.atomCount; j += blockDim.x) x[j] = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < job.count; i += blockDim.x)
    x[b.terms[job.first + i].atom] = b.terms[job.first + i].x;
  if (threadIdx.x == 0) {
    queueOf(b, 0)[slot] = row;
    job.oldSlot = -1, job.curvature = 1, job.t = 1;
  }
}
