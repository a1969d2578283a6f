package cpu

import (
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

// fixedDictionary is the atoms in 16 bits, which multiply about twice as fast as float32.
type fixedDictionary struct {
	*dictionary
	longest float64
	panels  simd.Panels[int16] // each atom over the longest length, so one threshold serves all
	units   simd.Rows[int16]   // each atom over its own length, for Gram blocks
	slack   float64            // simd.CosineError
}

func quantize(d *dictionary) *fixedDictionary {
	f := &fixedDictionary{dictionary: d, longest: slices.Max(d.lengths), slack: simd.CosineError(d.atoms.Width)}
	f.panels = simd.Pack(simd.QuantizeRows(d.atoms, func(int) float64 { return f.longest }))
	f.units = simd.QuantizeRows(d.atoms, func(j int) float64 { return d.lengths[j] })
	return f
}

// screen rules atoms out without their exact correlations. It holds 16-bit correlations with
// an earlier residual, the anchor a. For the residual r of the moment,
//
//	|r·b − estimate| ≤ (slack·‖a‖ + ‖r − a‖)·‖b‖,
//
// so one product serves for as long as the residual stays near its anchor.
type screen struct {
	anchor  []float32
	fixed   []int16 // the anchor at unit length
	cosines []int16
	unit    float64    // the correlation that a cosine of simd.One stands for
	open    simd.Marks // the atoms that are allowed and outside the working set
	marked  simd.Marks
}

func newScreen(d *fixedDictionary) screen {
	return screen{
		anchor: make([]float32, d.atoms.Stride), fixed: make([]int16, d.atoms.Stride),
		cosines: make([]int16, simd.Pad(d.atoms.Count)),
		open:    simd.NewMarks(d.atoms.Count), marked: simd.NewMarks(d.atoms.Count),
	}
}

// aim makes a residual the anchor. The caller then computes the cosines.
func (s *screen) aim(d *fixedDictionary, residual []float32, length float64) {
	copy(s.anchor, residual)
	simd.Quantize(s.fixed, residual, length)
	s.unit = length * d.longest
}

// bar returns the cosine, rounded down, that stands for a correlation.
func (s *screen) bar(correlation float64) int {
	cosine := correlation / s.unit * simd.One
	if !(cosine < math.MaxInt16) {
		return math.MaxInt16
	}
	return int(math.Floor(max(cosine, -math.MaxInt16)))
}

// mark marks the open atoms whose estimated pull is over the bar, and counts them.
func (s *screen) mark(bar int, penalty lasso.Penalty) int {
	low := int16(-bar)
	if penalty == lasso.NonNegative {
		low = math.MinInt16
	}
	return s.marked.Outside(s.open, s.cosines, low, int16(bar))
}

// markStrongest marks about n atoms, by raising a bar that more than n pass. Ties may leave more.
func (s *screen) markStrongest(n, low int, penalty lasso.Penalty) {
	for high := math.MaxInt16; high-low > 1; {
		// Correlations crowd near the threshold, so look there first.
		middle := low + max((high-low)/4, 1)
		switch count := s.mark(middle, penalty); {
		case count > n:
			low = middle
		case count < n-n/4:
			high = middle
		default:
			return
		}
	}
	s.mark(low, penalty)
}
