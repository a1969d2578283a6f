package mem

import "unsafe"

const pageBytes = 2 << 20

// PreferHugePages asks for huge pages under a fresh slice that will be filled whole. It is only advice.
func PreferHugePages[T any](data []T) {
	var value T
	if size := len(data) * int(unsafe.Sizeof(value)); size >= pageBytes {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), size))
	}
}
