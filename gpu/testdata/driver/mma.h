// The tensor-core calls that the kernels use, in the place of NVIDIA's mma.h. It checks what the
// CUDA programming guide requires of them. Which lane holds which element is not specified there.
// Here lane 0 holds them all, so a kernel can learn nothing from the others.
#pragma once
#include <type_traits>

namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  static_assert(M == 16 && N == 16 && K == 16);
  static_assert(
      std::is_same_v<T, std::conditional_t<std::is_same_v<Use, accumulator>, float, __half>>);
  float cells[16][16];
};

using Sums = fragment<accumulator, 16, 16, 16, float>;

// Checks that the whole warp gives one address and stride, both aligned, and reports whether this
// lane does the work.
template <class T> bool accesses(const T *address, unsigned stride) {
  if ((uintptr_t)address % 32 != 0) fault("a tile is not aligned to 32 bytes");
  if (stride * sizeof(T) % 16 != 0) fault("the stride of a tile is not a multiple of 16 bytes");
  const uint64_t mine = (uintptr_t)address + stride;
  if (exchange(~0u, mine)[0] != mine) fault("the lanes of a warp name different tiles");
  return threadIdx.x % 32 == 0;
}

inline void fill_fragment(Sums &sums, float value) {
  if (threadIdx.x % 32 == 0) std::fill_n(sums.cells[0], 16 * 16, value);
}

template <class Use, class Layout>
void load_matrix_sync(fragment<Use, 16, 16, 16, __half, Layout> &tile, const __half *from,
                      unsigned stride) {
  if (!accesses(from, stride)) return;
  constexpr bool byRows = std::is_same_v<Layout, row_major>;
  for (int i = 0; i < 16; i++)
    for (int j = 0; j < 16; j++)
      (byRows ? tile.cells[i][j] : tile.cells[j][i]) = ((const _Float16 *)from)[i * stride + j];
}

inline void store_matrix_sync(float *to, const Sums &sums, unsigned stride, layout_t layout) {
  if (!accesses(to, stride)) return;
  for (int i = 0; i < 16; i++)
    for (int j = 0; j < 16; j++)
      to[i * stride + j] = layout == mem_row_major ? sums.cells[i][j] : sums.cells[j][i];
}

// d = a·b + c
template <class LayoutA, class LayoutB>
void mma_sync(Sums &d, const fragment<matrix_a, 16, 16, 16, __half, LayoutA> &a,
              const fragment<matrix_b, 16, 16, 16, __half, LayoutB> &b, const Sums &c) {
  if (threadIdx.x % 32 != 0) return;
  Sums sums = c;
  for (int i = 0; i < 16; i++)
    for (int k = 0; k < 16; k++)
#pragma omp simd
      for (int j = 0; j < 16; j++) sums.cells[i][j] += a.cells[i][k] * b.cells[k][j];
  d = sums;
}

} // namespace nvcuda::wmma
