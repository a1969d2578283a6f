package cpu

import (
	"math"
	"sync"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

// tables are the atoms in low precision, each built when first used. The coarse one may be nil.
type tables struct {
	coarse, fine func() simd.Table
}

func newTables(d *dictionary, divisor func(atom int) float64) tables {
	return tables{
		coarse: sync.OnceValue(func() simd.Table { return simd.NewCoarseTable(d.atoms, divisor) }),
		fine:   sync.OnceValue(func() simd.Table { return simd.NewTable(d.atoms, divisor) }),
	}
}

// signalsPerEstimate returns how many signals share a product. A table that outgrows the caches must
// serve more of them at each reading, or memory could not keep up.
func (d *dictionary) signalsPerEstimate() int {
	const cachedValues = 8 << 20
	if len(d.atoms.Data) > cachedValues {
		return 16 * simd.TileRows
	}
	return 4 * simd.TileRows
}

// product is the probes that wait for their estimates.
type product struct {
	tables
	onCoarse, onFine []*simd.Probe
}

// add aims a probe at v on the fastest table whose doubt is at most this, or else on the fine one.
func (p *product) add(probe *simd.Probe, v []float32, length, doubt float64) {
	if coarse := p.coarse(); coarse != nil {
		if coarse.Aim(probe, v, length); !(probe.Doubt > doubt) {
			p.onCoarse = append(p.onCoarse, probe)
			return
		}
	}
	p.fine().Aim(probe, v, length)
	p.onFine = append(p.onFine, probe)
}

func (p *product) run(penalty lasso.Penalty) {
	if len(p.onCoarse) > 0 {
		p.coarse().Estimate(p.onCoarse, penalty == lasso.NonNegative)
	}
	if len(p.onFine) > 0 {
		p.fine().Estimate(p.onFine, penalty == lasso.NonNegative)
	}
	p.onCoarse, p.onFine = p.onCoarse[:0], p.onFine[:0]
}

// screen picks atoms by their estimated pull on one residual.
type screen struct {
	*simd.Probe
	penalty   lasso.Penalty
	open      simd.Marks // the atoms that are allowed and outside the code
	marked    simd.Hits
	low, high int16 // the estimates that the last mark passed over
	atoms     int
}

func newScreen(d *dictionary) screen {
	n := d.atoms.Count
	return screen{Probe: simd.NewProbe(n, d.atoms.Width), open: simd.NewMarks(n), marked: simd.NewHits(n), atoms: n}
}

// reopen opens every atom that the job allows.
func (s *screen) reopen(j job) {
	s.penalty = j.Penalty
	s.open.Fill(s.atoms)
	for _, barred := range j.BarredAtoms(j.row) {
		s.open.Remove(barred)
	}
}

// bar returns the estimate, rounded down, that stands for a dot product with a row of the table.
func (s *screen) bar(dot float64) int {
	estimate := dot / s.Unit
	if !(estimate < math.MaxInt16) {
		return math.MaxInt16
	}
	return int(math.Floor(max(estimate, -math.MaxInt16)))
}

// mark marks the open atoms whose estimated pull is over the bar, and counts them.
func (s *screen) mark(bar int) int {
	s.low, s.high = int16(-bar), int16(bar)
	if s.penalty == lasso.NonNegative {
		s.low = math.MinInt16
	}
	return s.marked.Scan(s.open, s.Estimates, s.low, s.high)
}

// passedOver reports whether an atom is open, but was not marked.
func (s *screen) passedOver(atom int32) bool {
	return s.open.Has(atom) && s.low <= s.Estimates[atom] && s.Estimates[atom] <= s.high
}

// markStrongest is like mark, but raises the bar while many more than n atoms pass, and returns
// it. Ties may leave any number.
func (s *screen) markStrongest(n, bar int) int {
	// Peaks spare all scans but one. They count closed atoms too, which a second try allows for.
	for try, wanted := 0, n; try < 2 && s.PeaksAmong(wanted) > 0; try++ {
		peaks := s.PeaksAmong(wanted)
		guess := raiseBar(peaks, peaks/16, bar, s.atoms, func(bar int) int { return s.CountPeaks(int16(bar)) })
		count := s.mark(guess)
		if count <= n+n/2 && (guess == bar || count >= n-n/4) {
			return guess
		}
		wanted += n - count
	}
	return raiseBar(n, n/8, bar, s.atoms, s.mark)
}

// raiseBar returns a bar from low up that n ± slack of a total pass, unless fewer pass low itself.
// Its last call of count is for that bar.
func raiseBar(n, slack, low, total int, count func(bar int) int) int {
	passed := count(low)
	if passed <= n {
		return low
	}
	// The logarithm of the count falls about linearly with the bar, so this is the secant method on it.
	excess := func(passed int) float64 { return roughLog(passed) - roughLog(n) }
	last, lastExcess := 0, excess(total)
	for bar, high := low, math.MaxInt16; high-low > 1; {
		now := excess(passed)
		next := float64(bar) + now*float64(bar-last)/(lastExcess-now)
		last, lastExcess, bar = bar, now, low+max((high-low)/4, 1) // estimates crowd near the bottom
		if next >= float64(low+1) && next < float64(high) {
			bar = int(next)
		}
		switch passed = count(bar); {
		case passed > n+slack:
			low = bar
		case passed < n-slack:
			high = bar
		default:
			return bar
		}
	}
	count(low)
	return low
}

// roughLog is about linear in log(count + ½), as the bits of a float are. math.Log would cost as much as a count of peaks.
func roughLog(count int) float64 { return float64(math.Float32bits(float32(count) + 0.5)) }
