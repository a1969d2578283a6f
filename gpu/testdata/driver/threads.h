// What CUDA gives a kernel, for kernels compiled as host C++. Each thread of a block is a fiber.
#pragma once
#include <cuda_fp16.h>
#include <math.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>

#undef __global__
#undef __device__
#undef __shared__
#define __global__
#define __device__
#define __shared__

inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
inline unsigned max(unsigned a, unsigned b) { return a > b ? a : b; }
inline unsigned __float_as_uint(float x) { return std::bit_cast<unsigned>(x); }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }

extern uint3 threadIdx, blockIdx, blockDim, gridDim;

void __syncthreads();
// Waits for the whole warp, and returns what each lane gave.
const uint64_t *exchange(unsigned mask, uint64_t mine);

inline void __syncwarp() { exchange(~0u, 0); }

template <class T> T __shfl_sync(unsigned mask, T v, int lane) {
  using Bits = std::conditional_t<sizeof v == 8, uint64_t, uint32_t>;
  return std::bit_cast<T>((Bits)exchange(mask, std::bit_cast<Bits>(v))[lane % 32]);
}

template <class T> T __shfl_xor_sync(unsigned mask, T v, int distance) {
  return __shfl_sync(mask, v, threadIdx.x % 32 ^ distance);
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
  const uint64_t *votes = exchange(mask, vote != 0);
  unsigned bits = 0;
  for (int lane = 0; lane < 32; lane++) bits |= votes[lane] << lane;
  return bits;
}

inline int atomicAdd(int *address, int n) { return (*address += n) - n; }
inline int atomicMax(int *address, int n) { return std::exchange(*address, max(*address, n)); }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }

using Kernel = void (*)(uint64_t, int64_t);
constexpr unsigned MOST_THREADS = 1024, MOST_SHARED = 227 << 10;
void runGrid(Kernel kernel, const uint64_t arguments[2], unsigned blocks, unsigned threads,
             unsigned sharedBytes, bool reversed);

// For what would be a hang or undefined behaviour on a card.
[[noreturn]] inline void fault(const char *what) {
  fprintf(stderr, "test driver: %s\n", what);
  abort();
}
