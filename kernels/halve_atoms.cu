// Store the atoms in half precision. A warp takes an atom.
#include "halves.cuh"

KERNEL(halveAtoms, ) {
  const Batch &b = *batch;
  storeHalves(rowOf(b.halfAtoms, blockIdx.x, b.width), quadsOf(b.atoms, blockIdx.x, b.width),
              b.width, b.longest);
}

KERNEL(halveDirections, ) {
  const Batch &b = *batch;
  storeHalves(rowOf(b.directions, placeOf(b, blockIdx.x), b.width),
              quadsOf(b.atoms, blockIdx.x, b.width), b.width, 1 / b.scales[blockIdx.x]);
}
