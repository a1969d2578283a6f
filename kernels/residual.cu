// Opens a round of the working-set form or of the pursuit: r = y − xB, its squared length, and its
// direction in half precision. A warp takes a slot, and a lane every 32nd quad of columns.
#include "halves.cuh"
#include "residual.cuh"

KERNEL(residual, round) {
  const Batch &b = *batch;
  const int row = queueOf(b, round)[blockIdx.x];
  Job &job = b.jobs[row];
  const float error = warpSum(storeResidual(b, row, b.terms + job.first, job.count));
  storeHalves(rowOf(b.halfResiduals, blockIdx.x, b.width), quadsOf(b.residuals, row, b.width),
              b.width, sqrtf(error));
  if (threadIdx.x == 0) job.error = error;
}
