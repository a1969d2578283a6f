package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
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

const readChunk = 1 << 20 // values

// Number is a type of array element.
type Number interface {
	float32 | float64 | int32 | int64
}

// ErrCutOff means that the values ended early.
var ErrCutOff = errors.New("the array is cut off")

var (
	nativeOrder = map[bool]string{true: "<", false: ">"}[binary.NativeEndian.Uint16([]byte{1, 0}) == 1]
	typeNames   = map[string]string{"f2": "float16", "V2": "bfloat16", "f4": "float32", "f8": "float64", "i4": "int32", "i8": "int64"}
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
func ReadValues[T Number](r io.Reader, h Header, n int) ([]T, error) {
	swap := strings.HasPrefix(h.Type, ">") == (nativeOrder == "<")
	switch h.kind() {
	case "f2":
		halves, err := read[uint16](r, n, swap)
		return convert(halves, func(x uint16) T { return T(float16.Frombits(x).Float32()) }), err
	case "V2":
		halves, err := read[uint16](r, n, swap)
		return convert(halves, func(x uint16) T { return T(math.Float32frombits(uint32(x) << 16)) }), err
	case "f4":
		return readAs[T, float32](r, n, swap)
	case "f8":
		return readAs[T, float64](r, n, swap)
	case "i4":
		return readAs[T, int32](r, n, swap)
	case "i8":
		return readAs[T, int64](r, n, swap)
	}
	_, _, err := h.Element()
	return nil, err
}

func readAs[T, Stored Number](r io.Reader, n int, swap bool) ([]T, error) {
	stored, err := read[Stored](r, n, swap)
	if values, same := any(stored).([]T); same {
		return values, err
	}
	return convert(stored, func(x Stored) T { return T(x) }), err
}

func convert[From, To any](from []From, each func(From) To) []To {
	to := make([]To, len(from))
	for i, x := range from {
		to[i] = each(x)
	}
	return to
}

func read[T Number | uint16](r io.Reader, n int, swap bool) (values []T, err error) {
	size, step := int(unsafe.Sizeof(T(0))), readChunk
	if sized, ok := r.(Sized); ok {
		step = max(step, int(sized.Size/int64(size)))
	}
	for len(values) < n && err == nil {
		// Doubling ties the memory to what the file really holds.
		have, more := len(values), min(n-len(values), max(len(values), step))
		values = slices.Grow(values, more)
		more, err = io.ReadFull(r, Bytes(values[have:have+more]))
		values = values[:have+more/size]
	}
	if swap {
		swapBytes(values)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = ErrCutOff
	}
	return values, err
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

// Write writes an array in row-major order.
func Write[T Number](w io.Writer, values []T, shape ...int) error {
	if _, err := w.Write(HeaderOf[T](shape...).Bytes()); err != nil {
		return err
	}
	_, err := w.Write(Bytes(values))
	return err
}
