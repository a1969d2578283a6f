// Command gen writes the amd64 kernels of package simd. Each kernel is described
// once and emitted for AVX2 and for AVX-512.
package main

import (
	. "github.com/mmcloughlin/avo/build"
)

func main() {
	ConstraintExpr("!noasm")
	for _, l := range []level{{"AVX2", 32}, {"AVX512", 64}} {
		l.product(floats)
		l.product(fixed)
		l.dots()
		l.wideDot()
		l.gram()
		l.subtract()
		l.advance()
		l.measure()
		l.quantize()
		l.outside()
		l.weightedAbsSum()
		l.lowerWeights()
	}
	Generate()
}
