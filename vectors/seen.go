package vectors

import "hash/maphash"

// fingerprint stands for a word. Among MaxRows words, two share one with a chance of 10⁻²².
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
}

// reserve makes room for more words.
func (s *wordSet) reserve(more int) {
	size := max(len(s.slots), 1024)
	for 3*size < 4*(s.count+more) {
		size *= 2
	}
	if size == len(s.slots) {
		return
	}
	old := s.slots
	*s = wordSet{slots: make([]fingerprint, size)}
	for _, f := range old {
		if f[1] != 0 {
			s.add(f)
		}
	}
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
