package basis

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/stat"
)

// ByFrequency reports whether words seem to be listed most frequent first. In such a list
// their English ranks rise along it, and in any language so do their lengths.
func ByFrequency(words []string) bool {
	rising := 0
	for i := 1; i < len(words); i++ {
		if words[i-1] < words[i] || strings.ToLower(words[i-1]) < strings.ToLower(words[i]) {
			rising++
		}
	}
	// Either comparison holds for half of the neighbours by chance, and both for all when sorted.
	if share := float64(rising) / float64(len(words)); share > 0.9 || share < 0.1 {
		return false
	}
	table := english().lookup(words)
	places, lengths, ranks := make([]float64, len(words)), make([]float64, len(words)), make([]float64, len(words))
	for i, word := range words {
		places[i], lengths[i] = math.Log(float64(i+1)), float64(utf8.RuneCountInString(word))
		ranks[i] = math.Log(float64(cmp.Or(int(table[word].rank), len(english().tags)+1)))
	}
	// A shuffled list passes four standard errors once in 30,000 tries.
	chance := 4 / math.Sqrt(float64(len(words)))
	return stat.Correlation(places, ranks, nil) > chance || stat.Correlation(places, lengths, nil) > chance
}

// Frequencies says how frequent words are, in any unit. It lacks the rarest.
type Frequencies map[string]float64

// Sort reorders positions in words, the most frequent first and the unknown last. Ties stay
// as they were. It returns how many are known.
func (f Frequencies) Sort(order []int32, words []string) (known int) {
	counts := make([]float64, len(words))
	for i, word := range words {
		count, listed := f[word]
		if counts[i] = math.Inf(-1); listed {
			counts[i], known = count, known+1
		}
	}
	slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(counts[j], counts[i]) })
	return known
}

// EnglishFrequencies returns those of the built-in table, or nil if the words, which may be in any
// order, are not English. Ranked by English, another language would be led by its loan words.
func EnglishFrequencies(words []string) Frequencies {
	// A large vocabulary is mostly rare words, which no dictionary lists, but it has nearly all
	// of the common ones. The web text of other languages has many of them too.
	const mostCommon, leastCommonShare = 20_000, 0.9
	table, f := english().lookup(words), Frequencies{}
	isCommon := func(word string, t tag) bool {
		return int(t.rank) <= min(len(words)/4, mostCommon) && english().allowsAtom(word, t)
	}
	var spelled, listed, common, allCommon float64
	for _, word := range words {
		t := table[word]
		if t.rank > 0 {
			f[word] = -float64(t.rank)
		}
		if isWord(word) {
			spelled, listed, common = spelled+1, listed+one(t.listed), common+one(isCommon(word, t))
		}
	}
	for word, t := range table {
		allCommon += one(isCommon(word, t))
	}
	if listed <= leastCoverage*spelled && common <= leastCommonShare*allCommon {
		return nil
	}
	return f
}

func one(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
