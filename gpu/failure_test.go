//go:build cuda

package gpu_test

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/gpu"
	"github.com/wordeq/wordeq/internal/lassotest"
	"github.com/wordeq/wordeq/lasso"
)

// emulate sets up the test driver, which also aborts if a test leaks memory or a handle.
func emulate(t *testing.T, setting string, value any) {
	t.Helper()
	if os.Getenv("EMULATED") == "" {
		t.Skip("this needs the test driver: make test-cuda-emulated")
	}
	t.Setenv("EMULATED_"+setting, fmt.Sprint(value))
}

func attempt(t *testing.T, p lassotest.Problem) error {
	coder, err := lasso.NewCoder(gpu.Backend{}, p.Atoms)
	if err != nil {
		return err
	}
	result, err := coder.Solve(t.Context(), p.Batch, p.Params)
	switch {
	case err != nil:
	case p.Terms > 0:
		p.CheckFit(t, result)
	default:
		p.Certify(t, result)
	}
	return cmp.Or(err, coder.Close())
}

func TestTheSharedMemoryOfEachGeneration(t *testing.T) {
	for _, kilobytes := range []int{64, 99, 163} {
		emulate(t, "SHARED", kilobytes<<10)
		agree(t, randomProblem(1, 300, 400, lasso.Params{Alpha: 0.06}))
	}
}

// The card claims room that it then refuses, as when another program takes it.
func TestOutOfMemoryShrinksTheBatch(t *testing.T) {
	for _, form := range forms {
		p := randomProblem(100, 100, 20, lasso.Params{Alpha: 0.6, Form: form})
		// The last has room for neither the Gram matrix nor a second lane.
		for _, bytes := range []int{200_000, 80_000, 30_000} {
			t.Run(fmt.Sprint(form, bytes), func(t *testing.T) {
				emulate(t, "MEMORY", bytes)
				t.Run("one batch", func(t *testing.T) { agree(t, p) })
				emulate(t, "FREE", 600_000) // for many batches at once
				p.Certify(t, p.Solve(t, gpu.Backend{}))
			})
		}
	}
}

func TestNoRoomForOneRowIsAnError(t *testing.T) {
	emulate(t, "MEMORY", 16_000) // the atoms just fit
	err := attempt(t, randomProblem(100, 100, 20, lasso.Params{Alpha: 0.6}))
	if err == nil || !strings.Contains(err.Error(), "cuMemAlloc: CUDA error 2, out of memory") {
		t.Errorf("got error %v", err)
	}
}

// Each call of a job fails in its turn, up to the first that the job no longer reaches.
func TestAFailureNamesItsCall(t *testing.T) {
	lower(t, gpu.StagingBytes, 4096)
	for _, params := range []lasso.Params{{Alpha: 0.6}, {Alpha: 0.6, Form: lasso.Dense}, {Terms: 2}} {
		p := randomProblem(2, 8, 8, params)
		for symbol := range strings.FieldsSeq(`cuDeviceGetCount cuDeviceGet cuDeviceGetAttribute cuDevicePrimaryCtxRetain
			cuModuleLoadData cuModuleGetFunction cuFuncSetAttribute cuStreamCreate cuEventCreate cuMemHostAlloc cuMemGetInfo_v2
			cuMemAlloc_v2 cuMemcpyHtoDAsync_v2 cuMemcpyDtoHAsync_v2 cuMemsetD8Async cuLaunchKernel cuEventRecord
			cuEventSynchronize cublasCreate_v2 cublasSetMathMode cublasSetStream_v2 cublasGemmEx`) {
			for n := 1; ; n++ {
				emulate(t, "FAILURE", fmt.Sprint(symbol, " ", n))
				err := attempt(t, p)
				if err == nil && n > 1 {
					break
				}
				if err == nil || !strings.Contains(err.Error(), strings.TrimSuffix(symbol, "_v2")) {
					t.Fatalf("%+v, call %d of %s: got error %v", params, n, symbol, err)
				}
			}
		}
	}
}

func TestAbsentCards(t *testing.T) {
	for want, devices := range map[string][]int{"no GPU 99: CUDA finds": {0, 99}, "no GPU -1": {-1}, "GPU 0 is named twice": {0, 0}} {
		if err := (gpu.Backend{Devices: devices}).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}
