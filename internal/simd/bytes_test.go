package simd

import "math"

// estimateGo multiplies rows of bytes by a panel, as byteTable lays it out. Each row of dst holds
// peaks and then estimates. unsign is all ones if the peaks are of sizes, and else zero.
func estimateGo(dst [][]int16, a [][]uint32, panel []uint32, column int, unsign uint32, format byteFormat) {
	for i, row := range a {
		for j := range panelRows {
			lane, steps := panel[packedLane(j):], len(panel)/panelRows-2
			sum := format.dotGo(row, lane, steps)
			scaled := math.RoundToEven(float64(float32(sum) * math.Float32frombits(lane[panelRows])))
			estimate := int16(min(max(scaled, math.MinInt16), math.MaxInt16))
			dst[i][stripes+column+j] = estimate
			peak := &dst[i][(column+j)%stripes]
			*peak = max(*peak, estimate, estimate*int16(unsign))
		}
	}
}

// dotGo is the sum of one lane of a panel.
func (f byteFormat) dotGo(row, lane []uint32, steps int) (sum int32) {
	product := func(k, place int) int32 {
		value := func(word, raise uint32) int32 { return int32(int8(word>>(8*place)^raise)) + int32(raise) }
		return value(row[k], f.probeRaise) * value(lane[(2+k)*panelRows], f.rowRaise)
	}
	if !f.short {
		for k := range 4 * steps {
			sum += product(k/4, k%4)
		}
		return sum + int32(lane[0]*min(f.probeRaise, 1))
	}
	for half := range 2 * runs(steps) {
		run, place := half/2, half%2*2
		short := int16(row[steps+run] >> (8 * place))
		for k := run * runSteps; k < min((run+1)*runSteps, steps); k++ {
			short += int16(min(max(product(k, place)+product(k, place+1), math.MinInt16), math.MaxInt16))
		}
		sum += int32(short)
	}
	return sum
}
