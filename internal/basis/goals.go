package basis

import (
	"math"
	"sync"

	"github.com/wordeq/wordeq/internal/simd"
)

// goal scores candidates by their rows of a table. No score may rise with a pick.
type goal interface {
	score(candidate int, row []int16) int64
	pick(candidate int, row []int16)
}

// spread is the paper's goal, on a table of the unit vectors v. An atom x scores Σᵥ |x·v| wᵥ, and
// its pick lowers each weight wᵥ to 1 − |x·v| if that is less.
type spread []int16

func newSpread(weights []float32) spread {
	s := make(spread, simd.Pad(len(weights)))
	for i, w := range weights {
		s[i] = int16(max(math.Round(float64(w)*simd.One), 0))
	}
	return s
}

func (s spread) score(_ int, row []int16) int64 { return simd.WeightedAbsSum(row, s) }
func (s spread) pick(_ int, row []int16)        { simd.LowerWeights(s, row) }

// coverThreshold is half of the paper's α. It is fixed so that one basis serves any α.
const coverThreshold = simd.One * 175 / 1000

// cover is facility location, on a table of the remainders y. Alone, an atom x would lower the lasso's
// objective by max(|x·y| − α/2, 0)². It scores what that adds, over all y, to the best pick so far.
type cover struct {
	own   []int32 // each candidate's own word, which may not use it
	best  []int32
	words simd.Marks
	spare sync.Pool // of *simd.Hits
}

func newCover(own []int32, words int) *cover {
	c := &cover{own: own, best: make([]int32, words), words: simd.NewMarks(words)}
	c.spare.New = func() any { return new(simd.NewHits(words)) }
	c.words.Fill(words)
	return c
}

func (c *cover) gains(candidate int, row []int16, visit func(word int, gain int32)) {
	hits := c.spare.Get().(*simd.Hits)
	defer c.spare.Put(hits)
	hits.Scan(c.words, row, -coverThreshold, coverThreshold)
	for word := range hits.All {
		if word != c.own[candidate] {
			excess := int32(max(row[word], -row[word])) - coverThreshold
			visit(int(word), excess*excess)
		}
	}
}

func (c *cover) score(candidate int, row []int16) (sum int64) {
	c.gains(candidate, row, func(word int, gain int32) { sum += int64(max(gain-c.best[word], 0)) })
	return sum
}

func (c *cover) pick(candidate int, row []int16) {
	c.gains(candidate, row, func(word int, gain int32) { c.best[word] = max(c.best[word], gain) })
}
