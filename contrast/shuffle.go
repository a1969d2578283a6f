package contrast

import (
	"context"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// Shuffles that share a random source, so that the number of cores changes nothing.
const chunkShuffles = 100

// shuffler tests a group against random groups of its size. It compares sums of residuals: a row's
// weight times its distance from the weighted mean. Any weights give a valid test.
type shuffler struct {
	rows      matrix.Sparse
	weights   []float64 // one a row
	used      []int32   // the columns that vary
	means     []float64 // one a column
	residuals []moments // one a column
}

func newShuffler(rows matrix.Sparse, weights []float64, width int, used []int32) *shuffler {
	s := &shuffler{rows, weights, used, make([]float64, width), make([]moments, width)}
	var w moments
	for _, weight := range weights {
		w.add(weight, 1)
	}
	for row := range weights {
		s.addRow(s.means, row)
	}
	for column := range s.means {
		s.means[column] /= w.sum
		zero := -s.means[column] // first as if every value were 0
		s.residuals[column] = moments{zero * w.sum, zero * zero * w.squares, zero * zero * zero * w.cubes}
	}
	for row, weight := range weights {
		columns, values := rows.Row(row)
		for k, column := range columns {
			s.residuals[column].add(-weight*s.means[column], -1)
			s.residuals[column].add(weight*(float64(values[k])-s.means[column]), 1)
		}
	}
	return s
}

func (s *shuffler) addRow(sums []float64, row int) {
	columns, values := s.rows.Row(row)
	weight := s.weights[row]
	for k, value := range values[:len(columns)] {
		sums[columns[k]] += weight * float64(value)
	}
}

func (s *shuffler) null(column int32, size int) null {
	return s.residuals[column].drawn(float64(len(s.weights)), float64(size))
}

// test shuffles for groups of some sizes, which are different, and sorted by drawn.
func (s *shuffler) test(ctx context.Context, sizes []int, groups, shuffles int) test {
	strongest := s.strongest(ctx, sizes, shuffles)
	return func(g *group, c cell) float64 {
		strength := s.null(c.column, g.covered).strength(c.weighted - g.weight*s.means[c.column])
		// A shuffle that equals the labels must count, though its sums were taken in another order.
		weaker := sort.SearchFloat64s(strongest[g.covered], strength-1e-6)
		return float64(groups*(1+shuffles-weaker)) / float64(1+shuffles)
	}
}

// drawn returns how many of n rows decide a random group of some size: its own, or the others if they are fewer.
func drawn(size, n int) int { return min(size, n-size) }

// strongest returns, for each size, the greatest strength of any column in each of many random groups, sorted.
// The first rows of one shuffle serve all sizes.
func (s *shuffler) strongest(ctx context.Context, sizes []int, shuffles int) map[int][]float64 {
	n, strongest, nulls := len(s.weights), map[int][]float64{}, make([][]null, len(sizes))
	for i, size := range sizes {
		strongest[size] = make([]float64, shuffles)
		for _, column := range s.used {
			nulls[i] = append(nulls[i], s.null(column, size))
		}
	}
	parallel.Chunks(shuffles, chunkShuffles, func(from, to int) {
		random, order, sums := rand.New(rand.NewPCG(1, uint64(from))), simd.Sequence(n), make([]float64, len(s.means))
		for shuffle := from; shuffle < to && ctx.Err() == nil; shuffle++ {
			taken, weight := 0, 0.0
			for i, size := range sizes {
				for ; taken < drawn(size, n); taken++ {
					other := taken + random.IntN(n-taken)
					order[taken], order[other] = order[other], order[taken]
					s.addRow(sums, int(order[taken]))
					weight += s.weights[order[taken]]
				}
				strongest[size][shuffle] = s.greatest(sums, weight, nulls[i], size > taken)
			}
			for _, column := range s.used {
				sums[column] = 0
			}
		}
	})
	for _, values := range strongest {
		slices.Sort(values)
	}
	return strongest
}

// greatest returns the greatest strength of some rows with these sums or, if others is set, of the other rows.
func (s *shuffler) greatest(sums []float64, weight float64, nulls []null, others bool) (best float64) {
	sign := 1.0
	if others {
		sign = -1 // the residuals of all rows add up to 0
	}
	for k, column := range s.used {
		if sum := sign * (sums[column] - weight*s.means[column]); sum > best*nulls[k].deviation { // no strength exceeds its score
			best = max(best, nulls[k].strength(sum))
		}
	}
	return best
}
