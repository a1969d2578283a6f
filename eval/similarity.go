package eval

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
)

// correlate returns Spearman's ρ of people's scores and cosines.
func (s *Space) correlate(pairs []item, rows [][]int32) (*float64, error) {
	scores, cosines := make([]float64, len(pairs)), make([]float64, len(pairs))
	for i, pair := range pairs {
		// Rounding lets equal cosines tie, such as those of two words each with itself.
		scores[i], cosines[i] = pair.score, float64(float32(s.cosine(rows[i][0], rows[i][1])))
	}
	rho := stat.Correlation(ranks(scores), ranks(cosines), nil)
	if math.IsNaN(rho) {
		return nil, fmt.Errorf("a correlation needs pairs that differ in score and in cosine, and the space covers no such two (%d covered)", len(pairs))
	}
	return &rho, nil
}

// ranks gives equal values the mean of their ranks.
func ranks(values []float64) []float64 {
	sorted, ranks := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for i, x := range values {
		from, to := sort.SearchFloat64s(sorted, x), sort.Search(len(sorted), func(k int) bool { return sorted[k] > x })
		ranks[i] = float64(from+to) / 2
	}
	return ranks
}
