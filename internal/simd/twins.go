package simd

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"
)

var portable = kernels{
	"go", productGo, cosinesGo, dotsGo, fixedDotsGo, wideDotsGo, widenGo, wideDotGo, gramGo, subtractGo,
	advanceGo, measureGo, quantizeGo, outsideGo, weightedAbsSumGo, lowerWeightsGo,
	squaredDistanceGo, scaleDifferenceGo, eliminateGo, gainsGo, subtractFourGo,
	doubleDotGo, addScaledGo, prefetchGo, nil, largestGo, narrowGo, nil, byteFormat{},
}

var gonumBLAS gonum.Implementation

// productGo sets dst[i][column+j] to the dot product of a[i] with row j of Block rows. Its twins take
// those rows interleaved, as two panels.
func productGo(dst, a [][]float32, rows []float32, column int) {
	depth := len(rows) / Block
	for i, v := range a {
		gonumBLAS.Sgemv(blas.NoTrans, Block, depth, 1, rows, depth, v, 1, 0, dst[i][column:], 1)
	}
}

// cosinesGo is productGo in fixed point, on two interleaved panels. Each sum is divided by 2¹⁵ and rounded.
func cosinesGo(dst, a [][]int16, panels []int16, column int) {
	depth := len(panels) / Block
	for i, row := range a {
		for j := 0; j < Block; j += 4 {
			panel := panels[j/Lanes*Lanes*depth+2*(j%Lanes):]
			var s0, s1, s2, s3 int32
			for k := 0; k < depth; k += 2 {
				x, y, b := int32(row[k]), int32(row[k+1]), (*[8]int16)(panel[k*Lanes:])
				s0, s1 = s0+x*int32(b[0])+y*int32(b[1]), s1+x*int32(b[2])+y*int32(b[3])
				s2, s3 = s2+x*int32(b[4])+y*int32(b[5]), s3+x*int32(b[6])+y*int32(b[7])
			}
			for lane, sum := range [...]int32{s0, s1, s2, s3} {
				dst[i][column+j+lane] = int16((sum + 1<<14) >> 15)
			}
		}
	}
}

// dotsGo sets dst[i] to the dot product of v with row index[i].
func dotsGo(dst, v, rows []float32, index []int32) {
	for i, row := range index {
		dst[i] = gonumBLAS.Sdot(len(v), v, 1, rows[int(row)*len(v):], 1)
	}
}

// fixedDotsGo is dotsGo on padded rows of integers, times scale.
func fixedDotsGo(dst []float32, v, rows []int16, index []int32, scale float32) {
	for i, row := range index {
		var sum int32
		for k, x := range rows[int(row)*len(v):][:len(v)] {
			sum += int32(x) * int32(v[k])
		}
		dst[i] = float32(sum) * scale
	}
}

// wideDotsGo is dotsGo in float64. v is padded, and the rows need not be.
func wideDotsGo(dst, v []float64, rows []float32, width int, index []int32) {
	for i, row := range index {
		var even, odd float64
		a, b := v, rows[int(row)*width:][:width]
		for ; len(a) >= 2 && len(b) >= 2; a, b = a[2:], b[2:] {
			even, odd = even+a[0]*float64(b[0]), odd+a[1]*float64(b[1])
		}
		if len(b) == 1 {
			even += a[0] * float64(b[0])
		}
		dst[i] = even + odd
	}
}

// widenGo copies v. Its twins may also write zeros to dst's padding.
func widenGo(dst []float64, v []float32) {
	for i, x := range v {
		dst[i] = float64(x)
	}
}

// wideDotGo returns a dot product, summed in float64.
func wideDotGo(a, b []float32) float64 {
	var s0, s1, s2, s3 float64
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1 = s0+float64(a[0])*float64(b[0]), s1+float64(a[1])*float64(b[1])
		s2, s3 = s2+float64(a[2])*float64(b[2]), s3+float64(a[3])*float64(b[3])
	}
	for i, x := range a {
		s0 += float64(x) * float64(b[i])
	}
	return s0 + s1 + s2 + s3
}

// gramGo is Gram.
func gramGo(t *GramTile, rows []int16, width int, index []int32, scales []float32) {
	row := func(i int32) []int16 { return rows[int(i)*width:][:width] }
	a, b, c, d := row(t.Four[0]), row(t.Four[1]), row(t.Four[2]), row(t.Four[3])
	for i, other := range index {
		var s0, s1, s2, s3 int32
		for k, value := range row(other) {
			x := int32(value)
			s0, s1, s2, s3 = s0+x*int32(a[k]), s1+x*int32(b[k]), s2+x*int32(c[k]), s3+x*int32(d[k])
		}
		storeDots(t, i, &[4]float32{float32(s0), float32(s1), float32(s2), float32(s3)}, scales[i])
	}
}

func storeDots(t *GramTile, i int, dots *[4]float32, scale float32) {
	for j, dot := range dots {
		value := dot * t.Scales[j] * scale
		t.Across[j*t.AcrossStride+i], t.Down[i*t.DownStride+j] = value, value
	}
}

// subtractGo sets dst to from − Σ weights[i]·(row index[i]).
func subtractGo(dst, from, rows []float32, stride int, index []int32, weights []float32) {
	copy(dst, from)
	for i, row := range index {
		gonumBLAS.Saxpy(len(dst), -weights[i], rows[int(row)*stride:], 1, dst, 1)
	}
}

