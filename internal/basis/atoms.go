package basis

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/affix"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
)

const (
	// Two spellings whose cosine is under this have meanings of their own, as Apple and apple do.
	homographCosine = 0.6
	// Of two that mean the same, the one in small letters is the atom if it is in these first rows, as county is,
	commonRows = 10_000
	// or if it is less than this many times as far down the list as the other.
	mostRowRatio = 3
	// Past this rank in English, a single letter or a word of two small ones is a scrap, such as lt or ng.
	rarestShortWord = 1000
	// Past this one, a word that the dictionary lacks is often cut short, as Acad is.
	rarestUnlistedWord = 30_000
)

var (
	contentTags  = strings.Fields("NOUN VERB ADJ ADV PROPN NUM")
	negatedVerbs = strings.Fields("aren couldn didn doesn hadn hasn isn shouldn wasn weren wouldn")
)

// atomFilter returns a test of whether a word would make a readable dimension. It is the
// strictest that suits the vocabulary, since names may be letters, ids or anything else.
func (o Options) atomFilter(words []string, lexicon string) func(word string) bool {
	if o.Lexicon != nil && !o.NoGrammar {
		tags := o.Lexicon.lookup(words)
		return func(word string) bool { return slices.Contains(contentTags, tags[word].pos) }
	}
	wordLike := count(words, isWordOrNumber)
	switch {
	case wordLike <= len(words)/10:
		return func(word string) bool { return word != "" }
	case lexicon != englishLexicon || count(words, isEnglishAtom) < wordLike*3/4:
		return isWordOrNumber
	case count(words, spelling.IsFragment) > len(words)/100:
		isStump := stumpFinder()
		return func(word string) bool { return isEnglishAtom(word) && !isStump(word) }
	}
	return isEnglishAtom
}

func count(words []string, test func(word string) bool) (n int) {
	for _, word := range words {
		if test(word) {
			n++
		}
	}
	return n
}

// isEnglishAtom refuses stray letters, contractions such as THEY'RE and damaged text, which would
// enter equations for their looks alone.
func isEnglishAtom(word string) bool {
	if !isWordOrNumber(word) || strings.ContainsFunc(word, isOddInAWord) {
		return false
	}
	if length := utf8.RuneCountInString(word); isWord(word) && length <= 2 {
		rank := english().tags[word].rank
		isScrap := length == 1 || word == strings.ToLower(word)
		return !isScrap || rank > 0 && rank <= rarestShortWord
	}
	return true
}

func isOddInAWord(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("&,._+- ", r)
}

// stumpFinder returns a test for tokens that are no English word but the start of one, such as sacrific and didn.
func stumpFinder() func(token string) bool {
	all := english().folded()
	sorted := slices.Sorted(maps.Keys(all))
	return func(token string) bool {
		token = strings.ToLower(token)
		if t, known := all[token]; known && (t.listed || t.rank <= rarestUnlistedWord) {
			return slices.Contains(negatedVerbs, token)
		}
		next, found := slices.BinarySearch(sorted, token)
		if found {
			next++
		}
		return isWord(token) && next < len(sorted) && strings.HasPrefix(sorted[next], token) || slices.Contains(negatedVerbs, token)
	}
}

func isWordOrNumber(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return unicode.IsLetter(first) || unicode.IsDigit(first)
}

// atomRows returns the rows of the word atoms, in the order of their lemmas' most frequent forms.
// isLemma is nil unless links give the lemmas.
func (v vocabulary) atomRows(lexicon string, isLemma []bool, allowed func(word string) bool) []int32 {
	if isLemma != nil {
		return slices.DeleteFunc(simd.Sequence(len(v.words)), func(row int32) bool { return !isLemma[row] || !allowed(v.words[row]) })
	}
	lemmas := lemmasOf(lexicon)
	var roots []string
	families := make(map[string][]int32, len(v.words))
	spelled := make(map[string]string, len(v.words)) // the most frequent root of those that differ only in accents
	for i, word := range v.words {
		if !allowed(word) {
			continue
		}
		root := lemmas.root(affix.Fold(word), true)
		if lexicon == englishLexicon { // elsewhere, an accent may make another word
			plain := affix.Plain(root)
			root = cmp.Or(spelled[plain], root)
			spelled[plain] = root
		}
		if families[root] == nil {
			roots = append(roots, root)
		}
		families[root] = append(families[root], int32(i))
	}

	var rows []int32
	for _, root := range roots {
		family := families[root]
		// The lemma itself, or failing that its most frequent form.
		first := family[max(slices.IndexFunc(family, func(i int32) bool { return affix.Fold(v.words[i]) == root }), 0)]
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
	switch {
	case k < 0 || family[k] == first:
	case simd.Dot(v.vectors.Row(int(first)), v.vectors.Row(int(family[k]))) < homographCosine:
		return append(rows, first, family[k])
	case family[k] < max(mostRowRatio*first, commonRows):
		return append(rows, family[k])
	}
	return append(rows, first)
}
