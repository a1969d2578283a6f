//go:build cuda

package gpu

import (
	"cmp"
	"errors"
	"unsafe"

	"gorgonia.org/cu"
)

// stagingBytes of pinned memory hold a whole batch of width 300, which so goes up without a wait.
var stagingBytes = 12 << 20

// stream queues copies, products and kernels. It keeps the first error, and queues nothing after it.
// Its device's context must be current.
type stream struct {
	handle  cu.Stream
	done    cu.Event
	blas    blas
	staging []byte // pinned
	staged  int    // how much of it queued copies are using
	err     error
}

func (s *stream) try(call string, do func() error) {
	if s.err == nil {
		s.err = named(call, do())
	}
}

func (s *stream) open() {
	s.try("cuStreamCreate", func() (err error) { s.handle, err = cu.MakeStream(cu.NonBlocking); return err })
	// Waiting on a stream spins, which would take a core from the parser. This event sleeps.
	s.try("cuEventCreate", func() (err error) { s.done, err = cu.MakeEvent(cu.BlockingSyncEvent | cu.DisableTiming); return err })
	if s.err == nil {
		s.err = s.blas.open(s.handle)
	}
	if s.err == nil {
		s.staging, s.err = allocPinned(stagingBytes)
	}
}

// close frees whatever open made, and forgets any error.
func (s *stream) close() error {
	var errs []error
	if s.handle != cu.NoStream {
		errs = append(errs, named("cuStreamSynchronize", s.handle.Synchronize()), s.blas.close(), named("cuStreamDestroy", s.handle.Destroy()))
	}
	if s.done != (cu.Event{}) {
		errs = append(errs, named("cuEventDestroy", cu.DestroyEvent(&s.done)))
	}
	if s.staging != nil {
		errs = append(errs, named("cuMemFreeHost", cu.MemFreeHost(unsafe.Pointer(&s.staging[0]))))
	}
	*s = stream{}
	return cmp.Or(errs...)
}

func (s *stream) wait() {
	s.try("cuEventRecord", func() error { return s.done.Record(s.handle) })
	s.try("cuEventSynchronize", s.done.Synchronize)
	s.staged = 0
}

// stage returns pinned memory for up to size bytes.
func (s *stream) stage(size int) []byte {
	if s.staged == len(s.staging) {
		s.wait()
	}
	size = min(size, len(s.staging)-s.staged)
	s.staged += size
	return s.staging[s.staged-size : s.staged]
}

func sizeOf[T any]() int {
	var value T
	return int(unsafe.Sizeof(value))
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*sizeOf[T]())
}

// upload queues a copy of values, which the caller may change at once.
func upload[T any](s *stream, dst uint64, values ...T) {
	for left := bytesOf(values); len(left) > 0 && s.err == nil; {
		pinned := s.stage(len(left))
		n := copy(pinned, left)
		s.try("cuMemcpyHtoDAsync", func() error {
			return cu.MemcpyHtoDAsync(cu.DevicePtr(dst), unsafe.Pointer(&pinned[0]), int64(n), s.handle)
		})
		dst, left = dst+uint64(n), left[n:]
	}
}

// download waits for all that is queued, and returns n values. After an error they mean nothing.
func download[T any](s *stream, src uint64, n int) []T {
	values := make([]T, n)
	for left := bytesOf(values); len(left) > 0 && s.err == nil; {
		pinned := s.stage(len(left))
		s.try("cuMemcpyDtoHAsync", func() error {
			return cu.MemcpyDtoHAsync(unsafe.Pointer(&pinned[0]), cu.DevicePtr(src), int64(len(pinned)), s.handle)
		})
		if s.wait(); s.err == nil {
			src, left = src+uint64(len(pinned)), left[copy(left, pinned):]
		}
	}
	return values
}

func (s *stream) zero(dst uint64, size uintptr) {
	s.try("cuMemsetD8Async", func() error { return cu.MemsetD8Async(cu.DevicePtr(dst), 0, int64(size), s.handle) })
}

// allocations is device memory that is freed together.
type allocations []cu.DevicePtr

// alloc returns the address of room for n values.
func alloc[T any](s *stream, owner *allocations, n int) (address uint64) {
	s.try("cuMemAlloc", func() error {
		memory, err := cu.MemAlloc(int64(n * sizeOf[T]()))
		if err == nil {
			*owner, address = append(*owner, memory), uint64(memory)
		}
		return err
	})
	return address
}

func (a *allocations) free() (err error) {
	for _, memory := range *a {
		err = cmp.Or(err, named("cuMemFree", cu.MemFree(memory)))
	}
	*a = nil
	return err
}

func isOutOfMemory(err error) bool {
	failure, ok := errors.AsType[callError](err)
	return ok && failure.outOfMemory
}
