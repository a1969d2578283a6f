// Package npy reads and writes NumPy's .npy format. Values move in bulk, and the sizes
// in a header are never trusted with an allocation, neither of which npyio offers.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const (
	// Magic starts every file.
	Magic = "\x93NUMPY"

	maxHeader = 1 << 16
	maxValues = 1 << 48 // so that no size in bytes overflows
)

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
	headerField = regexp.MustCompile(`['"](descr|fortran_order|shape)['"]\s*:\s*(?:['"]([^'"]*)['"]|(True|False)|\(([^)]*)\))`)
	errHeader   = errors.New("the .npy header is cut off, damaged or not that of a plain array")
)

// ReadHeader reads up to the first value.
func ReadHeader(r io.Reader) (Header, error) {
	start, err := readHeaderPart(r, len(Magic)+2)
	if err != nil {
		return Header{}, err
	}
	sizeBytes := map[string]int{Magic + "\x01": 2, Magic + "\x02": 4, Magic + "\x03": 4}[string(start[:len(Magic)+1])]
	if sizeBytes == 0 {
		return Header{}, errHeader
	}
	size, err := readHeaderPart(r, sizeBytes)
	if err != nil {
		return Header{}, err
	}
	text, err := readHeaderPart(r, int(binary.LittleEndian.Uint32(append(size, 0, 0))))
	if err != nil {
		return Header{}, err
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
		if err != nil || size < 0 {
			return Header{}, errHeader
		}
		if values *= float64(max(size, 1)); values > maxValues {
			return Header{}, fmt.Errorf("the shape (%.60s) is over the limit of %d values", fields["shape"], int64(maxValues))
		}
		h.Shape = append(h.Shape, size)
	}
	return h, nil
}

func readHeaderPart(r io.Reader, size int) ([]byte, error) {
	if size > maxHeader {
		return nil, fmt.Errorf("the .npy header declares %d bytes, over the limit of %d", size, maxHeader)
	}
	part := make([]byte, size)
	_, err := io.ReadFull(r, part)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errHeader
	}
	return part, err
}

// Bytes returns the header as a file starts with it.
func (h Header) Bytes() []byte {
	sizes, order := []byte{}, "False"
	for _, size := range h.Shape {
		sizes = fmt.Append(sizes, size, ",")
	}
	if h.Fortran {
		order = "True"
	}
	// The text is padded so that the values start at byte 128, aligned as the format asks.
	const textBytes = 128 - len(Magic) - 4
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", h.Type, order, sizes)
	return fmt.Appendf(nil, "%s\x01\x00%c\x00%-*s\n", Magic, textBytes, textBytes-1, text)
}
