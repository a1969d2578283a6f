// Scales the signals to unit length, which half precision needs. A warp takes a signal.
#include "common.cuh"

KERNEL(beginPursuit, ) {
  const Batch &b = *batch;
  float *y = rowOf(b.signals, blockIdx.x, b.signalWidth);
  double squares = 0; // those of float32 values need float64's range
  for (int k = threadIdx.x; k < b.signalWidth; k += WARP) squares += (double)y[k] * y[k];
  const double length = sqrt(warpSum(squares)), scale = length > 0 ? 1 / length : 0;
  for (int k = threadIdx.x; k < b.signalWidth; k += WARP) y[k] *= scale;
  if (threadIdx.x == 0) b.jobs[blockIdx.x].length = length;
}
