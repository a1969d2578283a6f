package linear

import (
	"math"
	"slices"
	"sync"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/top"
	"github.com/wordeq/wordeq/matrix"
)

// So many signals share a product, since a large table outgrows the caches.
const signalsPerProduct = 8 * simd.TileRows

// Screen estimates the cosines of signals with every atom, by a product in 16 bits. Both are at unit
// length, or zero. It is safe for concurrent use.
type Screen struct {
	Atoms  matrix.Dense
	table  func() simd.Table
	probes sync.Pool // of *[]*simd.Probe
}

// NewScreen lays out the atoms when they are first used.
func NewScreen(atoms matrix.Dense) *Screen {
	return &Screen{Atoms: atoms, probes: sync.Pool{New: func() any { return new([]*simd.Probe) }}, table: sync.OnceValue(func() simd.Table {
		return simd.NewTable(simd.View(atoms.Data, atoms.Cols), func(int) float64 { return 1 })
	})}
}

// Each lends see the estimates of each signal in turn.
func (s *Screen) Each(signals matrix.Dense, see func(row int, probe *simd.Probe)) {
	pooled := s.probes.Get().(*[]*simd.Probe)
	defer s.probes.Put(pooled)
	for len(*pooled) < min(signalsPerProduct, signals.Rows) {
		*pooled = append(*pooled, simd.NewProbe(s.Atoms.Rows, s.Atoms.Cols))
	}
	for first := 0; first < signals.Rows; first += signalsPerProduct {
		probes := (*pooled)[:min(signalsPerProduct, signals.Rows-first)]
		for i, probe := range probes {
			s.table().Aim(probe, signals.Row(first+i), 1)
		}
		s.table().Estimate(probes, true)
		for i, probe := range probes {
			see(first+i, probe)
		}
	}
}

// Nearest returns the n atoms whose cosines with a signal, times a sign, are highest, the best first. The
// estimates only nominate, within their doubt, and exact cosines choose, so the processor plays no part.
func (s *Screen) Nearest(signal []float32, probe *simd.Probe, sign, n int) []int32 {
	best := top.List[int32]{N: n}
	for _, j := range nominate(probe.Estimates[:s.Atoms.Rows], sign, n, int(2*probe.Doubt/probe.Unit)+1) {
		best.Add(float64(sign)*simd.Dot(signal, s.Atoms.Row(int(j))), func() int32 { return j })
	}
	return best.Items()
}

// nominate returns the atoms whose estimate, times the sign, is within a margin of the n highest.
func nominate(estimates []int16, sign, n, margin int) (atoms []int32) {
	highest := slices.Repeat([]int{math.MinInt16}, n) // rising
	bar := highest[0] - margin
	for j, estimate := range estimates {
		if pull := sign * int(estimate); pull >= bar {
			atoms, highest[0] = append(atoms, int32(j)), max(highest[0], pull)
			slices.Sort(highest)
			bar = highest[0] - margin
		}
	}
	return slices.DeleteFunc(atoms, func(j int32) bool { return sign*int(estimates[j]) < bar })
}
