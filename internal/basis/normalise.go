package basis

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

const (
	// The lengths of an embedding's rows vary a hundredfold, but with no gaps. Rows that
	// are this many times as long as all the shorter ones are damaged, or stand for "missing".
	outlierGap = 10
	// Length alone makes at most one row in this many an outlier. More long rows may be the real
	// ones, beside untrained rows that are nearly zero.
	rowsPerOutlier = 4
	// A real vector with this many numbers does not have them all equal.
	leastFilledWidth = 8
)

// vocabulary is the words that a basis is built from, centred and of unit length.
type vocabulary struct {
	words   []string
	rows    map[string]int32 // the first of each word
	tags    map[string]tag   // only for the paper's method
	vectors simd.Rows[float32]
	lengths []float64 // that the vectors had before they were scaled
	longest float64   // a raw vector that is longer is an outlier
}

// isOutlier reports whether a raw vector is damaged, or stands for a missing one.
func (v vocabulary) isOutlier(raw []float32) bool { return isFilled(raw) || simd.Norm(raw) > v.longest }

// isFilled reports whether a row is one value, such as −1 or −9999, all through. Zero rows are not.
func isFilled(raw []float32) bool {
	return len(raw) >= leastFilledWidth && raw[0] != 0 && !slices.ContainsFunc(raw, func(x float32) bool { return x != raw[0] })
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
	var v vocabulary
	mean, err := meanOf(words, raw, notice)
	if err != nil {
		return nil, v, err
	}
	v.longest = mean.longest
	var kept []int32
	logLengths := 0.0
	for i, word := range words {
		if mean.lengths[i] == 0 || mean.lengths[i] > v.longest {
			continue
		}
		v.words = append(v.words, word)
		kept = append(kept, int32(i))
		logLengths += math.Log(mean.lengths[i])
	}

	b := &Basis{model.Model{Mean: mean.Vector, Atoms: matrix.Dense{Cols: len(raw[0])}}, kept}
	b.Meta = model.Meta{Version: model.Version, Top: len(words), Lexicon: noLexicon, TypicalLength: math.Exp(logLengths / float64(len(kept)))}
	v.rows = spelling.Places(v.words)
	v.vectors, v.lengths = simd.NewRows[float32](len(kept), len(raw[0])), make([]float64, len(kept))
	parallel.Chunks(len(kept), chunkRows, func(from, to int) {
		for i := from; i < to; i++ {
			v.lengths[i] = centreExactly(v.vectors.Row(i), raw[kept[i]], b.Mean)
		}
	})
	return b, v, nil
}

// Centre takes the robust mean of the first rows, which top names, off all of them, and scales each to
// unit length, in place. A zero vector stays zero.
func Centre(rows [][]float32, top []string, notice func(string)) error {
	mean, err := meanOf(top, rows, notice)
	if err != nil {
		return err
	}
	parallel.Chunks(len(rows), chunkRows, func(from, to int) {
		for _, row := range rows[from:to] {
			if simd.Norm(row) > 0 {
				simd.Centre(row, row, mean.Vector)
			}
		}
	})
	return nil
}

// meanOf is RobustMean for the first rows in memory, which words names.
func meanOf(words []string, raw [][]float32, notice func(string)) (Mean, error) {
	mean, err := RobustMean(notice, func(see func(string, []float32)) error {
		for i, word := range words {
			see(word, raw[i])
		}
		return nil
	})
	if err == nil && mean.Vector == nil {
		err = errors.New("every vector is zero, or has one value all through")
	}
	return mean, err
}

// Mean is that of some rows, without the zero ones and the outliers.
type Mean struct {
	Vector  []float32
	lengths []float64 // of every row; 0 for one that is filled with one value
	longest float64   // a row that is longer is an outlier
}

// RobustMean calls visit two or more times, and it must pass each row to see. notice is told of the outliers.
func RobustMean(notice func(string), visit func(see func(word string, raw []float32)) error) (m Mean, err error) {
	err = visit(func(_ string, raw []float32) {
		length := simd.Norm(raw)
		if isFilled(raw) && length <= math.MaxFloat64 {
			length = 0
		}
		m.lengths = append(m.lengths, length)
	})
	if err != nil {
		return m, err
	}
	if slices.ContainsFunc(m.lengths, func(length float64) bool { return !(length <= math.MaxFloat64) }) {
		return m, errors.New("a vector holds NaN or an infinite value")
	}
	if m.longest, err = longestOrdinary(m.lengths, visit); err != nil {
		return m, err
	}
	var outliers []string
	var sum []float64
	row, count := 0, 0.0
	err = visit(func(word string, raw []float32) {
		if length := m.lengths[row]; length > m.longest || isFilled(raw) {
			outliers = append(outliers, fmt.Sprintf("%.40q", word))
		} else if length > 0 {
			sum = append(sum, make([]float64, len(raw)-len(sum))...)
			for k, x := range raw {
				sum[k] += float64(x)
			}
			count++
		}
		row++
	})
	if len(outliers) > 0 {
		notice(fmt.Sprintf("left out of the mean and any basis, being filled with one value or over %d times as long as any other vector: %.200s (%d in all)",
			outlierGap, strings.Join(outliers, ", "), len(outliers)))
	}
	for _, total := range sum {
		m.Vector = append(m.Vector, float32(total/count))
	}
	return m, err
}

// longestOrdinary returns the length past which a row is an outlier, which is infinite if none is.
func longestOrdinary(lengths []float64, visit func(see func(word string, raw []float32)) error) (float64, error) {
	sorted := slices.DeleteFunc(slices.Clone(lengths), func(length float64) bool { return length == 0 })
	slices.Sort(sorted)
	for i := 1; i < len(sorted); i++ {
		limit, longer := outlierGap*sorted[i-1], len(sorted)-i
		if sorted[i] <= limit {
			continue
		}
		if longer <= len(sorted)/rowsPerOutlier {
			return limit, nil
		}
		// If most long rows have the same largest value, that value marks their missing cells.
		peaks, row, most := map[float32]int{}, 0, 0
		err := visit(func(_ string, raw []float32) {
			if lengths[row] > limit {
				peak := max(slices.Max(raw), -slices.Min(raw))
				peaks[peak]++
				most = max(most, peaks[peak])
			}
			row++
		})
		if err != nil || most > max(longer/2, 1) {
			return limit, err
		}
	}
	return math.Inf(1), nil
}
