package basis

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// The lengths of an embedding's rows vary a hundredfold, but with no gaps. Rows that
	// are this many times as long as all the shorter ones are damaged, or stand for "missing".
	outlierGap = 10
	// At most one row in this many is taken for an outlier.
	rowsPerOutlier = 4
)

// vocabulary is the words that a basis is built from, centred and of unit length.
type vocabulary struct {
	words   []string
	rows    map[string]int32 // the first of each word
	tags    []tag            // only for the paper's method
	vectors simd.Rows[float32]
	longest float64 // a raw vector that is longer is an outlier
}

// Bare returns a basis with no columns yet, and the raw vectors, centred and of unit length.
// As in Build, zero rows and outliers play no part, and notice is told of the outliers.
func Bare(words []string, raw [][]float32, notice func(string)) (*Basis, matrix.Dense, error) {
	b, v, err := normalise(words, raw, notice)
	if err != nil {
		return nil, matrix.Dense{}, err
	}
	unit := matrix.NewDense(v.vectors.Count, b.Atoms.Cols)
	for i := range unit.Rows {
		copy(unit.Row(i), v.vectors.Row(i))
	}
	return b, unit, nil
}

// normalise returns a basis with a mean and a typical length, and the words that those come from.
func normalise(words []string, raw [][]float32, notice func(string)) (*Basis, vocabulary, error) {
	v := vocabulary{rows: make(map[string]int32, len(words))}
	if len(raw) == 0 {
		return nil, v, errors.New("there are no words to build a basis from")
	}
	lengths := make([]float64, len(words))
	for i := range lengths {
		if lengths[i] = simd.Norm(raw[i]); !(lengths[i] <= math.MaxFloat64) {
			return nil, v, errors.New("a vector holds NaN or an infinite value")
		}
	}
	v.longest = LongestOrdinary(lengths)

	var kept [][]float32
	var outliers []string
	sum, logLengths := make([]float64, len(raw[0])), 0.0
	for i, word := range words {
		if lengths[i] > v.longest {
			outliers = append(outliers, fmt.Sprintf("%q", word))
		}
		if lengths[i] == 0 || lengths[i] > v.longest {
			continue
		}
		if _, repeated := v.rows[word]; !repeated {
			v.rows[word] = int32(len(kept))
		}
		v.words = append(v.words, word)
		kept = append(kept, raw[i])
		logLengths += math.Log(lengths[i])
		for k, x := range raw[i] {
			sum[k] += float64(x)
		}
	}
	if len(kept) == 0 {
		return nil, v, errors.New("every vector is zero")
	}
	if len(outliers) > 0 {
		notice(fmt.Sprintf("left out of the mean and the basis, being over %d times as long as any other vector: %.200s (%d in all)",
			outlierGap, strings.Join(outliers, ", "), len(outliers)))
	}

	b := &Basis{Atoms: matrix.Dense{Cols: len(sum)}, TypicalLength: math.Exp(logLengths / float64(len(kept)))}
	for _, total := range sum {
		b.Mean = append(b.Mean, float32(total/float64(len(kept))))
	}
	v.vectors = simd.NewRows[float32](len(kept), len(sum))
	parallel.Chunks(len(kept), chunkRows, func(from, to int) {
		for i := from; i < to; i++ {
			centreExactly(v.vectors.Row(i), kept[i], b.Mean)
		}
	})
	return b, v, nil
}

// LongestOrdinary returns the length past which a row is an outlier, which is infinite if none is.
func LongestOrdinary(lengths []float64) float64 {
	sorted := slices.DeleteFunc(slices.Clone(lengths), func(length float64) bool { return length == 0 })
	slices.Sort(sorted)
	for i := len(sorted) - len(sorted)/rowsPerOutlier; i < len(sorted); i++ {
		if limit := outlierGap * sorted[i-1]; sorted[i] > limit {
			return limit
		}
	}
	return math.Inf(1)
}
