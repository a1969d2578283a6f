// A libcuda and libcublas for tests, with only the calls that wordeq makes. It shows logic, never
// speed. It is strict where a card is: work waits in its stream until something synchronises,
// fresh memory holds NaN, and memory, streams and kernels belong to one context.
//
// Tests steer it through the environment:
//   EMULATED_DEVICES   how many cards there are; the default is 2
//   EMULATED_FREE      the bytes that a card claims to have free
//   EMULATED_MEMORY    the bytes that it really gives
//   EMULATED_BLAS      the bytes that must be left for cuBLAS to start
//   EMULATED_SHARED    the most shared memory of a block
//   EMULATED_REVERSED  1 runs blocks, warps and lanes backwards
//   EMULATED_FAILURE   "cuMemAlloc_v2 3" fails the third such call
//   EMULATED_TRACE     1 prints each launch
#include "threads.h"

#include <cublas_v2.h>
#include <cuda.h>
#include <dlfcn.h>

#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

using Ranges = std::map<uintptr_t, size_t>;

struct CUctx_st {
  int retained;
  size_t used;
  Ranges memory, pinned;
  std::set<void *> objects; // streams, events, modules and cuBLAS handles
};
struct CUstream_st {
  std::vector<std::function<void()>> queue;
  void drain() {
    for (auto &work : std::exchange(queue, {})) work();
  }
};
struct CUevent_st {
  CUstream stream;
};
struct CUfunc_st {
  std::string name;
  CUmodule module;
  unsigned mostShared = 48 << 10;
};
struct CUmod_st {
  std::map<std::string, CUfunc_st> functions;
};
struct cublasContext {
  CUstream stream;
  cublasMath_t math;
};

namespace {

std::mutex lock;
bool initialised;
CUctx_st contexts[8];
thread_local CUcontext current;

long setting(const char *name, long usual) { return getenv(name) ? atol(getenv(name)) : usual; }

bool injected(const std::string &call) {
  static std::string plan;
  static int calls;
  const char *now = getenv("EMULATED_FAILURE") ?: "";
  if (plan != now) plan = now, calls = 0;
  return plan.starts_with(call + " ") && plan == call + " " + std::to_string(++calls);
}

bool within(const Ranges &ranges, uintptr_t address, size_t size) {
  auto after = ranges.upper_bound(address);
  return after != ranges.begin() && (--after, address + size <= after->first + after->second);
}

bool hasRoom(size_t size) {
  const size_t most = setting("EMULATED_MEMORY", setting("EMULATED_FREE", 80L << 30));
  return current->used + size <= most;
}

bool owned(void *object) { return current->objects.count(object); }

template <class T> T *create() { return (T *)*current->objects.insert(new T()).first; }

template <class T> bool destroy(T *object) {
  return current->objects.erase(object) && (delete object, true);
}

void *allocate(Ranges &ranges, size_t size) {
  void *memory = nullptr;
  if (posix_memalign(&memory, 256, size)) fault("the host is out of memory");
  ranges[(uintptr_t)memory] = size;
  return memset(memory, 0xff, size);
}

CUresult release(Ranges &ranges, uintptr_t address) {
  if (!ranges.erase(address)) return CUDA_ERROR_INVALID_VALUE;
  free((void *)address); // without waiting, so that work which still needs it is caught
  return CUDA_SUCCESS;
}

CUresult enqueue(CUstream stream, bool valid, std::function<void()> work) {
  if (!owned(stream)) return CUDA_ERROR_INVALID_HANDLE;
  if (!valid) return CUDA_ERROR_INVALID_VALUE;
  stream->queue.push_back(work);
  return CUDA_SUCCESS;
}

// C = α·op(A)·B + β·C, by columns.
template <class T>
void gemm(bool transposed, int m, int n, int k, float alpha, const T *a, size_t lda, const T *b,
          size_t ldb, float beta, T *c, size_t ldc) {
  std::vector<float> left((size_t)m * k), right(k);
  for (size_t i = 0; i < (size_t)m; i++)
    for (int p = 0; p < k; p++) left[i * k + p] = transposed ? a[i * lda + p] : a[p * lda + i];
  for (int j = 0; j < n; j++) {
    std::copy_n(b + j * ldb, k, right.begin());
    for (size_t i = 0; i < (size_t)m; i++) {
      const float *u = &left[i * k], *v = right.data();
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int p = 0; p < k; p++) sum += u[p] * v[p];
      c[j * ldc + i] = alpha * sum + (beta == 0 ? 0 : beta * (float)c[j * ldc + i]);
    }
  }
}

} // namespace

#define REQUIRE(condition, error) \
  if (!(condition)) return error
