package simd

import (
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/blas"
)

// Table holds rows of at most unit length in low precision, to estimate their dot products with
// other vectors. It is safe for concurrent use.
type Table interface {
	// Aim makes a probe stand for v, which has this length.
	Aim(p *Probe, v []float32, length float64)
	// Estimate fills in each probe, which this table has aimed. The peaks are of the estimates if
	// signed, and else of their sizes. A probe's result does not depend on the others.
	Estimate(probes []*Probe, signed bool)
}

// Probe is a vector v and its estimates. For each row b of the table,
//
//	|v·b − Unit·Estimates[b]| ≤ Doubt.
type Probe struct {
	Estimates   []int16
	Unit, Doubt float64

	peaks   []int16 // the largest estimate in each stripe of the rows, or 0 if that is more
	results []int16 // room for the peaks, and then Estimates
	passed  Hits    // of the peaks
	bytes   []uint32
	fixed   []int16
	plain   []float32
}

var probesMade atomic.Uint32

// NewProbe returns a probe for any table of this shape.
func NewProbe(rows, width int) *Probe {
	// Large slices all start on a page, so the probes of one product would fight over a few sets of the L1 cache.
	stagger := int(probesMade.Add(1)%32) * panelRows
	results := make([]int16, stagger+stripes+RoundUp(rows, panelRows))[stagger:]
	return &Probe{
		Estimates: results[stripes:], results: results, passed: NewHits(stripes),
		bytes: make([]uint32, Pad(width)/4+runs(Pad(width)/4)), fixed: make([]int16, Pad(width)), plain: make([]float32, width),
	}
}

// PeaksAmong returns how many stripes the strongest n estimates are expected to lie in, or 0 if
// CountPeaks could not tell: there are no peaks, or nearly all stripes would count.
func (p *Probe) PeaksAmong(n int) int {
	if p.peaks == nil || n > 2*stripes {
		return 0
	}
	return int(math.Ceil(-stripes * math.Expm1(-float64(n)/stripes)))
}

var everyStripe = Marks(slices.Repeat([]uint32{math.MaxUint32}, stripes/Block))

// CountPeaks returns how many stripes of the rows have a peak over a bar, which is not negative.
// That many estimates are over it at least, and seldom many more while they are a few dozen.
func (p *Probe) CountPeaks(bar int16) int {
	return p.passed.Scan(everyStripe, p.peaks, math.MinInt16, bar)
}

// NewTable returns a table of each row over its divisor, whose doubt is under 0.1% of ‖v‖ at
// width 300. The rows must not change.
func NewTable(rows Rows[float32], divisor func(row int) float64) Table {
	if active.name == portable.name {
		return newPlainTable(rows, divisor)
	}
	return fixedTable{PackQuantized(rows, divisor), CosineError(rows.Width)}
}

// fixedTable multiplies in 16 bits, about twice as fast as in float32.
type fixedTable struct {
	panels Panels[int16]
	slack  float64
}

func (t fixedTable) Aim(p *Probe, v []float32, length float64) {
	Quantize(p.fixed, v, length)
	p.peaks, p.Unit, p.Doubt = nil, length/One, t.slack*length
}

func (t fixedTable) Estimate(probes []*Probe, _ bool) {
	dst, a := make([][]int16, len(probes)), make([][]int16, len(probes))
	for i, p := range probes {
		dst[i], a[i] = p.Estimates, p.fixed
	}
	Cosines(dst, a, t.panels)
}

// plainTable is the portable one. It hands the rows, as they are, to gonum's BLAS.
type plainTable struct {
	rows   Rows[float32]
	scales []float64
}

func newPlainTable(rows Rows[float32], divisor func(row int) float64) plainTable {
	t := plainTable{rows, make([]float64, rows.Count)}
	for j := range t.scales {
		if d := divisor(j); d > 0 {
			t.scales[j] = One / d
		}
	}
	return t
}

func (t plainTable) Aim(p *Probe, v []float32, length float64) {
	copy(p.plain, v)
	Normalize(p.plain)
	// Each addition may round, and so do the scaling and the estimate.
	p.peaks, p.Unit, p.Doubt = nil, length/One, (float64(t.rows.Width)*0x1p-23+1.0/One)*length
}

func (t plainTable) Estimate(probes []*Probe, _ bool) {
	var dots [Block]float32
	for from := 0; from < t.rows.Count; from += Block {
		n, block := min(Block, t.rows.Count-from), t.rows.Data[from*t.rows.Stride:]
		for _, p := range probes {
			gonumBLAS.Sgemv(blas.NoTrans, n, t.rows.Width, 1, block, t.rows.Stride, p.plain, 1, 0, dots[:], 1)
			for j, dot := range dots[:n] {
				p.Estimates[from+j] = int16(math.RoundToEven(float64(dot) * t.scales[from+j]))
			}
		}
	}
}
