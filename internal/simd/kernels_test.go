package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A trial draws its sizes and values from one seed, so two levels can be given the same input.
type trial struct {
	*rand.Rand
	guards []func() bool
}

// draw returns n small integers, at a random alignment between guard cells. Sums of
// their products are exact in float32, so every level must agree to the bit.
func draw[T Element](tr *trial, n, limit int) []T {
	const guard = 77
	before := 1 + tr.IntN(Lanes)
	cells := slices.Repeat([]T{guard}, before+n+Block)
	v := cells[before : before+n : before+n]
	for i := range v {
		v[i] = T(tr.IntN(2*limit+1) - limit)
	}
	tr.guards = append(tr.guards, func() bool {
		return !slices.ContainsFunc(slices.Concat(cells[:before], cells[before+n:]), func(x T) bool { return x != guard })
	})
	return v
}

func (tr *trial) index(n, rows int) []int32 {
	index := make([]int32, n)
	for i := range index {
		index[i] = tr.Int32N(int32(rows))
	}
	return index
}

func (tr *trial) iterate() (x, oldX, c, oldC, metric []float32) {
	n := Lanes * tr.IntN(6)
	metric = draw[float32](tr, n, 1)
	for i, exponent := range metric {
		metric[i] = float32(math.Exp2(float64(exponent)))
	}
	return draw[float32](tr, n, 9), draw[float32](tr, n, 9), draw[float32](tr, n, 9), draw[float32](tr, n, 9), metric
}

func widen[T Element](v ...T) []float64 {
	wide := make([]float64, len(v))
	for i, x := range v {
		wide[i] = float64(x)
	}
	return wide
}

func tryProduct[T Element](tr *trial, kernel func(dst, a [][]T, panels []T, column int), depth, limit int) []float64 {
	var dst, a [][]T
	for range TileRows * tr.IntN(4) {
		dst, a = append(dst, draw[T](tr, 2*Block, 5)), append(a, draw[T](tr, depth, limit))
	}
	kernel(dst, a, draw[T](tr, Block*depth, limit), Block*tr.IntN(2))
	return widen(slices.Concat(dst...)...)
}