// subtractFourGo takes weights[4i+j]·(row i) from row j of dst. The stride is a multiple of Lanes.
func subtractFourGo(dst, rows, weights []float32, stride int) {
	for k, weight := range weights {
		gonumBLAS.Saxpy(stride, -weight, rows[k/4*stride:], 1, dst[k%4*stride:], 1)
	}
}

func doubleDotGo(a, b []float64) float64 { return floats.Dot(a, b) }

func addScaledGo(dst []float64, scale float64, v []float64) { floats.AddScaled(dst, scale, v) }

// prefetchGo has no effect. Its twins start to load v into the cache.
func prefetchGo([]float32) {}

// advanceGo writes FISTA's next point over oldX. Correlations are linear in x, so those
// at the look-ahead point follow from the last two.
func advanceGo(x, oldX, c, oldC, metric []float32, momentum, step, low, high float32) (uphill float32) {
	for i := range x {
		ahead := x[i] + momentum*(x[i]-oldX[i])
		size := step / metric[i]
		next := ahead + size*(c[i]+momentum*(c[i]-oldC[i]))
		next -= min(max(next, size*low), size*high)
		oldX[i] = next
		uphill += (ahead - next) * (next - x[i]) * metric[i]
	}
	return uphill
}

// measureGo computes the fields of Measures.
func measureGo(x, oldX, c, oldC, metric []float32) (norm, dot, bend, moved, lowest, highest float32) {
	for i := range x {
		norm += max(x[i], -x[i])
		dot += x[i] * c[i]
		move := x[i] - oldX[i]
		bend += move * (oldC[i] - c[i])
		moved += move * move * metric[i]
		lowest, highest = min(lowest, c[i]), max(highest, c[i])
	}
	return norm, dot, bend, moved, lowest, highest
}

// quantizeGo rounds scale·v to the nearest integers. Its twins may also write zeros to dst's padding.
func quantizeGo(dst []int16, v []float32, scale float32) {
	for i, x := range v {
		dst[i] = int16(math.RoundToEven(float64(float32(x * scale))))
	}
}

// outsideGo keeps the bits of among whose values are under low or over high, and counts them.
func outsideGo(marks, among []uint32, v []int16, low, high int16) (count int, occupied uint64) {
	for i := range marks {
		marks[i] = 0
		for bit, x := range v[i*Block:][:Block] {
			if x < low || x > high {
				marks[i] |= 1 << bit
			}
		}
	}
	return intersect(marks, among)
}

// intersect keeps the marks that are among the others, and counts them. For each word, it shifts
// into the top of occupied whether any are left.
func intersect(marks, among []uint32) (count int, occupied uint64) {
	for i := range marks {
		marks[i] &= among[i]
		count += bits.OnesCount32(marks[i])
		occupied = occupied>>1 | -uint64(marks[i])&(1<<63)
	}
	return count, occupied
}

// weightedAbsSumGo returns Σ |v[i]|·weights[i], for weights that are not negative.
func weightedAbsSumGo(v, weights []int16) (sum int64) {
	for i, x := range v {
		sum += int64(max(x, -x)) * int64(weights[i])
	}
	return sum
}

// lowerWeightsGo lowers each weight to one − |v[i]|, or to 0 if that is negative.
func lowerWeightsGo(weights, v []int16, one int16) {
	for i, w := range weights {
		weights[i] = min(w, max(one-max(v[i], -v[i]), 0))
	}
}

// squaredDistanceGo returns ‖a − b‖². The sum is wide only to be as exact as its twins' many lanes.
func squaredDistanceGo(a, b []float32) float32 {
	sum := 0.0
	for i, x := range a {
		difference := float64(x - b[i])
		sum += difference * difference
	}
	return float32(sum)
}

// scaleDifferenceGo sets dst to scale·(a − b).
func scaleDifferenceGo(dst, a, b []float32, scale float32) {
	for i, x := range a {
		dst[i] = scale * (x - b[i])
	}
}

// eliminateGo is Eliminate.
func eliminateGo(c, diagonal, v []float32, step, inverse float32) {
	for i, x := range v {
		c[i] -= x * step
		diagonal[i] -= x * x * inverse
	}
}

// gainsGo is Gains. A negative c counts as flip times itself.
func gainsGo(dst, c, diagonal []float32, least, flip float32) (most float32) {
	for i, left := range diagonal {
		dst[i] = 0
		if pull := max(c[i], flip*c[i]); left > least {
			dst[i] = pull * pull / left
		}
		if dst[i] > most {
			most = dst[i]
		}
	}
	return most
}

// largestGo returns the largest size of a value.
func largestGo(v []float32) (size float32) {
	for _, x := range v {
		size = max(size, x, -x)
	}
	return size
}

// narrowGo rounds scale·v to signed bytes, four a word, and returns their sum and the squared
// distance that they moved. It flips these bits of each word, and its twins of up to three more.
func narrowGo(dst []uint32, v []float32, scale float32, flip uint32) (sum int32, lost float32) {
	for k := range (len(v) + 3) / 4 {
		dst[k] = flip
	}
	squares := 0.0 // wide, to be as exact as its twins' many lanes
	for i, x := range v {
		x = float32(x * scale) // never fused with the subtraction
		rounded := int32(math.RoundToEven(float64(x)))
		dst[i/4] ^= uint32(uint8(rounded)) << (i % 4 * 8)
		sum += rounded
		squares += float64((x - float32(rounded)) * (x - float32(rounded)))
	}
	return sum, float32(squares)
}
