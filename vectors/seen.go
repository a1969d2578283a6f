package vectors

import (
	"hash/maphash"
	"math/bits"

	"github.com/wordeq/wordeq/internal/parallel"
)

// fingerprint stands for a word. Among maxRows words, two share one with a chance of 10⁻²².
type fingerprint [2]uint64

var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func fingerprintOf(word string) fingerprint {
	return fingerprint{maphash.String(seeds[0], word), maphash.String(seeds[1], word) | 1}
}

// wordSet finds repeated words, which is the one step of reading that must go word by word. A map
// of millions of strings takes several times as long, and the collector has to walk it.
type wordSet struct {
	slots []fingerprint // a power of two of them, probed linearly; zero is empty
	count int
	sink  uint64 // keeps the loads of prefetch from being compiled away
}

// reserve makes room for more words. It believes a file's promise only as far as the words so far
// bear it out, but that spares most of the rehashing.
func (s *wordSet) reserve(more, promised int) {
	const trust = 16
	if 3*len(s.slots) >= 4*(s.count+more) {
		return
	}
	words := max(s.count+more, min(promised, trust*s.count))
	size := 1 << bits.Len(uint(4*words/3))
	old := s.slots
	*s = wordSet{slots: make([]fingerprint, size)}
	// New pages cost more than the words that go in them, so all cores take those faults.
	parallel.Chunks(size, 1<<16, func(from, to int) { clear(s.slots[from:to]) })
	for _, f := range old {
		if f[1] != 0 {
			s.add(f)
		}
	}
}

// prefetch loads the words' slots, so that their cache misses overlap.
func (s *wordSet) prefetch(words []fingerprint) {
	last, sum := uint64(len(s.slots)-1), uint64(0)
	for _, f := range words {
		sum += s.slots[f[0]&last][1]
	}
	s.sink = sum
}

// add reports whether a word is new. There must be room for it.
func (s *wordSet) add(f fingerprint) bool {
	last := uint64(len(s.slots) - 1)
	for i := f[0] & last; s.slots[i] != f; i = (i + 1) & last {
		if s.slots[i][1] == 0 {
			s.slots[i] = f
			s.count++
			return true
		}
	}
	return false
}
