// Package simd holds the hot loops of wordeq: generated AVX-512, AVX2 and NEON kernels, their
// portable twins in Go and gonum's BLAS, and the layouts that they work on.
package simd

import (
	"fmt"
	"slices"
	"strings"
)

//go:generate go -C _gen run . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg simd
//go:generate sh -c "go -C _gen run ./neon > kernels_arm64.s"

// kernels is one instruction set's version of every loop. twins.go defines what each computes.
type kernels struct {
	name            string
	product         func(dst, a [][]float32, panels []float32, column int)
	cosines         func(dst, a [][]int16, panels []int16, column int)
	dots            func(dst, v, rows []float32, index []int32)
	fixedDots       func(dst []float32, v, rows []int16, index []int32, scale float32)
	wideDots        func(dst, v []float64, rows []float32, width int, index []int32)
	widen           func(dst []float64, v []float32)
	wideDot         func(a, b []float32) float64
	gram            func(t *GramTile, rows []int16, width int, index []int32, scales []float32)
	subtract        func(dst, from, rows []float32, stride int, index []int32, weights []float32)
	advance         func(x, oldX, c, oldC, metric []float32, momentum, step, low, high float32) float32
	measure         func(x, oldX, c, oldC, metric []float32) (norm, dot, bend, moved, lowest, highest float32)
	quantize        func(dst []int16, v []float32, scale float32)
	outside         func(marks, among []uint32, v []int16, low, high int16) (count int, occupied uint64)
	weightedAbsSum  func(v, weights []int16) int64
	lowerWeights    func(weights, v []int16, one int16)
	squaredDistance func(a, b []float32) float32
	scaleDifference func(dst, a, b []float32, scale float32)
	eliminate       func(c, diagonal, v []float32, step, inverse float32)
	gains           func(dst, c, diagonal []float32, least, flip float32) float32
	subtractFour    func(dst, rows, weights []float32, stride int)
	doubleDot       func(a, b []float64) float64
	addScaled       func(dst []float64, scale float64, v []float64)
	prefetch        func(v []float32)

	// This is nil but on amd64, and Iterate.Descend then takes the steps one by one.
	descend func(x, oldX, c, oldC, metric, atZero, gram []float32, stride, members, steps int, low, high, curvature, run float32) (newCurvature, newRun float32, swapped bool)

	largest func(v []float32) float32
	narrow  func(dst []uint32, v []float32, scale float32, flip uint32) (sum int32, lost float32)
	// This is nil without a dot product of bytes, so its twin is only needed in bytes_test.go.
	estimate func(dst [][]int16, a [][]uint32, panel []uint32, column int, unsign uint32)
	bytes    byteFormat // what estimate takes
}

var (
	supported = append(native(), portable)
	active    = supported[0]
)

// Levels names every instruction set that has kernels, fastest first.
var Levels = []string{"avx512", "avxvnni", "avx2", "neondot", "neon", "go"}

// Level names the kernels in use: the fastest that this processor runs, unless Use chose others.
func Level() string { return active.name }

// Use switches to the named level. No kernel may be running.
func Use(level string) error {
	if !slices.Contains(Levels, level) {
		return fmt.Errorf("%q is not one of %s", level, strings.Join(Levels, ", "))
	}
	i := slices.IndexFunc(supported, func(k kernels) bool { return k.name == level })
	if i < 0 {
		return fmt.Errorf("this processor or build lacks %s", level)
	}
	active = supported[i]
	return nil
}
