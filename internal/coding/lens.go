package coding

import (
	"maps"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// A row lists so many nearest atoms on each side that its terms may have.
	nearestAtoms = 5
	// An atom stands out if under this share of the atoms, or under leastRivals, move further its way.
	rivalShare, leastRivals = 0.005, 100
)

// lens looks at a signal's cosine with every atom, as the logit lens does. That gives the nearest
// atoms, and tells a term that the signal holds from one that only cancels a part of another term.
// It is safe for concurrent use.
type lens struct {
	*linear.Screen
	lengths []float32 // times which a cosine is a logit; nil unless the atoms are a decoder's
}

// look returns each signal's nearest atoms and, if codes has rows, the atoms of its code that stand out.
func (l *lens) look(signals matrix.Dense, codes matrix.Sparse, penalty lasso.Penalty, lastGain float64) (nearest matrix.Sparse, standing []map[int32]float64) {
	nearest.Cols = l.Atoms.Rows
	l.Each(signals, func(row int, probe *simd.Probe) {
		l.appendNearest(&nearest, signals.Row(row), probe, penalty)
		if codes.Rows() > 0 {
			support, _ := codes.Row(row)
			standing = append(standing, l.standing(signals.Row(row), probe, support, lastGain))
		}
	})
	return nearest, standing
}

// appendNearest adds a row.
func (l *lens) appendNearest(nearest *matrix.Sparse, signal []float32, probe *simd.Probe, penalty lasso.Penalty) {
	cosines, signs := map[int32]float32{}, []int{1, -1}
	if penalty == lasso.NonNegative {
		signs = signs[:1]
	}
	if simd.Norm(signal) == 0 { // every atom would be nominated
		signs = nil
	}
	for _, sign := range signs {
		for _, j := range l.Nearest(signal, probe, sign, nearestAtoms) {
			if cosine := simd.Dot(signal, l.Atoms.Row(int(j))); float64(sign)*cosine > 0 {
				cosines[j] = float32(cosine)
			}
		}
	}
	for _, j := range slices.Sorted(maps.Keys(cosines)) {
		nearest.Add(j, cosines[j])
	}
	nearest.EndRow()
}

func (l *lens) length(atom int) float64 {
	if l.lengths == nil {
		return 1
	}
	return float64(l.lengths[atom])
}

// standing returns the cosines of those atoms of a support that stand out: few rivals move further
// their way. On a decoder, a term thus names a token that the row moves most. Elsewhere a large cluster near one
// term must not hide the others, so it is enough that the atom alone gains as much as the last term of a budget has to.
func (l *lens) standing(signal []float32, probe *simd.Probe, support []int32, lastGain float64) map[int32]float64 {
	cosines, bars, rivals := make(map[int32]float64, len(support)), make([]float64, len(support)), make([]int, len(support))
	for k, j := range support {
		cosines[j] = simd.Dot(signal, l.Atoms.Row(int(j)))
		bars[k] = (cosines[j] + math.Copysign(probe.Doubt, cosines[j])) * l.length(int(j)) / probe.Unit
	}
	most, least := max(int(rivalShare*float64(l.Atoms.Rows)), leastRivals), 0.0
	for j, estimate := range probe.Estimates[:l.Atoms.Rows] {
		move := float64(estimate) * l.length(j)
		if math.Abs(move) <= least {
			continue
		}
		least = math.Inf(1)
		for k, bar := range bars {
			if move*bar > bar*bar {
				rivals[k]++
			}
			if rivals[k] < most { // past that, its count no longer matters
				least = min(least, math.Abs(bar))
			}
		}
	}
	for k, j := range support {
		if rivals[k] >= most && (l.lengths != nil || cosines[j]*cosines[j] <= lastGain) {
			delete(cosines, j)
		}
	}
	return cosines
}
