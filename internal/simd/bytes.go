package simd

import (
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/parallel"
)

const (
	// A panel of bytes holds this many rows.
	panelRows = 4 * Lanes
	// Row j is in stripe j % stripes. The strongest few dozen rows then seldom share one.
	stripes = 256
	// Up to this width, a dot product of bytes fits 32 bits.
	maxByteWidth = 1 << 16
)

// byteFormat says how a level's kernel takes its bytes. x86 multiplies unsigned bytes by signed
// ones, so there the bytes of one side are raised by 128.
type byteFormat struct {
	probeRaise, rowRaise uint32
	short                bool // the kernel sums in 16 bits, as short.go describes
}

// byteTable multiplies in 8 bits, about twice as fast as fixedTable or more.
//
// Each vector is scaled as far as the kernel allows, and rounded. If that moves v by e and a
// row b by f, then v·b moves by at most e·‖b‖ + (‖v‖ + e)·f, by Cauchy–Schwarz. Both distances are
// measured, so the bound is proven for the vectors at hand. For word vectors it is about 2% of ‖v‖,
// or 3.5% with short sums.
//
// A panel is a run of steps, each with 32 bits for each of its rows. The first step is the sum that
// a row's dot products start from, the second is the float32 that scales them to an estimate, and
// each later one has four of its values.
type byteTable struct {
	panels  []uint32
	steps   int
	stretch float64 // takes the longest possible vector of bytes to length One
	moved   float64 // the largest f
}

// NewCoarseTable is like NewTable, but trades doubt for speed. It returns nil where it could not.
func NewCoarseTable(rows Rows[float32], divisor func(row int) float64) Table {
	if active.estimate == nil || rows.Width > maxByteWidth {
		return nil
	}
	t := &byteTable{steps: 2 + RoundUp(rows.Width, 4)/4, stretch: One / (math.MaxInt8 * math.Sqrt(float64(rows.Width)))}
	if active.bytes.short {
		t.steps = RoundUp(t.steps, 2)
	}
	t.panels = make([]uint32, RoundUp(rows.Count, panelRows)*t.steps)
	mem.PreferHugePages(t.panels)
	moved := make([]float64, rows.Count)
	parallel.Chunks(rows.Count, 16*panelRows, func(from, to int) {
		bytes := NewRows[uint32](panelRows, 2+Pad(rows.Width)/4)
		for first := from; first < to; first += panelRows {
			clear(bytes.Data)
			for j := first; j < min(first+panelRows, to); j++ {
				moved[j] = t.narrowRow(bytes.Row(packedLane(j-first)), rows.Row(j)[:rows.Width], divisor(j))
			}
			transpose(t.panel(first), bytes)
		}
	})
	t.moved = slices.Max(moved)
	return t
}

func (t *byteTable) panel(firstRow int) []uint32 {
	return t.panels[firstRow*t.steps:][:panelRows*t.steps]
}

// packedLane returns the lane whose result VPACKSSDW puts in place j. It takes four from each of
// two vectors in turn.
func packedLane(j int) int { return j/32*32 + j/4%2*Lanes + j%32/8*4 + j%4 }

// transpose fills a panel from its rows.
func transpose(panel []uint32, rows Rows[uint32]) {
	const run = 64 // steps that stay in the L1 cache while every row adds to them
	steps := len(panel) / panelRows
	for first := 0; first < steps; first += run {
		end := min(first+run, steps)
		for lane := 0; lane < panelRows; lane += 4 {
			a, b, c, d := rows.Row(lane)[:end], rows.Row(lane + 1)[:end], rows.Row(lane + 2)[:end], rows.Row(lane + 3)[:end]
			for k := first; k < end; k++ {
				to := (*[4]uint32)(panel[k*panelRows+lane:])
				to[0], to[1], to[2], to[3] = a[k], b[k], c[k], d[k]
			}
		}
	}
}

// narrowRow writes the steps of a row over its divisor, and returns how far rounding moved it.
func (t *byteTable) narrowRow(steps []uint32, row []float32, divisor float64) (moved float64) {
	if divisor == 0 {
		return 0
	}
	unit, sum, moved := narrow(steps[2:], row, math.MaxInt8, active.bytes.rowRaise)
	steps[0], steps[1] = active.bytes.probeRaise*uint32(-sum), math.Float32bits(float32(unit/divisor*t.stretch))
	return moved / divisor
}

// narrow rounds v to signed bytes, each a count of units up to most, and bounds how far that moved
// it. It then raises each by 0 or 128. What it writes past v must meet only zeros.
func narrow(dst []uint32, v []float32, most float32, raise uint32) (unit float64, sum int32, moved float64) {
	largest, flip := active.largest(v), raise*0x01010101
	if !(largest > 0) {
		for k := range dst {
			dst[k] = flip
		}
		return 0, 0, 0
	}
	if largest < 1/magnification {
		unit, sum, moved = narrow(dst, magnify(v), most, raise)
		return unit / magnification, sum, moved / magnification
	}
	scale := most / largest
	if active.bytes.short {
		scale = min(scale, float32(shortLength/longestHalf(v)))
	}
	sum, lost := active.narrow(dst[:Pad(len(v))/4], v, scale, flip)
	unit = 1 / float64(scale)
	// Allow for float32's rounding in the sum of what was lost, and in scaling each value.
	return unit, sum, unit * (1.001*math.Sqrt(float64(lost)) + 1e-5*math.Sqrt(float64(len(v))))
}

func (t *byteTable) Aim(p *Probe, v []float32, length float64) {
	most := float32(math.MaxInt8)
	if active.bytes.short {
		most = shortMost
	}
	unit, _, moved := narrow(p.bytes, v, most, active.bytes.probeRaise)
	if active.bytes.short {
		fillStarts(p.bytes[t.steps-2:], p.bytes[:t.steps-2])
	}
	p.peaks, p.Unit = p.results[:stripes], unit/t.stretch
	p.Doubt = moved + (length+moved)*t.moved + p.Unit // the last is for rounding the estimate
	clear(p.peaks)
}

func (t *byteTable) Estimate(probes []*Probe, signed bool) {
	if len(probes) == 0 {
		return
	}
	n, count := RoundUp(len(probes), TileRows), len(t.panels)/t.steps
	dst, a := make([][]int16, n), make([][]uint32, n)
	for i := range n {
		p := probes[min(i, len(probes)-1)] // a last partial tile is filled by repeating a probe
		dst[i], a[i] = p.results[:stripes+count], p.bytes[:t.steps-2]
	}
	unsign := uint32(math.MaxUint32)
	if signed {
		unsign = 0
	}
	for first := 0; first < count; first += panelRows {
		active.estimate(dst, a, t.panel(first), first, unsign)
	}
}
