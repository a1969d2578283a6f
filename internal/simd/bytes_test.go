package simd

import "math"

// estimateGo multiplies rows of bytes, unsigned if they were raised, by a panel, as byteTable lays it out. Each row of
// dst holds peaks and then estimates. unsign is all ones if the peaks are of sizes, and else zero.
func estimateGo(dst [][]int16, a [][]uint32, panel []uint32, column int, unsign, raise uint32) {
	for i, row := range a {
		for j := range panelRows {
			lane := panel[packedLane(j):]
			sum := int32(lane[0] * min(raise, 1))
			for k, word := range row {
				for shift := 0; shift < 32; shift += 8 {
					value := int32(int8(word>>shift^raise)) + int32(raise)
					sum += value * int32(int8(lane[(2+k)*panelRows]>>shift))
				}
			}
			scaled := math.RoundToEven(float64(float32(sum) * math.Float32frombits(lane[panelRows])))
			estimate := int16(min(max(scaled, math.MinInt16), math.MaxInt16))
			dst[i][stripes+column+j] = estimate
			peak := &dst[i][(column+j)%stripes]
			*peak = max(*peak, estimate, estimate*int16(unsign))
		}
	}
}
