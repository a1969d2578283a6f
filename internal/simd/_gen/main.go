// Command gen writes the amd64 kernels of package simd. Each kernel is described
// once and emitted for AVX2 and for AVX-512.
package main

import (
	. "github.com/mmcloughlin/avo/build"
)

func main() {
	ConstraintExpr("!noasm")
	defineRamp()
	avx2, avx512 := level{"AVX2", 32}, level{"AVX512", 64}
	for _, l := range []level{avx2, avx512} {
		l.product(floats)
		l.product(fixed)
		l.dots(floats)
		l.dots(fixed)
		l.wideDot()
		l.wideDots()
		l.widen()
		l.gram()
		l.subtract()
		l.advance()
		l.measure()
		l.descend()
		l.quantize()
		l.outside()
		l.weightedAbsSum()
		l.lowerWeights()
		l.squaredDistance()
		l.scaleDifference()
		l.eliminate()
		l.gains()
		l.subtractFour()
		l.doubleDot()
		l.addScaled()
		l.largest()
		l.narrow()
		l.estimate()
	}
	avx2.estimateShort()
	avx2.prefetch()
	Generate()
}
