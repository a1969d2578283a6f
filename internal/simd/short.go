package simd

import "math"

// Without VNNI, AVX2 multiplies bytes only into sums of 16 bits. Each step of four values adds its
// first two products to one sum, and its last two to another. After a run of steps, both sums join a
// total of 32 bits. So a sum is the dot product of two halves: the values of a run that go to it.
//
// The sums wrap around, so only their last values must fit. By Cauchy–Schwarz they do if no half is
// longer than 181, since 181² < 2¹⁵.
const (
	runSteps = 40
	// Rounding lengthens a half of 2·runSteps values by under 4.5.
	shortLength = 181 - 4.6
	// Two products saturate unless they fit 16 bits. A row's bytes reach 255, so a probe's stop here.
	shortMost = 64
)

// runs returns how many runs there are in so many steps.
func runs(steps int) int { return (steps + runSteps - 1) / runSteps }

// longestHalf returns the length of the longest half of any run of v.
func longestHalf(v []float32) float64 {
	square := func(x float32) float64 { return float64(x) * float64(x) }
	longest := 0.0
	for ; len(v) > 0; v = v[min(len(v), 4*runSteps):] {
		var first, second float64
		run := v[:min(len(v), 4*runSteps)]
		for ; len(run) >= 4; run = run[4:] {
			first += square(run[0]) + square(run[1])
			second += square(run[2]) + square(run[3])
		}
		var last [4]float32
		copy(last[:], run)
		longest = max(longest, first+square(last[0])+square(last[1]), second+square(last[2]))
	}
	return math.Sqrt(longest)
}

// fillStarts writes, for each run of a probe's steps, the two sums to start from. They cancel the
// 128 by which the rows' bytes are raised.
func fillStarts(starts, steps []uint32) {
	for run := range runs(len(steps)) {
		var sums uint32 // of each half's bytes plus 128, which cannot carry into one another
		words := steps[run*runSteps : min((run+1)*runSteps, len(steps))]
		for _, word := range words {
			word ^= 0x80808080
			sums += word&0x00ff00ff + word>>8&0x00ff00ff
		}
		start := func(sum uint32) uint32 { return uint32(uint16(128 * (uint32(2*128*len(words)) - sum))) }
		starts[run] = start(sums&math.MaxUint16) | start(sums>>16)<<16
	}
}
