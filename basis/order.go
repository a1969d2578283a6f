package basis

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/stat"

	"github.com/wordeq/wordeq/internal/simd"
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
	places, lengths, ranks := make([]float64, len(words)), make([]float64, len(words)), englishRanks(words)
	for i, word := range words {
		places[i], lengths[i], ranks[i] = math.Log(float64(i+1)), float64(utf8.RuneCountInString(word)), math.Log(ranks[i])
	}
	// A shuffled list passes four standard errors once in 30,000 tries.
	chance := 4 / math.Sqrt(float64(len(words)))
	return stat.Correlation(places, ranks, nil) > chance || stat.Correlation(places, lengths, nil) > chance
}

// RankEnglish returns the positions of words by their frequency in English, unknown ones last.
func RankEnglish(words []string) []int32 {
	order, ranks := simd.Sequence(len(words)), englishRanks(words)
	slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(ranks[i], ranks[j]) })
	return order
}

func englishRanks(words []string) []float64 {
	table, ranks := english().lookup(words), make([]float64, len(words))
	for i, word := range words {
		ranks[i] = float64(cmp.Or(int(table[word].rank), len(english().tags)+1))
	}
	return ranks
}
