package basis_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/wordeq/wordeq/basis"
)

func TestOnlyAListByFrequencyPassesForOne(t *testing.T) {
	shuffle := func(words []string) { rand.New(rand.NewPCG(1, 1)).Shuffle(len(words), reflect.Swapper(words)) }
	dictionary := func(words []string) { collate.New(language.English).SortStrings(words) }
	inBlocks := func(size int) func([]string) {
		return func(words []string) {
			shuffle(words)
			for block := range slices.Chunk(words, size) {
				slices.Sort(block)
			}
		}
	}
	byLength := func(length func(string) int) func([]string) {
		return func(words []string) {
			slices.SortStableFunc(words, func(a, b string) int { return length(a) - length(b) })
		}
	}
	orders := map[string]func([]string){
		"bytes": slices.Sort[[]string], "a dictionary": dictionary, "Swedish": collate.New(language.Swedish).SortStrings,
		"shuffled": shuffle, "the rarest first": slices.Reverse[[]string], "3 blocks": inBlocks(2700), "40 blocks": inBlocks(200),
		"bytes in length":        byLength(func(word string) int { return len(word) }),
		"letters in length":      byLength(utf8.RuneCountInString),
		"a dictionary backwards": func(words []string) { dictionary(words); slices.Reverse(words) },
		"sorted after its head":  func(words []string) { dictionary(words[300:]) },
		"without case": func(words []string) {
			slices.SortStableFunc(words, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
		},
	}
	var special []string
	for i := range 500 {
		special = append(special, fmt.Sprintf("<%d>", i))
	}
	native := english(t, 8000).words
	foreign, cipher := slices.Clone(native), strings.NewReplacer("a", "ö", "e", "a", "t", "k", "s", "š", "i", "u", "o", "é", "n", "z")
	for i, word := range foreign {
		foreign[i] = cipher.Replace(word)
	}
	for tongue, words := range map[string][]string{"English": native, "another language": foreign} {
		tied := slices.Clone(words) // as a small corpus gives them, with equal counts sorted
		for from := 200; from < len(tied); from += from / 20 {
			slices.Sort(tied[from:min(from+from/20, len(tied))])
		}
		if !basis.ByFrequency(words) || !basis.ByFrequency(tied) || !basis.ByFrequency(slices.Concat(special, words)) {
			t.Errorf("%s: a list by frequency fails", tongue)
		}
		for name, order := range orders {
			other := slices.Clone(words)
			order(other)
			if basis.ByFrequency(other) || basis.ByFrequency(slices.Concat(special, other)) {
				t.Errorf("%s: %s passes", tongue, name)
			}
		}
	}
	afterStopWords := slices.Clone(native)
	if shuffle(afterStopWords[200:]); basis.ByFrequency(afterStopWords) {
		t.Error("stop words before a shuffled list pass")
	}
}