#define DRIVER_CALL \
  std::lock_guard guard(lock); \
  REQUIRE(!injected(__func__), CUDA_ERROR_UNKNOWN); \
  REQUIRE(initialised, CUDA_ERROR_NOT_INITIALIZED)
#define CONTEXT_CALL \
  DRIVER_CALL; \
  REQUIRE(current && current->retained, CUDA_ERROR_INVALID_CONTEXT)
#define BLAS_CALL \
  std::lock_guard guard(lock); \
  REQUIRE(!injected(__func__), CUBLAS_STATUS_EXECUTION_FAILED); \
  REQUIRE(current, CUBLAS_STATUS_NOT_INITIALIZED)

// NVIDIA's headers give these their linkage and their versioned names, and check their types.

CUresult cuGetErrorString(CUresult error, const char **text) {
  *text = error == CUDA_ERROR_NO_DEVICE       ? "no CUDA-capable device is detected"
          : error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory"
                                              : "emulated failure";
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
  std::lock_guard guard(lock);
  REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE);
  initialised = setting("EMULATED_DEVICES", 2) > 0;
  return initialised ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDeviceGetCount(int *count) {
  DRIVER_CALL;
  return *count = setting("EMULATED_DEVICES", 2), CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  DRIVER_CALL;
  REQUIRE(ordinal >= 0 && ordinal < setting("EMULATED_DEVICES", 2), CUDA_ERROR_INVALID_DEVICE);
  return *device = ordinal, CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice) {
  DRIVER_CALL;
  REQUIRE(attribute == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
          CUDA_ERROR_NOT_SUPPORTED);
  return *value = setting("EMULATED_SHARED", MOST_SHARED), CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  DRIVER_CALL;
  return *context = &contexts[device], contexts[device].retained++, CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  DRIVER_CALL;
  CUctx_st &c = contexts[device];
  REQUIRE(c.retained > 0, CUDA_ERROR_INVALID_CONTEXT);
  if (--c.retained == 0 && c.memory.size() + c.pinned.size() + c.objects.size() > 0)
    fault("memory or a handle leaked");
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  DRIVER_CALL;
  return current = context, CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
  CONTEXT_CALL;
  return *total = *free = setting("EMULATED_FREE", 80L << 30), CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  CONTEXT_CALL;
  REQUIRE(size > 0, CUDA_ERROR_INVALID_VALUE);
  REQUIRE(hasRoom(size), CUDA_ERROR_OUT_OF_MEMORY);
  current->used += size;
  return *address = (CUdeviceptr)allocate(current->memory, size), CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  CONTEXT_CALL;
  if (current->memory.count(address)) current->used -= current->memory[address];
  return release(current->memory, address);
}

CUresult cuMemHostAlloc(void **address, size_t size, unsigned) {
  CONTEXT_CALL;
  return *address = allocate(current->pinned, size), CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *address) {
  CONTEXT_CALL;
  return release(current->pinned, (uintptr_t)address);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void *src, size_t size, CUstream stream) {
  CONTEXT_CALL;
  const bool valid =
      within(current->memory, dst, size) && within(current->pinned, (uintptr_t)src, size);
  return enqueue(stream, valid, [=] { memcpy((void *)dst, src, size); });
}

CUresult cuMemcpyDtoHAsync(void *dst, CUdeviceptr src, size_t size, CUstream stream) {
  CONTEXT_CALL;
  const bool valid =
      within(current->memory, src, size) && within(current->pinned, (uintptr_t)dst, size);
  return enqueue(stream, valid, [=] { memcpy(dst, (void *)src, size); });
}

CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t size, CUstream stream) {
  CONTEXT_CALL;
  return enqueue(stream, within(current->memory, dst, size),
                 [=] { memset((void *)dst, value, size); });
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  CONTEXT_CALL;
  REQUIRE(flags == CU_STREAM_NON_BLOCKING, CUDA_ERROR_NOT_SUPPORTED);
  return *stream = create<CUstream_st>(), CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  CONTEXT_CALL;
  return owned(stream) ? (stream->drain(), CUDA_SUCCESS) : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuStreamDestroy(CUstream stream) {
  CONTEXT_CALL;
  return destroy(stream) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  CONTEXT_CALL;
  REQUIRE(flags == (CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING), CUDA_ERROR_NOT_SUPPORTED);
  return *event = create<CUevent_st>(), CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  CONTEXT_CALL;
  REQUIRE(owned(event) && owned(stream), CUDA_ERROR_INVALID_HANDLE);
  return event->stream = stream, CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
  CONTEXT_CALL;
  REQUIRE(owned(event), CUDA_ERROR_INVALID_HANDLE);
  if (CUstream stream = std::exchange(event->stream, nullptr)) stream->drain();
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
  CONTEXT_CALL;
  return destroy(event) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  CONTEXT_CALL;
  REQUIRE(*(const uint32_t *)image == 0xba55ed50, CUDA_ERROR_INVALID_IMAGE); // a fat binary
  return *module = create<CUmod_st>(), CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  CONTEXT_CALL;
  REQUIRE(owned(module), CUDA_ERROR_INVALID_HANDLE);
  REQUIRE(dlsym(RTLD_DEFAULT, name), CUDA_ERROR_NOT_FOUND);
  return *function = &(module->functions[name] = {name, module}), CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  CONTEXT_CALL;
  return destroy(module) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  CONTEXT_CALL;
  REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CUDA_ERROR_NOT_SUPPORTED);
  REQUIRE(value <= setting("EMULATED_SHARED", MOST_SHARED), CUDA_ERROR_INVALID_VALUE);
  return function->mostShared = value, CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned gridY, unsigned gridZ,
                        unsigned threads, unsigned blockY, unsigned blockZ, unsigned shared,
                        CUstream stream, void **parameters, void **extra) {
  CONTEXT_CALL;
  REQUIRE(owned(function->module), CUDA_ERROR_INVALID_HANDLE);
  REQUIRE(gridY * gridZ * blockY * blockZ == 1 && threads % 32 == 0 && !extra,
          CUDA_ERROR_NOT_SUPPORTED);
  const uint64_t arguments[2] = {*(uint64_t *)parameters[0], *(uint64_t *)parameters[1]};
  const bool valid = blocks > 0 && blocks < 1u << 31 && threads > 0 && threads <= MOST_THREADS &&
                     shared <= function->mostShared && within(current->memory, arguments[0], 1);
  const auto kernel = (Kernel)dlsym(RTLD_DEFAULT, function->name.c_str());
  if (setting("EMULATED_TRACE", 0))
    fprintf(stderr, "GPU %td: %s, %u x %u\n", current - contexts, function->name.c_str(), blocks,
            threads);
  const bool reversed = setting("EMULATED_REVERSED", 0);
  return enqueue(stream, valid,
                 [=] { runGrid(kernel, arguments, blocks, threads, shared, reversed); });
}

const char *cublasGetStatusString(cublasStatus_t) { return "emulated failure"; }

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
  BLAS_CALL;
  REQUIRE(hasRoom(setting("EMULATED_BLAS", 0)), CUBLAS_STATUS_NOT_INITIALIZED);
  return *handle = create<cublasContext>(), CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  BLAS_CALL;
  return destroy(handle) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t math) {
  BLAS_CALL;
  return handle->math = math, CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  BLAS_CALL;
  return handle->stream = stream, CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB,
                            int m, int n, int k, const void *alpha, const void *a,
                            cudaDataType type, int lda, const void *b, cudaDataType typeB, int ldb,
                            const void *beta, void *c, cudaDataType typeC, int ldc,
                            cublasComputeType_t compute, cublasGemmAlgo_t) {
  BLAS_CALL;
  const bool half = type == CUDA_R_16F, transposed = opA == CUBLAS_OP_T;
  // Any other arithmetic would be less exact than this emulation of it.
  const bool exact = (half || type == CUDA_R_32F) &&
                     (compute == CUBLAS_COMPUTE_32F_PEDANTIC ||
                      (half && compute == CUBLAS_COMPUTE_32F &&
                       handle->math == CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  REQUIRE(exact && opB == CUBLAS_OP_N && typeB == type && typeC == type,
          CUBLAS_STATUS_NOT_SUPPORTED);
  auto fits = [&](const void *matrix, size_t rows, size_t columns, size_t lead) {
    return lead >= rows && within(current->memory, (uintptr_t)matrix,
                                  ((columns - 1) * lead + rows) * (half ? 2 : 4));
  };
  const bool valid = (transposed ? fits(a, k, m, lda) : fits(a, m, k, lda)) && fits(b, k, n, ldb) &&
                     fits(c, m, n, ldc);
  const float times = *(const float *)alpha, keep = *(const float *)beta;
  const CUresult result = enqueue(handle->stream, valid, [=] {
    if (half)
      gemm(transposed, m, n, k, times, (_Float16 *)a, lda, (_Float16 *)b, ldb, keep, (_Float16 *)c,
           ldc);
    else gemm(transposed, m, n, k, times, (float *)a, lda, (float *)b, ldb, keep, (float *)c, ldc);
  });
  return result == CUDA_SUCCESS ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}
