// Stores the atoms in half precision. A warp takes an atom.
#include "halves.cuh"

KERNEL(halveAtoms, ) {
  const Batch &b = *batch;
  storeHalves(rowOf(b.halfAtoms, blockIdx.x, b.width), quadsOf(b.atoms, blockIdx.x, b.width),
              b.width, b.longest);
}
