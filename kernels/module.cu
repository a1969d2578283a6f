// All kernels, as one module.
#include "block_fista.cu"
#include "check.cu"
#include "dense_begin.cu"
#include "dense_step.cu"
#include "halve_atoms.cu"
#include "residual.cu"
