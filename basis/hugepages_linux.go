package basis

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a large fresh slice most of its page faults. It is only advice.
func preferHugePages(data []int16) {
	_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), 2*len(data)), unix.MADV_HUGEPAGE)
}
