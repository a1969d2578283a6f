// Opens a round of the working-set form: r = y − xB, its squared length, and its direction in
// half precision. A warp takes a slot, and a lane every 32nd quad of columns.
#include "halves.cuh"

KERNEL(residual, round) {
  const Batch &b = *batch;
  const int row = queueOf(b, round)[blockIdx.x], count = b.jobs[row].count;
  const Term *code = b.terms + b.jobs[row].first;
  float4 *r = quadsOf(b.residuals, row, b.width);

  for (int q = threadIdx.x; q < b.width / 4; q += WARP) {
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
  const float error = warpSum(dotQuads(r, r, threadIdx.x, b.width / 4, WARP));
  storeHalves(rowOf(b.halfResiduals, blockIdx.x, b.width), r, b.width, sqrtf(error));
  if (threadIdx.x == 0) b.jobs[row].error = error;
}