var trials = map[string]func(*trial, kernels) []float64{
	"product": func(tr *trial, k kernels) []float64 {
		return tryProduct(tr, func(dst, a [][]float32, rows []float32, column int) {
			defer func(usual kernels) { active = usual }(active)
			active = k
			k.product(dst, a, Pack(View(rows, len(rows)/Block)).data, column)
		}, 1+tr.IntN(40), 50)
	},
	"cosines": func(tr *trial, k kernels) []float64 { return tryProduct(tr, k.cosines, 2+2*tr.IntN(20), 5000) },
	"dots": func(tr *trial, k kernels) []float64 {
		width, index := 1+tr.IntN(100), tr.index(tr.IntN(12), 7)
		dst := draw[float32](tr, len(index), 5)
		k.dots(dst, draw[float32](tr, width, 50), draw[float32](tr, 7*width, 50), index)
		return widen(dst...)
	},
	"wideDot": func(tr *trial, k kernels) []float64 {
		n := tr.IntN(100)
		return []float64{k.wideDot(draw[float32](tr, n, 1<<20), draw[float32](tr, n, 1<<20))} // too long for float32
	},
	"fixedDots": func(tr *trial, k kernels) []float64 {
		width, index := Block*(1+tr.IntN(4)), tr.index(tr.IntN(12), 7)
		dst := draw[float32](tr, len(index), 5)
		k.fixedDots(dst, draw[int16](tr, width, 2800), draw[int16](tr, 7*width, 2800), index, 0.3)
		return widen(dst...)
	},
	"wideDots": func(tr *trial, k kernels) []float64 {
		width, index := 1+tr.IntN(100), tr.index(tr.IntN(12), 7)
		dst := make([]float64, len(index)+1)
		k.wideDots(dst, Widen(nil, draw[float32](tr, width, 1<<20)), draw[float32](tr, 7*width, 1<<20), width, index)
		return dst
	},
	"widen": func(tr *trial, k kernels) []float64 {
		n := tr.IntN(100)
		dst := make([]float64, Pad(n))
		k.widen(dst, draw[float32](tr, n, 1<<20))
		return dst
	},
	"squaredDistance": func(tr *trial, k kernels) []float64 {
		n := tr.IntN(100)
		return widen(k.squaredDistance(draw[float32](tr, n, 50), draw[float32](tr, n, 50)))
	},
	"scaleDifference": func(tr *trial, k kernels) []float64 {
		dst := draw[float32](tr, tr.IntN(100), 5)
		k.scaleDifference(dst, draw[float32](tr, len(dst), 50), draw[float32](tr, len(dst), 50), 0.25)
		return widen(dst...)
	},
	"eliminate": func(tr *trial, k kernels) []float64 {
		c, diagonal, v, _, _ := tr.iterate()
		k.eliminate(c, diagonal, v, 0.5, -0.25)
		return widen(slices.Concat(c, diagonal)...)
	},
	"subtractFour": func(tr *trial, k kernels) []float64 {
		stride, n := Lanes*(1+tr.IntN(14)), tr.IntN(9)
		dst := draw[float32](tr, 4*stride, 50)
		k.subtractFour(dst, draw[float32](tr, n*stride, 50), draw[float32](tr, 4*n, 50), stride)
		return widen(dst...)
	},
	"doubleDot": func(tr *trial, k kernels) []float64 {
		a, b, n := widen(draw[float32](tr, 100, 1<<20)...), widen(draw[float32](tr, 100, 1<<20)...), tr.IntN(100)
		return []float64{k.doubleDot(a[:n], b[:n])}
	},
	"addScaled": func(tr *trial, k kernels) []float64 {
		dst, v, n := widen(draw[float32](tr, 100, 1<<20)...), widen(draw[float32](tr, 100, 1<<20)...), tr.IntN(100)
		k.addScaled(dst[:n], -0.25, v[:n])
		return dst
	},
	"gains": func(tr *trial, k kernels) []float64 {
		dst, c, diagonal, _, _ := tr.iterate()
		most := k.gains(dst, c, diagonal, 2, float32(-tr.IntN(2)))
		return append(widen(dst...), float64(most))
	},
	"largest": func(tr *trial, k kernels) []float64 { return widen(k.largest(draw[float32](tr, tr.IntN(100), 500))) },
	"narrow": func(tr *trial, k kernels) []float64 {
		n := tr.IntN(100)
		dst := draw[uint32](tr, Pad(n)/4, 0)
		sum, lost := k.narrow(dst, draw[float32](tr, n, 508), 0.25, tr.Uint32())
		return append(widen(dst[:(n+3)/4]...), float64(sum), float64(lost))
	},
	"estimate": func(tr *trial, k kernels) []float64 {
		var dst [][]int16
		var a [][]uint32
		steps := 1 + tr.IntN(20)
		if k.bytes.short {
			steps = 2 + 2*tr.IntN(runSteps+5)
		}
		for range TileRows * tr.IntN(4) {
			dst, a = append(dst, draw[int16](tr, stripes+6*panelRows, 500)), append(a, draw[uint32](tr, steps+runs(steps), math.MaxInt32/2-1))
		}
		panel := draw[uint32](tr, (2+steps)*panelRows, math.MaxInt32/2-1)
		for j := range panelRows {
			panel[j], panel[panelRows+j] = uint32(tr.IntN(2000)-1000), math.Float32bits(tr.Float32()/100)
		}
		k.estimate(dst, a, panel, panelRows*tr.IntN(6), -tr.Uint32N(2))
		return widen(slices.Concat(dst...)...)
	},
	"gram": func(tr *trial, k kernels) []float64 {
		width, index := Block*(1+tr.IntN(4)), tr.index(4*tr.IntN(5), 7)
		t := GramTile{Four: [4]int32(tr.index(4, 7)), Scales: [4]float32(draw[float32](tr, 4, 9)), AcrossStride: len(index) + tr.IntN(3), DownStride: 4 + tr.IntN(3)}
		t.Across, t.Down = draw[float32](tr, 4*t.AcrossStride, 5), draw[float32](tr, len(index)*t.DownStride, 5)
		k.gram(&t, draw[int16](tr, 7*width, 2800), width, index, draw[float32](tr, len(index), 9))
		return widen(slices.Concat(t.Across, t.Down)...)
	},
	"subtract": func(tr *trial, k kernels) []float64 {
		n, index := 1+tr.IntN(500), tr.index(tr.IntN(6), 4)
		dst, stride := draw[float32](tr, n, 5), n+tr.IntN(9)
		k.subtract(dst, draw[float32](tr, n, 50), draw[float32](tr, 4*stride, 50), stride, index, draw[float32](tr, len(index), 50))
		return widen(dst...)
	},
	"advance": func(tr *trial, k kernels) []float64 {
		x, oldX, c, oldC, metric := tr.iterate()
		low := []float32{-3, float32(math.Inf(-1))}[tr.IntN(2)]
		return append(widen(k.advance(x, oldX, c, oldC, metric, 0.5, 0.25, low, 3)), widen(oldX...)...)
	},
	"measure": func(tr *trial, k kernels) []float64 {
		return widen(k.measure(tr.iterate()))
	},
	"quantize": func(tr *trial, k kernels) []float64 {
		n := tr.IntN(100)
		dst := draw[int16](tr, Pad(n), 0)
		k.quantize(dst, draw[float32](tr, n, 100_000), 0.25)
		return widen(dst...)
	},
	"outside": func(tr *trial, k kernels) []float64 {
		n := tr.IntN(groupWords + 1)
		among, marks := make([]uint32, n), draw[uint32](tr, n, 5)
		for i := range among {
			among[i] = []uint32{0, tr.Uint32(), math.MaxUint32}[tr.IntN(3)]
		}
		count, occupied := k.outside(marks, among, draw[int16](tr, Block*n, 9), int16(-tr.IntN(10)), int16(tr.IntN(10)))
		return append(widen(marks...), float64(count), float64(occupied>>32), float64(uint32(occupied)))
	},
	"lowerWeights": func(tr *trial, k kernels) []float64 {
		weights := draw[int16](tr, Block*tr.IntN(4), math.MaxInt16)
		k.lowerWeights(weights, draw[int16](tr, len(weights), math.MaxInt16), One)
		return widen(weights...)
	},
	"weightedAbsSum": func(tr *trial, k kernels) []float64 {
		weights := draw[int16](tr, Block*tr.IntN(40), math.MaxInt16)
		for i, w := range weights {
			weights[i] = max(w, -w)
		}
		return []float64{float64(k.weightedAbsSum(draw[int16](tr, len(weights), math.MaxInt16), weights))}
	},
}

