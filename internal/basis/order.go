package basis

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/stat"

	"github.com/wordeq/wordeq/internal/simd"
)

const (
	// OrderSample is how many of a list's first words ByFrequency looks at.
	OrderSample = 30_000
	// In lists by frequency, the log of a word's place correlates with the log of its English rank
	// by 0.2 or more, and with its length by 0.1 or more. Far weaker trends are accidents.
	leastRankTrend, leastLengthTrend = 0.15, 0.05
	// By chance half of all pairs rise, and at most half have one length.
	sortedShare = 0.8
)

// ByFrequency reports whether words seem to be listed most frequent first. In such a list
// their English ranks rise along it, and in any language so do their lengths.
func ByFrequency(words []string) bool {
	// Special tokens, signs and single letters often come first, whatever the order of the rest.
	words = slices.DeleteFunc(slices.Clone(words[:min(len(words), OrderSample)]), func(word string) bool { return !isWord(word) || len(word) < 2 })
	isCharacter := func(word string) bool { return utf8.RuneCountInString(word) == 1 }
	longer := slices.DeleteFunc(slices.Clone(words), isCharacter)
	if 2*count(longer, func(word string) bool { return word[0] < utf8.RuneSelf }) > len(longer) { // mostly Latin, where a tokenizer lists the characters of every script
		words = longer
	}
	if isAlphabetical(words) || isByInitial(words) || isByLength(words) {
		return false
	}
	table, ranked := english().lookup(words), 0
	lengths, ranks := make([]float64, len(words)), make([]float64, len(words))
	for i, word := range words {
		rank := int(table[word].rank)
		lengths[i] = float64(utf8.RuneCountInString(word))
		ranks[i] = math.Log(float64(cmp.Or(rank, len(english().tags)+1)))
		ranked += min(rank, 1)
	}
	if 2*ranked <= len(words) {
		return rises(lengths, 0, leastLengthTrend)
	}
	if rises(reversed(lengths), 0, leastRankTrend) { // another language, whose rare words are English
		return false
	}
	// Stop words may stand before any order, so the trend must go on after them.
	return rises(ranks, len(words)/10, leastRankTrend) || rises(lengths, len(words)/10, leastRankTrend)
}

// rises reports whether values, from a place on, rise with the log of their place. Those that are
// low at both ends, as lengths are where rare words are single characters, must be lower at the start.
func rises(values []float64, from int, least float64) bool {
	places := make([]float64, len(values))
	for i := range places {
		places[i] = math.Log(float64(i + 1))
	}
	chance := 4 / math.Sqrt(float64(len(values)-from)) // a shuffled list passes that once in 30,000 tries
	trend := stat.Correlation(places[from:], values[from:], nil)
	backwards := stat.Correlation(places[from:], reversed(values)[from:], nil)
	return trend > max(chance, least) && (trend >= backwards || math.IsNaN(backwards))
}

func reversed(values []float64) []float64 {
	values = slices.Clone(values)
	slices.Reverse(values)
	return values
}

// isAlphabetical knows the order of bytes or of a dictionary, forwards or backwards, whole or in
// long blocks. Any locale's agrees with one of those for most pairs. Words with equal counts may be
// sorted in a list by frequency too, so it compares words that lie far apart, and not the rarest.
func isAlphabetical(words []string) bool {
	const samples = 500
	from, to, apart := len(words)/8, 3*len(words)/8, len(words)/50+1
	for _, key := range []func(string) string{strings.Clone, bareLetters} {
		var rising, falling float64
		for i := from; i < to; i += len(words)/(4*samples) + 1 {
			a, b := key(words[i]), key(words[i+apart])
			rising += one(a < b)
			falling += one(a > b)
		}
		if max(rising, falling) > sortedShare*(rising+falling) {
			return true
		}
	}
	return false
}

// isByInitial reports whether words with the same first character stand together, as they do in a
// dictionary that goes by sound or by strokes.
func isByInitial(words []string) bool {
	first := map[rune]int{}
	var repeats, near float64
	for i, word := range words {
		initial, _ := utf8.DecodeRuneInString(word)
		start, seen := first[initial]
		if !seen {
			first[initial] = i
			continue
		}
		repeats++
		near += one(i-start < len(words)/8)
	}
	return near > sortedShare*repeats
}

// bareLetters drops case, accents and punctuation, as a dictionary does at first.
func bareLetters(word string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

func isByLength(words []string) bool {
	var sameBytes, sameRunes float64
	for i := 1; i < len(words); i++ {
		sameBytes += one(len(words[i]) == len(words[i-1]))
		sameRunes += one(utf8.RuneCountInString(words[i]) == utf8.RuneCountInString(words[i-1]))
	}
	return max(sameBytes, sameRunes) > sortedShare*float64(len(words))
}

// Frequencies says how frequent words are, in any unit. It lacks the rarest.
type Frequencies map[string]float64

// Sort reorders positions in words, the most frequent first and the unknown last. Ties stay
// as they were. It returns how many are known.
func (f Frequencies) Sort(order []int32, words []string) (known int) {
	counts := make([]float64, len(words))
	for i, word := range words {
		count, listed := f[word]
		if listed {
			known++
		} else {
			count = math.Inf(-1)
		}
		counts[i] = count
	}
	slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(counts[j], counts[i]) })
	return known
}

// Rank returns the positions of words from the most frequent down, or nil if that is their order
// already. English goes by the built-in ranks. Words with none follow, those with fewer capitals
// and then the shorter first, so the result does not depend on the order that they came in.
func Rank(words []string) []int32 {
	if ByFrequency(words) {
		return nil
	}
	order, capitals := simd.Sequence(len(words)), make([]int, len(words))
	for i, word := range words {
		for _, r := range word {
			capitals[i] += int(one(unicode.IsUpper(r)))
		}
	}
	slices.SortStableFunc(order, func(i, j int32) int {
		if c := cmp.Or(capitals[i]-capitals[j], len(words[i])-len(words[j])); c != 0 {
			return c
		}
		return strings.Compare(words[i], words[j])
	})
	EnglishFrequencies(words).Sort(order, words)
	return order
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
			spelled++
			listed += one(t.listed)
			common += one(isCommon(word, t))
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
