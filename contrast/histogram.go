package contrast

import "math"

// The grid has eight points in each of 16 octaves below the largest value. Adding the offset puts
// 0 on the grid too, and the bits of the float32 sum then give a value's place.
const (
	gridOffset   = 1.0 / (1 << 16)
	fractionBits = 20
	gridPoints   = 16*8 + 2
)

// histograms holds the values of each column on a grid. A value is shared between the points on its two
// sides so that their mean is the value. That only widens the spread, so a bound on the tail still holds.
type histograms struct {
	largest float32
	counts  [][2]*[gridPoints]float64 // for each column, the positive and the negative values, or nil for none
}

func newHistograms(columns int, largest float32) histograms {
	return histograms{max(largest, math.SmallestNonzeroFloat32), make([][2]*[gridPoints]float64, columns)}
}

func (h histograms) add(column int32, value float32) {
	counts := &h.counts[column][math.Float32bits(value)>>31]
	if *counts == nil {
		*counts = new([gridPoints]float64)
	}
	place := math.Float32bits(max(value, -value)/h.largest+gridOffset) - math.Float32bits(gridOffset)
	below, fraction := place>>fractionBits, float64(place%(1<<fractionBits))/(1<<fractionBits)
	(*counts)[below] += 1 - fraction
	(*counts)[below+1] += fraction
}

// points returns the values of a column of so many rows, zeros included.
func (h histograms) points(column int32, rows int) (points []point) {
	zeros := float64(rows)
	for side, sign := range []float64{1, -1} {
		if counts := h.counts[column][side]; counts != nil {
			for k, count := range counts {
				if count > 0 {
					size := float64(math.Float32frombits(math.Float32bits(gridOffset)+uint32(k)<<fractionBits)) - gridOffset
					points, zeros = append(points, point{sign * size * float64(h.largest), count}), zeros-count
				}
			}
		}
	}
	return append(points, point{0, max(zeros, 0)})
}