func TestKernelsEqualTheirTwins(t *testing.T) {
	for _, level := range Levels[:len(Levels)-1] {
		t.Run(level, func(t *testing.T) {
			i := slices.IndexFunc(supported, func(k kernels) bool { return k.name == level })
			if i < 0 {
				t.Skipf("this processor or build lacks %s", level)
			}
			twins := portable
			twins.bytes = supported[i].bytes
			twins.estimate = func(dst [][]int16, a [][]uint32, panel []uint32, column int, unsign uint32) {
				estimateGo(dst, a, panel, column, unsign, supported[i].bytes)
			}
			for name, try := range trials {
				if supported[i].estimate == nil && name == "estimate" {
					continue
				}
				for seed := range uint64(200) {
					tr := &trial{Rand: rand.New(rand.NewPCG(seed, 0))}
					got := try(tr, supported[i])
					want := try(&trial{Rand: rand.New(rand.NewPCG(seed, 0))}, twins)
					if !slices.Equal(got, want) {
						t.Fatalf("%s, seed %d:\n got %v\nwant %v", name, seed, got, want)
					}
					if slices.ContainsFunc(tr.guards, func(intact func() bool) bool { return !intact() }) {
						t.Fatalf("%s, seed %d: wrote outside its slices", name, seed)
					}
				}
			}
		})
	}
}
