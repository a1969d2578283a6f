package coding

import (
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
)

const (
	alphaSample = 400
	// An α is fit if it leaves no more than this share of the words with no term.
	mostEmpty = 0.05
	// A smaller α is slow, and helps only rows that no atom suits.
	leastFittingAlpha = 0.05
)

// fittingAlpha tries DefaultAlpha on a sample of a readable basis's top words. If it leaves many with no term,
// the result is an α that gives nearly all of them some. Otherwise it is 0.
func (t *Top) fittingAlpha(b *model.Model) float64 {
	words, raw, alpha := t.Words, t.Vectors, DefaultAlpha
	space, atoms := NewSpace(b), b.Atoms.Slice(b.Meta.Axes, b.Atoms.Rows)
	bars := basis.NewBars(b.Labels[b.Meta.Axes:], b.Meta.Lexicon)
	lengths := basis.Lengths(0, atoms.Rows)
	// The α that would empty each code. A search stops at the first atom that shows it to be over α.
	emptying := make([]float64, min(alphaSample, len(words)))
	parallel.Chunks(len(emptying), 8, func(from, to int) {
		for k := from; k < to; k++ {
			i := k * len(words) / len(emptying)
			v, barred := space.Split(raw[i]), bars.Of(words[i])
			if v.Length == 0 {
				emptying[k] = math.Inf(1)
			}
			for j := 0; j < atoms.Rows && emptying[k] <= alpha; j++ {
				if !slices.Contains(barred, int32(j)) {
					emptying[k] = max(emptying[k], 2*float64(lengths[j])*simd.Dot(v.Signal, atoms.Row(j)))
				}
			}
		}
	})
	slices.Sort(emptying)
	empty, _ := slices.BinarySearch(emptying, alpha)
	if float64(empty) <= mostEmpty*float64(len(emptying)) {
		return 0
	}
	// Little lower than it must be: the words that need it are mostly fragments, and all others gain noise.
	const margin = 0.95
	hardest := emptying[int(mostEmpty/2*float64(len(emptying)))]
	return max(math.Floor(100*margin*hardest)/100, leastFittingAlpha)
}
