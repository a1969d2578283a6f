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

	"github.com/wordeq/wordeq/internal/basis"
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
	var characters []string // which BERT has before its words
	for r := '一'; r < '一'+1000; r++ {
		characters = append(characters, string(r))
	}
	bert := slices.Concat(characters, native[:3000])
	if !basis.ByFrequency(bert) {
		t.Error("characters before a list by frequency fail")
	}
	slices.Reverse(bert)
	if basis.ByFrequency(bert) {
		t.Error("a reversed list passes if characters follow it")
	}
	var bySound []string // with the longer words last, as Japanese has its kana
	for i, k := range rand.New(rand.NewPCG(2, 2)).Perm(len(characters)) {
		for _, next := range characters[:4] {
			bySound = append(bySound, characters[k]+strings.Repeat(next, 1+i/300))
		}
	}
	if basis.ByFrequency(bySound) {
		t.Error("a dictionary that goes by sound passes")
	}
	loans := slices.Concat(native[:6000], foreign[:3000])
	for i, word := range loans[6000:] {
		loans[6000+i] = string([]rune(word)[:1]) + "ơ"
	}
	if basis.ByFrequency(loans) {
		t.Error("a reversed list of short words passes by its loan words")
	}
	afterStopWords := slices.Clone(native)
	if shuffle(afterStopWords[200:]); basis.ByFrequency(afterStopWords) {
		t.Error("stop words before a shuffled list pass")
	}
}
