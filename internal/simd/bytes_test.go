package simd

import "math"

// largestGo returns the largest size of a value.
func largestGo(v []float32) (size float32) {
	for _, x := range v {
		size = max(size, x, -x)
	}
	return size
}

// narrowGo rounds scale·v to signed bytes, four a word, and returns their sum and the squared
// distance that they moved. It flips these bits of each word, up to the end of the last Lanes values.
func narrowGo(dst []uint32, v []float32, scale float32, flip uint32) (sum int32, lost float32) {
	for k := range RoundUp(len(v), Lanes) / 4 {
		dst[k] = flip
	}
	for i, x := range v {
		x *= scale
		rounded := int32(math.RoundToEven(float64(x)))
		dst[i/4] ^= uint32(uint8(rounded)) << (i % 4 * 8)
		sum += rounded
		lost += (x - float32(rounded)) * (x - float32(rounded))
	}
	return sum, lost
}

// estimateGo multiplies rows of unsigned bytes by a panel, as byteTable lays it out. Each row of
// dst holds peaks and then estimates. unsign is all ones if the peaks are of sizes, and else zero.
func estimateGo(dst [][]int16, a [][]uint32, panel []uint32, column int, unsign uint32) {
	for i, row := range a {
		for j := range panelRows {
			lane := panel[packedLane(j):]
			sum := int32(lane[0])
			for k, word := range row {
				for shift := 0; shift < 32; shift += 8 {
					sum += int32(uint8(word>>shift)) * int32(int8(lane[(2+k)*panelRows]>>shift))
				}
			}
			scaled := math.RoundToEven(float64(float32(sum) * math.Float32frombits(lane[panelRows])))
			estimate := int16(min(max(scaled, math.MinInt16), math.MaxInt16))
			dst[i][stripes+column+j] = estimate
			if unsign != 0 {
				estimate = max(estimate, -estimate)
			}
			peak := &dst[i][(column+j)%stripes]
			*peak = max(*peak, estimate)
		}
	}
}
