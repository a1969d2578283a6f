//go:build cuda

package gpu

import (
	"cmp"
	"errors"
	"slices"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/wordeq/wordeq/internal/simd"
)

// stagingBytes of pinned memory hold a whole batch of width 300, which so goes up without a wait.
var stagingBytes = 12 << 20

// pieceBytes is the most of one copy, so that the card fetches a piece while the host stages the next.
func pieceBytes() int { return stagingBytes / 6 }

// alignment suits every type that is staged.
const alignment = 8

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

// open readies the stream, unless it is ready.
func (s *stream) open() {
	if s.staging != nil {
		return
	}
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
	errs = append(errs, s.freeStaging())
	*s = stream{}
	return cmp.Or(errs...)
}

func (s *stream) wait() {
	s.try("cuEventRecord", func() error { return s.done.Record(s.handle) })
	s.try("cuEventSynchronize", s.done.Synchronize)
	s.staged = 0
}

// makeRoom ensures that so many bytes can be staged with no wait between them.
func (s *stream) makeRoom(size int) {
	if s.staged+size <= len(s.staging) {
		return
	}
	s.wait()
	if size > len(s.staging) && s.err == nil {
		s.err = s.freeStaging()
	}
	if s.staging == nil && s.err == nil {
		s.staging, s.err = allocPinned(2 * size)
	}
}

func (s *stream) freeStaging() error {
	staging := s.staging
	s.staging = nil
	if staging == nil {
		return nil
	}
	return named("cuMemFreeHost", cu.MemFreeHost(unsafe.Pointer(&staging[0])))
}

// stage returns pinned memory for n values, or none after an error. It holds stale values, and
// lasts until the stream next stages after a wait.
func stage[T any](s *stream, n int) []T {
	size := simd.RoundUp(n*sizeOf[T](), alignment)
	s.makeRoom(size)
	if s.err != nil || n == 0 {
		return nil
	}
	s.staged += size
	return unsafe.Slice((*T)(unsafe.Pointer(&s.staging[s.staged-size])), n)
}

func sizeOf[T any]() int {
	var value T
	return int(unsafe.Sizeof(value))
}

// send queues a copy of values that were staged.
func send[T any](s *stream, dst uint64, staged []T) {
	if len(staged) > 0 {
		s.try("cuMemcpyHtoDAsync", func() error {
			return cu.MemcpyHtoDAsync(cu.DevicePtr(dst), unsafe.Pointer(&staged[0]), int64(len(staged)*sizeOf[T]()), s.handle)
		})
	}
}

// upload queues a copy of values, which the caller may change at once.
func upload[T any](s *stream, dst uint64, values ...T) {
	for piece := range slices.Chunk(values, max(pieceBytes()/sizeOf[T](), 1)) {
		staged := stage[T](s, len(piece))
		copy(staged, piece)
		send(s, dst, staged)
		dst += uint64(len(piece) * sizeOf[T]())
	}
}

// download queues a copy of n values to staged memory, where they can be read after a wait.
func download[T any](s *stream, src uint64, n int) []T {
	staged := stage[T](s, n)
	if len(staged) > 0 {
		s.try("cuMemcpyDtoHAsync", func() error {
			return cu.MemcpyDtoHAsync(unsafe.Pointer(&staged[0]), cu.DevicePtr(src), int64(n*sizeOf[T]()), s.handle)
		})
	}
	return staged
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

// buffer is device memory that grows on demand.
type buffer struct {
	allocations
	size int // in bytes
}

// room returns the address of room for n values. What the buffer held may be lost.
func room[T any](s *stream, b *buffer, n int) uint64 {
	if size := n * sizeOf[T](); size > b.size {
		s.wait()
		s.err = cmp.Or(s.err, b.free())
		b.size = size + size/4 // the next batch may need a little more
		alloc[byte](s, &b.allocations, b.size)
	}
	if len(b.allocations) == 0 {
		return 0
	}
	return uint64(b.allocations[0])
}

func isOutOfMemory(err error) bool { return errors.Is(err, ErrOutOfMemory) }
