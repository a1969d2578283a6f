package coding

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/top"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// A row lists so many nearest atoms on each side that its terms may have.
	nearestAtoms = 5
	// An atom stands out if under this share of the atoms, or under leastRivals, move further its way.
	rivalShare, leastRivals = 0.005, 100
	// So many signals share a product, since the table outgrows the caches.
	signalsPerLook = 8 * simd.TileRows
)

// lens looks at a signal's cosine with every atom, as the logit lens does. That gives the nearest
// atoms, and tells a term that the signal holds from one that only cancels a part of another term.
// It is safe for concurrent use.
type lens struct {
	atoms   matrix.Dense // at unit length, or zero
	lengths []float32    // times which a cosine is a logit; nil unless the atoms are a decoder's
	table   func() simd.Table
	probes  sync.Pool // of *[]*simd.Probe
}

func newLens(atoms matrix.Dense, lengths []float32) *lens {
	l := &lens{atoms: atoms, lengths: lengths}
	l.table = sync.OnceValue(func() simd.Table {
		return simd.NewTable(simd.View(atoms.Data, atoms.Cols), func(int) float64 { return 1 })
	})
	l.probes.New = func() any { return new([]*simd.Probe) }
	return l
}

// view is what the lens sees of one atom in one signal.
type view struct {
	cosine float64
	rivals int // the atoms that the signal moves further, in the direction of that cosine
}

// look returns each signal's nearest atoms and, if codes has rows, its view of each atom of its code.
func (l *lens) look(signals matrix.Dense, codes matrix.Sparse, penalty lasso.Penalty) (nearest matrix.Sparse, views []map[int32]view) {
	pooled := l.probes.Get().(*[]*simd.Probe)
	defer l.probes.Put(pooled)
	for len(*pooled) < min(signalsPerLook, signals.Rows) {
		*pooled = append(*pooled, simd.NewProbe(l.atoms.Rows, l.atoms.Cols))
	}
	nearest.Cols = l.atoms.Rows
	for first := 0; first < signals.Rows; first += signalsPerLook {
		probes := (*pooled)[:min(signalsPerLook, signals.Rows-first)]
		for i, probe := range probes {
			l.table().Aim(probe, signals.Row(first+i), 1)
		}
		l.table().Estimate(probes, true)
		for i, probe := range probes {
			l.appendNearest(&nearest, signals.Row(first+i), probe, penalty)
			if codes.Rows() > 0 {
				support, _ := codes.Row(first + i)
				views = append(views, l.view(signals.Row(first+i), probe, support))
			}
		}
	}
	return nearest, views
}

// appendNearest adds a row. The estimates only nominate, within their doubt, and exact cosines choose.
func (l *lens) appendNearest(nearest *matrix.Sparse, signal []float32, probe *simd.Probe, penalty lasso.Penalty) {
	cosines, signs := map[int32]float32{}, []int{1, -1}
	if penalty == lasso.NonNegative {
		signs = signs[:1]
	}
	if simd.Norm(signal) == 0 { // every atom would be nominated
		signs = nil
	}
	for _, sign := range signs {
		best := top.List[int32]{N: nearestAtoms}
		for _, j := range nominate(probe.Estimates[:l.atoms.Rows], sign, int(2*probe.Doubt/probe.Unit)+1) {
			if pull := float64(sign) * simd.Dot(signal, l.atoms.Row(int(j))); pull > 0 {
				best.Add(pull, func() int32 { return j })
			}
		}
		for _, j := range best.Items() {
			cosines[j] = float32(simd.Dot(signal, l.atoms.Row(int(j))))
		}
	}
	for _, j := range slices.Sorted(maps.Keys(cosines)) {
		nearest.Add(j, cosines[j])
	}
	nearest.EndRow()
}

// nominate returns the atoms whose estimate, times the sign, is within a margin of the nearestAtoms highest.
func nominate(estimates []int16, sign, margin int) (atoms []int32) {
	var highest [nearestAtoms]int // rising
	bar := -margin
	for j, estimate := range estimates {
		if pull := sign * int(estimate); pull >= bar {
			atoms = append(atoms, int32(j))
			highest[0] = max(highest[0], pull)
			slices.Sort(highest[:])
			bar = highest[0] - margin
		}
	}
	return slices.DeleteFunc(atoms, func(j int32) bool { return sign*int(estimates[j]) < bar })
}

func (l *lens) length(atom int) float64 {
	if l.lengths == nil {
		return 1
	}
	return float64(l.lengths[atom])
}

// view counts the rivals of all the atoms of a support in one pass.
func (l *lens) view(signal []float32, probe *simd.Probe, support []int32) map[int32]view {
	views, bars := make([]view, len(support)), make([]float64, len(support))
	least := math.Inf(1)
	for k, j := range support {
		views[k].cosine = simd.Dot(signal, l.atoms.Row(int(j)))
		bars[k] = (views[k].cosine + math.Copysign(probe.Doubt, views[k].cosine)) * l.length(int(j)) / probe.Unit
		least = min(least, math.Abs(bars[k]))
	}
	byAtom, most := make(map[int32]view, len(support)), l.mostRivals()
	for j, estimate := range probe.Estimates[:l.atoms.Rows] {
		move := float64(estimate) * l.length(j)
		if math.Abs(move) <= least {
			continue
		}
		least = math.Inf(1)
		for k, bar := range bars {
			if move*bar > bar*bar {
				views[k].rivals++
			}
			if views[k].rivals < most { // past that, its count no longer matters
				least = min(least, math.Abs(bar))
			}
		}
	}
	for k, j := range support {
		byAtom[j] = views[k]
	}
	return byAtom
}

func (l *lens) mostRivals() int { return max(int(rivalShare*float64(l.atoms.Rows)), leastRivals) }

// stands reports whether a term is more than a correction: its atom's own cosine has its sign, and
// stands out from the other atoms'. On a decoder, a term thus names a token that the row moves most.
// Elsewhere a large cluster near one term must not hide the others, so it is enough that the atom
// alone gains as much as the last term of a budget has to.
func (l *lens) stands(v view, weight, lastGain float64) bool {
	return v.cosine*weight > 0 && (v.rivals < l.mostRivals() || l.lengths == nil && v.cosine*v.cosine > lastGain)
}
