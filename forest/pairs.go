package forest

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/matrix"
)

// Tokens that are counted at once, at 8 bytes each. Every block rewrites all pairs, so
// blocks grow with those, up to what an int32 can index. Tests lower the first.
var leastBlock, mostBlock = 1 << 23, 1 << 30

// pairCounter sorts a block of tokens by word, then adds up one word's neighbours at a time in a
// dense row that stays in cache. A hash table of pairs would miss the cache on every one.
type pairCounter struct {
	words   int
	weights []float64       // by distance, from 1
	bands   []matrix.Sparse // of linear.BandRows rows
	pairs   int
	tallies sync.Pool
}

func (c *corpus) countPairs(ctx context.Context, mappings []mapping, words int) (matrix.Sparse, error) {
	p := &pairCounter{words: words, bands: make([]matrix.Sparse, (words+linear.BandRows-1)/linear.BandRows)}
	p.tallies.New = func() any { return &tally{make([]float64, words), make([]uint64, (words+63)/64)} }
	for nearness := c.Window; nearness > 0; nearness-- {
		if c.Flat {
			p.weights = append(p.weights, 1)
		} else {
			p.weights = append(p.weights, float64(nearness)/float64(c.Window))
		}
	}
	// A block's first and last Window tokens are only neighbours, and belong to the blocks beside it.
	margin := slices.Repeat([]int32{lineEnd}, c.Window)
	block := append(make([]int32, 0, min(c.length, leastBlock)+2*c.Window), margin...)
	rng := rand.NewPCG(1, 1) // not the trainer's seed, so that saved counts serve every run
	err := c.replay(func(tokens []int32, share float64) error {
		observe.Stage(c.Progress, "count")(share)
		for _, token := range tokens {
			if token == lineEnd {
				block = append(block, lineEnd)
			} else if f := mappings[token]; uint32(rng.Uint64()) <= f.keep {
				block = append(block, f.row)
			}
			if len(block) >= 2*c.Window+min(max(leastBlock, p.pairs/2), mostBlock) {
				p.add(block)
				block = append(block[:0], block[len(block)-2*c.Window:]...)
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return matrix.Sparse{}, err
	}
	p.add(append(block, margin...))
	return linear.Bands(words, words, func(from, _ int) matrix.Sparse { return p.bands[from/linear.BandRows] }), nil
}

func (p *pairCounter) add(block []int32) {
	starts, positions := p.index(block)
	parallel.Chunks(p.words, linear.BandRows, func(from, to int) {
		t := p.tallies.Get().(*tally)
		defer p.tallies.Put(t)
		old := p.bands[from/linear.BandRows]
		most := len(old.Data) // values, so that the band never has to grow
		for word := from; word < to; word++ {
			most += min(2*len(p.weights)*int(starts[word+1]-starts[word]), p.words)
		}
		band := matrix.NewSparse(to-from, p.words, min(most, (to-from)*p.words))
		for word := from; word < to; word++ {
			if old.Rows() > 0 {
				others, counts := old.Row(word - from)
				for k, other := range others {
					t.add(other, float64(counts[k]))
				}
			}
			for _, position := range positions[starts[word]:starts[word+1]] {
				t.addWindow(block, int(position), -1, p.weights)
				t.addWindow(block, int(position), +1, p.weights)
			}
			t.flush(&band)
		}
		p.bands[from/linear.BandRows] = band
	})
	p.pairs = 0
	for _, band := range p.bands {
		p.pairs += len(band.Data)
	}
}

// index lists the positions of word w, outside the margins, at positions[starts[w]:starts[w+1]].
func (p *pairCounter) index(block []int32) (starts, positions []int32) {
	window := len(p.weights)
	inner := block[window : len(block)-window]
	next := make([]int32, p.words+3) // at word+1; line ends go first
	for _, word := range inner {
		next[word+2]++
	}
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	positions = make([]int32, len(inner))
	for i, word := range inner {
		positions[next[word+1]] = int32(window + i)
		next[word+1]++
	}
	return next, positions
}

// tally is one word's counts, with a bit for each that is not zero. A linear.Accumulator counts 15% slower.
type tally struct {
	counts []float64
	marks  []uint64
}

func (t *tally) add(word int32, count float64) {
	t.counts[word] += count
	t.marks[word>>6] |= 1 << (word & 63)
}

func (t *tally) addWindow(block []int32, position, direction int, weights []float64) {
	for _, weight := range weights {
		position += direction
		if block[position] == lineEnd {
			return
		}
		t.add(block[position], weight)
	}
}

// flush moves the counts to a new row.
func (t *tally) flush(rows *matrix.Sparse) {
	for i, marks := range t.marks {
		for ; marks != 0; marks &= marks - 1 {
			word := i<<6 + bits.TrailingZeros64(marks)
			rows.Add(int32(word), float32(t.counts[word]))
			t.counts[word] = 0
		}
	}
	clear(t.marks)
	rows.EndRow()
}
