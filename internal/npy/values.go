package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/x448/float16"
)

// Types that other formats share, all little-endian.
const (
	Float16  = "<f2"
	BFloat16 = "<V2" // NumPy has no such type; this is how it saves the one of ml_dtypes
	Float32  = "<f4"
	Float64  = "<f8"
)

// In values: what is allocated on trust, and what is converted at once, within the L2 cache.
const readChunk, convertChunk = 1 << 20, 1 << 14

// Number is a type of array element.
type Number interface {
	float32 | float64 | int8 | int32 | int64
}

// ErrCutOff means that the values ended early.
var ErrCutOff = errors.New("the array is cut off")

var (
	nativeOrder = map[bool]string{true: "<", false: ">"}[binary.NativeEndian.Uint16([]byte{1, 0}) == 1]
	typeNames   = map[string]string{"f2": "float16", "V2": "bfloat16", "f4": "float32", "f8": "float64", "i1": "int8", "i4": "int32", "i8": "int64"}
)

func (h Header) kind() string { return strings.TrimLeft(h.Type, "<>|") }

// Element returns the name of the type, such as float32, and its size in bytes.
func (h Header) Element() (name string, size int, err error) {
	if name = typeNames[h.kind()]; name == "" {
		return "", 0, fmt.Errorf("cannot read values of type %.20q; save the array as float32", h.Type)
	}
	return name, int(h.kind()[1] - '0'), nil
}

// HeaderOf describes an array of T as it lies in memory.
func HeaderOf[T Number](shape ...int) Header {
	kind := "i"
	if T(1)/2 != 0 {
		kind = "f"
	}
	return Header{Type: fmt.Sprint(nativeOrder, kind, unsafe.Sizeof(T(0))), Shape: shape}
}

// Sized is a reader that really holds about so many bytes, which may be allocated at once.
type Sized struct {
	io.Reader
	Size int64
}

// ReadValues reads the next n values of an array, as T. With an error come those that it did read.
func ReadValues[T Number](r io.Reader, h Header, n int) (values []T, err error) {
	step := readChunk
	if sized, ok := r.(Sized); ok {
		step = max(step, int(sized.Size/int64(unsafe.Sizeof(T(0)))))
	}
	_, _, err = h.Element()
	for len(values) < n && err == nil {
		// Doubling ties the memory to what the file really holds.
		have, more := len(values), min(n-len(values), max(len(values), step))
		values = slices.Grow(values, more)
		more, err = Fill(values[have:have+more], r, h)
		values = values[:have+more]
	}
	return values, err
}

// Fill reads the next values of an array into dst, and returns how many it got.
func Fill[T Number](dst []T, r io.Reader, h Header) (int, error) {
	swap := strings.HasPrefix(h.Type, ">") == (nativeOrder == "<")
	switch h.kind() {
	case "f2":
		return fill(dst, r, swap, func(dst []T, halves []uint16) {
			table := float16Values()
			for i, x := range halves {
				dst[i] = T(table[x])
			}
		})
	case "V2":
		return fill(dst, r, swap, func(dst []T, halves []uint16) {
			for i, x := range halves {
				dst[i] = T(math.Float32frombits(uint32(x) << 16))
			}
		})
	case "f4":
		return fill(dst, r, swap, convert[T, float32])
	case "f8":
		return fill(dst, r, swap, convert[T, float64])
	case "i1":
		return fill(dst, r, swap, convert[T, int8])
	case "i4":
		return fill(dst, r, swap, convert[T, int32])
	case "i8":
		return fill(dst, r, swap, convert[T, int64])
	}
	_, _, err := h.Element()
	return 0, err
}

// Looking a value up is several times as fast as working it out.
var float16Values = sync.OnceValue(func() *[1 << 16]float32 {
	var table [1 << 16]float32
	for bits := range table {
		table[bits] = float16.Frombits(uint16(bits)).Float32()
	}
	return &table
})

func convert[T, Stored Number](dst []T, stored []Stored) {
	for i, x := range stored {
		dst[i] = T(x)
	}
}

func fill[T Number, Stored Number | uint16](dst []T, r io.Reader, swap bool, convert func([]T, []Stored)) (n int, err error) {
	if same, ok := any(dst).([]Stored); ok {
		return read(same, r, swap)
	}
	stored := make([]Stored, min(len(dst), convertChunk))
	for more := 0; n < len(dst) && err == nil; n += more {
		more, err = read(stored[:min(len(stored), len(dst)-n)], r, swap)
		convert(dst[n:], stored[:more])
	}
	return n, err
}

func read[T Number | uint16](dst []T, r io.Reader, swap bool) (int, error) {
	size, err := io.ReadFull(r, Bytes(dst))
	n := size / int(unsafe.Sizeof(T(0)))
	if swap {
		swapBytes(dst[:n])
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrCutOff
	}
	return n, err
}

func swapBytes[T Number | uint16](values []T) {
	for value := range slices.Chunk(Bytes(values), int(unsafe.Sizeof(T(0)))) {
		slices.Reverse(value)
	}
}

// FromLittleEndian mends values that were read into their Bytes. On most machines it does nothing.
func FromLittleEndian(values []float32) {
	if nativeOrder != "<" {
		swapBytes(values)
	}
}

// Bytes returns the memory of some values, in the order that HeaderOf declares.
func Bytes[T Number | uint16](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}
