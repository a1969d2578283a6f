//go:build cuda

package gpu

// This file binds the few calls that cu lacks.

/*
#cgo LDFLAGS: -lcuda -lcublas -Wl,--wrap=cuInit
#include <cuda.h>
#include <cublas_v2.h>

// cu calls cuInit as the program starts, and exits if that fails. The linker sends that call
// here, so that a job with no use for a card needs none, and a failure is an error.
CUresult __wrap_cuInit(unsigned flags) { return CUDA_SUCCESS; }
CUresult __real_cuInit(unsigned flags);
static CUresult initDriver(void) { return __real_cuInit(0); }

static cublasStatus_t gemm(cublasHandle_t handle, cublasOperation_t op, int m, int n, int k, float alpha,
		CUdeviceptr a, int lda, CUdeviceptr b, float beta, CUdeviceptr c, cudaDataType type, cublasComputeType_t compute) {
	return cublasGemmEx(handle, op, CUBLAS_OP_N, m, n, k, &alpha, (void *)a, type, lda, (void *)b, type, k,
		&beta, (void *)c, type, m, compute, CUBLAS_GEMM_DEFAULT);
}
*/
import "C"

import (
	"fmt"
	"reflect"
	"unsafe"

	"gorgonia.org/cu"
)

const maxSharedMemory = cu.DeviceAttribute(C.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)

// callError is the failure of a call to CUDA.
type callError struct {
	call, reason string
	outOfMemory  bool
}

func (e callError) Error() string { return e.call + ": " + e.reason }

func (e callError) Is(target error) bool { return e.outOfMemory && target == ErrOutOfMemory }

// named explains an error of cu, which is a CUresult of an unexported type.
func named(call string, err error) error {
	if err == nil {
		return nil
	}
	return driverError(call, C.CUresult(reflect.ValueOf(err).Int()))
}

func driverError(call string, result C.CUresult) error {
	if result == C.CUDA_SUCCESS {
		return nil
	}
	var text *C.char // stays nil, which reads as "", for a code that the driver does not know
	C.cuGetErrorString(result, &text)
	return callError{call, fmt.Sprintf("CUDA error %d, %s", result, C.GoString(text)), result == C.CUDA_ERROR_OUT_OF_MEMORY}
}

func blasError(call string, status C.cublasStatus_t) error {
	if status == C.CUBLAS_STATUS_SUCCESS {
		return nil
	}
	return callError{call, C.GoString(C.cublasGetStatusString(status)), status == C.CUBLAS_STATUS_ALLOC_FAILED}
}

func initDriver() error { return driverError("cuInit", C.initDriver()) }

// allocPinned returns host memory for asynchronous copies. cu.MemFreeHost frees it.
func allocPinned(size int) ([]byte, error) {
	var memory unsafe.Pointer
	if result := C.cuMemHostAlloc(&memory, C.size_t(size), 0); result != C.CUDA_SUCCESS {
		return nil, driverError("cuMemHostAlloc", result)
	}
	return unsafe.Slice((*byte)(memory), size), nil
}

// allowSharedMemory lifts a kernel's limit of 48 KB.
func allowSharedMemory(kernel cu.Function, size int) error {
	handle := *(*C.CUfunction)(unsafe.Pointer(&kernel)) // its only field
	return driverError("cuFuncSetAttribute", C.cuFuncSetAttribute(handle, C.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, C.int(size)))
}

// blas queues products on one stream.
type blas struct{ handle C.cublasHandle_t }

func (b *blas) open(stream cu.Stream) error {
	var handle C.cublasHandle_t
	if status := C.cublasCreate(&handle); status == C.CUBLAS_STATUS_NOT_INITIALIZED {
		// The context works, so this is how cuBLAS reports that there is no room for its own memory.
		return callError{"cublasCreate", "not initialised, probably for lack of memory", true}
	} else if status != C.CUBLAS_STATUS_SUCCESS {
		return blasError("cublasCreate", status)
	}
	b.handle = handle
	// Otherwise cuBLAS may add partial sums in half precision, which breaks the bound in halves.cuh.
	if err := blasError("cublasSetMathMode", C.cublasSetMathMode(handle, C.CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION)); err != nil {
		return err
	}
	return blasError("cublasSetStream", C.cublasSetStream(handle, C.cudaStream_t(unsafe.Pointer(stream.C()))))
}

func (b *blas) close() error {
	if b.handle == nil {
		return nil
	}
	return blasError("cublasDestroy", C.cublasDestroy(b.handle))
}

// pedanticHalves keeps the half-precision product off the tensor cores. Tests set it for racecheck,
// which crashes on cuBLAS's kernels for those of Hopper.
var pedanticHalves bool

type productKind int

const (
	correlations     productKind = iota // dst = src·atomsᵀ, in float32
	halfCorrelations                    // the same in half precision, summed in float32
	subtraction                         // dst −= src·atoms, in float32
)

// product multiplies row-major matrices. cuBLAS reads them by column, as their transposes.
func (b *blas) product(kind productKind, dst, src, atoms uint64, rows int, atomCount, width int32) error {
	op, m, k := C.cublasOperation_t(C.CUBLAS_OP_T), C.int(atomCount), C.int(width)
	alpha, beta := C.float(1), C.float(0)
	// Pedantic rules out TF32 and the like, whatever the environment asks for.
	element, compute := C.cudaDataType(C.CUDA_R_32F), C.cublasComputeType_t(C.CUBLAS_COMPUTE_32F_PEDANTIC)
	switch kind {
	case halfCorrelations:
		element = C.CUDA_R_16F
		if !pedanticHalves {
			compute = C.CUBLAS_COMPUTE_32F
		}
	case subtraction:
		op, m, k, alpha, beta = C.CUBLAS_OP_N, k, m, -1, 1
	}
	return blasError("cublasGemmEx", C.gemm(b.handle, op, m, C.int(rows), k, alpha,
		C.CUdeviceptr(atoms), C.int(width), C.CUdeviceptr(src), beta, C.CUdeviceptr(dst), element, compute))
}
