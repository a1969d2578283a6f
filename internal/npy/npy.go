// Package npy reads and writes NumPy's .npy format. Values move in bulk, and the sizes
// in a header are never trusted with an allocation, neither of which npyio offers.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

const (
	magic     = "\x93NUMPY"
	maxHeader = 1 << 16
	maxValues = 1 << 40
	readChunk = 1 << 20 // values
)

// Number is a type of array element.
type Number interface {
	float32 | float64 | int32 | int64
}

// Header describes an array.
type Header struct {
	Type    string // such as <f4
	Fortran bool
	Shape   []int
}

// Len returns the number of values.
func (h Header) Len() int {
	n := 1
	for _, size := range h.Shape {
		n *= size
	}
	return n
}

var (
	nativeOrder = map[bool]string{true: "<", false: ">"}[binary.NativeEndian.Uint16([]byte{1, 0}) == 1]
	headerField = regexp.MustCompile(`['"](descr|fortran_order|shape)['"]\s*:\s*(?:['"]([^'"]*)['"]|(True|False)|\(([^)]*)\))`)
	errHeader   = errors.New("the .npy header is damaged, or not that of a plain array")
)

// ReadHeader reads up to the first value.
func ReadHeader(r io.Reader) (Header, error) {
	var start [len(magic) + 2 + 4]byte
	if _, err := io.ReadFull(r, start[:len(magic)+2]); err != nil || string(start[:len(magic)]) != magic {
		return Header{}, errors.New("not a .npy file, as numpy.save writes")
	}
	sizeField := start[len(magic)+2:]
	sizeBytes := map[byte]int{1: 2, 2: 4, 3: 4}[start[len(magic)]]
	_, err := io.ReadFull(r, sizeField[:sizeBytes])
	text := make([]byte, min(binary.LittleEndian.Uint32(sizeField), maxHeader))
	if _, textErr := io.ReadFull(r, text); err != nil || textErr != nil || len(text) == maxHeader {
		return Header{}, errHeader
	}
	fields := map[string]string{}
	for _, match := range headerField.FindAllStringSubmatch(string(text), -1) {
		fields[match[1]] = match[2] + match[3] + match[4]
	}
	if len(fields) != 3 {
		return Header{}, errHeader
	}
	h, values := Header{Type: fields["descr"], Fortran: fields["fortran_order"] == "True"}, 1.0
	for field := range strings.FieldsFuncSeq(fields["shape"], func(r rune) bool { return r == ',' || r == ' ' || r == 'L' }) {
		size, err := strconv.Atoi(field)
		if values *= float64(max(size, 1)); err != nil || size < 0 || values > maxValues {
			return Header{}, errHeader
		}
		h.Shape = append(h.Shape, size)
	}
	return h, nil
}

// ReadValues reads the next n values of an array, as T.
func ReadValues[T Number](r io.Reader, h Header, n int) ([]T, error) {
	swap := !strings.HasPrefix(h.Type, nativeOrder)
	switch strings.TrimLeft(h.Type, "<>") {
	case "f4":
		return readAs[T, float32](r, n, swap)
	case "f8":
		return readAs[T, float64](r, n, swap)
	case "i4":
		return readAs[T, int32](r, n, swap)
	case "i8":
		return readAs[T, int64](r, n, swap)
	}
	return nil, fmt.Errorf("cannot read values of type %q; save the array as float32 or float64", h.Type)
}

func readAs[T, Stored Number](r io.Reader, n int, swap bool) ([]T, error) {
	var stored []Stored
	for len(stored) < n {
		// Doubling ties the memory to what the file really holds.
		have, more := len(stored), min(n-len(stored), max(len(stored), readChunk))
		stored = slices.Grow(stored, more)[:have+more]
		if _, err := io.ReadFull(r, asBytes(stored[have:])); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, errors.New("the array is cut off")
		} else if err != nil {
			return nil, err
		}
	}
	if swap {
		for value := range slices.Chunk(asBytes(stored), int(unsafe.Sizeof(Stored(0)))) {
			slices.Reverse(value)
		}
	}
	if values, same := any(stored).([]T); same {
		return values, nil
	}
	values := make([]T, n)
	for i, x := range stored {
		values[i] = T(x)
	}
	return values, nil
}

func asBytes[T Number](v []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(v))), len(v)*int(unsafe.Sizeof(T(0))))
}

// Write writes an array in row-major order.
func Write[T Number](w io.Writer, values []T, shape ...int) error {
	kind := "i"
	if T(1)/2 != 0 {
		kind = "f"
	}
	return write(w, fmt.Sprint(nativeOrder, kind, unsafe.Sizeof(T(0))), asBytes(values), shape)
}

// WriteString writes a scalar of bytes.
func WriteString(w io.Writer, s string) error {
	return write(w, fmt.Sprint("|S", len(s)), []byte(s), nil)
}

func write(w io.Writer, kind string, data []byte, shape []int) error {
	var sizes []byte
	for _, size := range shape {
		sizes = fmt.Append(sizes, size, ",")
	}
	// The text is padded so that the values start at byte 128, aligned as the format asks.
	const textBytes = 128 - len(magic) - 4
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", kind, sizes)
	if _, err := fmt.Fprintf(w, "%s\x01\x00%c\x00%-*s\n", magic, textBytes, textBytes-1, text); err != nil {
		return err
	}
	_, err := w.Write(data)
	return err
}
