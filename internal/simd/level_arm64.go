//go:build !noasm

package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Every arm64 processor has NEON. Its kernels are the innermost loops alone, and the rest is Go.
func native() []kernels {
	neon := portable
	neon.name, neon.dots, neon.gram, neon.subtract, neon.outside = "neon", dotsNEON, gramNEON, subtractNEON, outsideNEON
	neon.fixedDots = fixedDotsNEON
	neon.product = func(dst, a [][]float32, panels []float32, column int) { tiles(productTile, dst, a, panels, column) }
	neon.cosines = func(dst, a [][]int16, panels []int16, column int) { tiles(cosinesTile, dst, a, panels, column) }
	neon.weightedAbsSum = func(v, weights []int16) int64 { return absSum(unsafe.SliceData(v), unsafe.SliceData(weights), len(v)) }
	if !cpu.ARM64.HasASIMDDP {
		return []kernels{neon}
	}
	withDots := neon
	withDots.name, withDots.estimate = "neondot", estimateNEON
	return []kernels{withDots, neon}
}

func estimateNEON(dst [][]int16, a [][]uint32, panel []uint32, column int, unsign uint32) {
	for first := 0; first < len(a); first += TileRows {
		var results [TileRows]*int16
		var rows [TileRows]*uint32
		for i := range TileRows {
			results[i], rows[i] = &dst[first+i][0], &a[first+i][0]
		}
		for j := 0; j < panelRows; j += Lanes {
			byteTile(&results, &rows, &panel[panelRows+packedLane(j)], len(panel)/panelRows-2, stripes+column+j, column%stripes+j, int(unsign))
		}
	}
}

// tileRows is passed to a kernel by value, since a pointer through a func value would escape to the heap.
type tileRows[T Element] struct{ dst, a [TileRows]*T }

func tiles[T Element](kernel func(rows tileRows[T], panel *T, steps int), dst, a [][]T, panels []T, column int) {
	steps := len(panels) / Block * int(unsafe.Sizeof(T(0))) / 4
	for first := 0; first < len(a); first += TileRows {
		for half := range Block / Lanes {
			var rows tileRows[T]
			for i := range TileRows {
				rows.dst[i], rows.a[i] = &dst[first+i][column+half*Lanes], &a[first+i][0]
			}
			kernel(rows, &panels[half*len(panels)/2], steps)
		}
	}
}

func productTile(rows tileRows[float32], panel *float32, steps int) {
	floatTile(&rows.dst, &rows.a, panel, steps)
}

func cosinesTile(rows tileRows[int16], panel *int16, steps int) {
	fixedTile(&rows.dst, &rows.a, panel, steps)
}

func dotsNEON(dst, v, rows []float32, index []int32) {
	whole := len(v) / Lanes * Lanes
	for i, j := range index {
		row, sum := rows[int(j)*len(v):][:len(v)], float32(0)
		if whole > 0 {
			sum = dot(&v[0], &row[0], whole)
		}
		for k := whole; k < len(v); k++ {
			sum += v[k] * row[k]
		}
		dst[i] = sum
	}
}

func fixedDotsNEON(dst []float32, v, rows []int16, index []int32, scale float32) {
	for i := 0; i < len(index); i += 4 {
		var four [4]*int16
		var dots [4]float32
		for k := range four {
			four[k] = &rows[int(index[min(i+k, len(index)-1)])*len(v)]
		}
		fourDots(&dots[0], &four, &v[0], len(v))
		for k := range min(4, len(index)-i) {
			dst[i+k] = dots[k] * scale
		}
	}
}

func gramNEON(t *GramTile, rows []int16, width int, index []int32, scales []float32) {
	row := func(i int32) *int16 { return &rows[int(i)*width] }
	fixed := [4]*int16{row(t.Four[0]), row(t.Four[1]), row(t.Four[2]), row(t.Four[3])}
	for i, other := range index {
		var dots [4]float32
		fourDots(&dots[0], &fixed, row(other), width)
		storeDots(t, i, &dots, scales[i])
	}
}

func subtractNEON(dst, from, rows []float32, stride int, index []int32, weights []float32) {
	if len(index) == 0 {
		copy(dst, from)
		return
	}
	whole := len(dst) / Lanes * Lanes
	for k := 0; k < whole; k += Lanes {
		subtractLanes(&dst[k], &from[k], &rows[k], stride, &index[0], &weights[0], len(index))
	}
	if whole < len(dst) {
		subtractGo(dst[whole:], from[whole:], rows[whole:], stride, index, weights)
	}
}

func outsideNEON(marks, among []uint32, v []int16, low, high int16) (count int, occupied uint64) {
	outsideBits(unsafe.SliceData(marks), unsafe.SliceData(v), len(v), int(low), int(high))
	return intersect(marks, among)
}

// floatTile is productGo on six rows and one panel.
//
//go:noescape
func floatTile(dst, a *[TileRows]*float32, panel *float32, steps int)

// fixedTile is cosinesGo on six rows and one panel.
//
//go:noescape
func fixedTile(dst, a *[TileRows]*int16, panel *int16, steps int)

// byteTile is estimateGo on six rows and Lanes results. It takes their scales, which their steps follow.
//
//go:noescape
func byteTile(dst *[TileRows]*int16, a *[TileRows]*uint32, scales *uint32, steps, results, peaks, unsign int)

// dot returns Σ a[i]·b[i], for n a multiple of Lanes.
//
//go:noescape
func dot(a, b *float32, n int) float32

// fourDots sets dst[j] to Σ four[j][i]·other[i], for n a multiple of 8.
//
//go:noescape
func fourDots(dst *float32, four *[4]*int16, other *int16, n int)

// subtractLanes is subtractGo on Lanes columns.
//
//go:noescape
func subtractLanes(dst, from, rows *float32, stride int, index *int32, weights *float32, n int)

// absSum is weightedAbsSumGo.
//
//go:noescape
func absSum(v, weights *int16, n int) int64

// outsideBits sets bit i to whether v[i] is under low or over high, for n a multiple of Block.
//
//go:noescape
func outsideBits(bits *uint32, v *int16, n, low, high int)
