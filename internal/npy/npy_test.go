package npy_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/npy"
)

// Package vectors tests the files that NumPy wrote. These are the format's rarer corners.
func TestHeadersOfEveryVersion(t *testing.T) {
	want := npy.Header{Type: ">f8", Fortran: true, Shape: []int{3, 2}}
	for _, start := range []string{"\x01\x00\x50\x00", "\x02\x00\x50\x00\x00\x00", "\x03\x00\x50\x00\x00\x00"} {
		for _, text := range []string{
			`{'descr': '>f8', 'fortran_order': True, 'shape': (3, 2), }`,
			`{"shape":(3L, 2L),"fortran_order":True,"descr":">f8"}`, // Python 2 marks long integers
		} {
			r := strings.NewReader(npy.Magic + start + text + strings.Repeat(" ", 0x50-len(text)) + "!")
			if got, err := npy.ReadHeader(r); err != nil || !reflect.DeepEqual(got, want) || r.Len() != 1 {
				t.Errorf("%q %s: got %+v, %v", start, text, got, err)
			}
		}
	}
}

func TestBadHeaders(t *testing.T) {
	good := string(npy.HeaderOf[float32](3, 2).Bytes())
	for _, file := range []string{
		"", good[:7], good[:9], good[:100], "NUMPY!" + good[6:], npy.Magic + "\x04" + good[7:], npy.Magic + "\x02\x00\xff\xff\xff\xff",
		strings.Replace(good, "3,", "-3", 1), strings.Replace(good, "'<f4'", "[(1)]", 1),
	} {
		if h, err := npy.ReadHeader(strings.NewReader(file)); err == nil {
			t.Errorf("%q gave %+v", file, h)
		}
	}
}

func TestTheBytesOfAnArrayMatchNumPy(t *testing.T) {
	file := string(npy.HeaderOf[int32](2).Bytes()) + string(npy.Bytes([]int32{1, -2}))
	header := "\x93NUMPY\x01\x00v\x00{'descr': '<i4', 'fortran_order': False, 'shape': (2,), }"
	if want := header + strings.Repeat(" ", 127-len(header)) + "\n\x01\x00\x00\x00\xfe\xff\xff\xff"; file != want {
		t.Errorf("got %q", file)
	}
}

func TestHalfPrecisionExtremes(t *testing.T) {
	for _, c := range []struct {
		kind, bytes string
		want        []float64
	}{
		{npy.Float16, "\x01\x00\xff\x7b\x00\xfc", []float64{0x1p-24, 65504, math.Inf(-1)}},
		{">f2", "\x00\x01\x7b\xff\xfc\x00", []float64{0x1p-24, 65504, math.Inf(-1)}},
		{npy.BFloat16, "\x01\x00\x7f\x7f\x80\xff", []float64{0x1p-133, 0x1.fep127, math.Inf(-1)}},
	} {
		if got, err := npy.ReadValues[float64](strings.NewReader(c.bytes), npy.Header{Type: c.kind}, 3); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %x, %v", c.kind, got, err)
		}
	}
}

func TestADeclaredSizeIsNotAllocated(t *testing.T) {
	got, err := npy.ReadValues[float32](strings.NewReader("\x00\x00\x80\x3f\x00"), npy.Header{Type: npy.Float32}, 1<<45)
	if !errors.Is(err, npy.ErrCutOff) || !slices.Equal(got, []float32{1}) {
		t.Errorf("got %v, %v", got, err)
	}
}
