package basis

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/simd"
)

const (
	// Two spellings whose cosine is under this have meanings of their own, as Apple and apple do.
	homographCosine = 0.6
	// Of two that mean the same, the one in small letters is the atom unless it is this many times as far down the list.
	rarerSmall = 3
	// Past this rank in English, a word of two small letters is a scrap, such as lt or ng.
	rarestShortWord = 1000
)

var (
	contentTags = []string{"NOUN", "VERB", "ADJ", "ADV", "PROPN", "NUM"}
	// Contractions such as THEY'RE, and damaged text, would enter equations for their looks alone.
	englishSpelling = regexp.MustCompile(`^(I|a|\d|[\pL\d][\pL\pM\d&,._+-]+)$`)
)

// atomFilter returns a test of whether a word would make a readable dimension.
func (o Options) atomFilter(words []string, lexicon string) func(word string) bool {
	switch {
	case o.Lexicon != nil && !o.NoGrammar:
		tags := o.Lexicon.lookup(words)
		return func(word string) bool { return slices.Contains(contentTags, tags[word].pos) }
	case lexicon == englishLexicon:
		return isEnglishAtom
	case slices.ContainsFunc(words, isWordOrNumber):
		return isWordOrNumber
	}
	return func(word string) bool { return word != "" }
}

func isEnglishAtom(word string) bool {
	if len(word) == 2 && isWord(word) && word == strings.ToLower(word) {
		rank := english().tags[word].rank
		return rank > 0 && rank <= rarestShortWord
	}
	return englishSpelling.MatchString(word)
}

func isWordOrNumber(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return unicode.IsLetter(first) || unicode.IsDigit(first)
}

// atomRows returns the rows of the word atoms, in the order of their lemmas' most frequent forms.
func (v vocabulary) atomRows(lexicon string, allowed func(word string) bool) []int32 {
	lemmas := lemmasOf(lexicon)
	var roots []string
	families := make(map[string][]int32, len(v.words))
	for i, word := range v.words {
		if !allowed(word) {
			continue
		}
		root := lemmas.head(fold(word))
		if families[root] == nil {
			roots = append(roots, root)
		}
		families[root] = append(families[root], int32(i))
	}

	var rows []int32
	for _, root := range roots {
		family := families[root]
		// The lemma itself, or failing that its most frequent form.
		first := family[max(slices.IndexFunc(family, func(i int32) bool { return fold(v.words[i]) == root }), 0)]
		if lexicon != englishLexicon {
			rows = append(rows, first)
			continue
		}
		rows = v.appendSpellings(rows, first, family)
	}
	return rows
}

// appendSpellings takes a lemma's most frequent spelling. It appends that, or the one in small letters, or both.
func (v vocabulary) appendSpellings(rows []int32, first int32, family []int32) []int32 {
	small := strings.ToLower(v.words[first])
	k := slices.IndexFunc(family, func(i int32) bool { return v.words[i] == small })
	if k < 0 || family[k] == first {
		return append(rows, first)
	}
	switch {
	case simd.Dot(v.vectors.Row(int(first)), v.vectors.Row(int(family[k]))) < homographCosine:
		return append(rows, first, family[k])
	case family[k] < rarerSmall*first:
		return append(rows, family[k])
	}
	return append(rows, first)
}
