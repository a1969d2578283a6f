package features

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
)

const (
	// A vocabulary's rarer words seldom have a stem that these lack, and each takes time to stem.
	stemmedWords = 50_000

	unknown, ignored = -1, -2 // in place of a row
)

// rules say which row a token gets.
type rules struct {
	plain   bool // the row of its most frequent spelling, and no other rule
	english bool // the rules for English stems and contractions hold
	hasAtom func(word string) bool
}

// vocabulary finds the rows of tokens.
type vocabulary struct {
	rules
	words []string
	order []int32          // the rows that are in use, the most frequent first
	first map[string]int32 // the most frequent row of each folded spelling
	next  []int32          // for each row, the next with its folded spelling, or unknown
	// within and opening give the row that counts when a row's word is met within a sentence, or first in one.
	within, opening []int32
	stems           func() map[string]int32
}

func newVocabulary(words []string, top int, r rules) *vocabulary {
	order := basis.Rank(words)
	if order == nil {
		order = simd.Sequence(len(words))
	}
	order = order[:min(top, len(order))]
	v := &vocabulary{rules: r, words: words, order: order, first: make(map[string]int32, len(order)), next: make([]int32, len(words))}
	for _, row := range slices.Backward(order) {
		folded := spelling.Fold(words[row])
		v.next[row] = v.find([]byte(folded))
		v.first[folded] = row
	}
	if !r.plain {
		v.chooseRows()
		v.stems = sync.OnceValue(v.findStems)
	}
	return v
}

// chooseRows leaves out what would only bring noise to a text, unless it has an atom.
func (v *vocabulary) chooseRows() {
	v.within, v.opening = make([]int32, len(v.words)), make([]int32, len(v.words))
	for _, first := range v.first {
		for row := first; row != unknown; row = v.next[row] {
			v.within[row], v.opening[row] = row, row
			switch word := v.words[row]; {
			case isPunctuation(word) && !v.hasAtom(word): // the equation of a comma is a list of unrelated words
				v.within[row], v.opening[row] = ignored, ignored
			case row != first && isCapitalised(word) && !v.hasAtom(word):
				v.opening[row] = first
			}
		}
	}
	// The equations of these two are as poor, and they are among the commonest tokens.
	for ending, meaning := range map[string]int32{"N'T": v.find([]byte("NOT")), "'S": ignored} {
		for row := v.find([]byte(ending)); v.english && row != unknown && meaning != unknown; row = v.next[row] {
			v.within[row], v.opening[row] = meaning, meaning
		}
	}
}

func (v *vocabulary) findStems() map[string]int32 {
	stems := map[string]int32{}
	for _, row := range slices.Backward(v.order[:min(stemmedWords, len(v.order))]) {
		if word := v.words[row]; isLowerASCII(word) {
			stems[basis.Stem(word)] = row
		}
	}
	return stems
}

func (v *vocabulary) find(folded []byte) int32 {
	if row, ok := v.first[string(folded)]; ok {
		return row
	}
	return unknown
}

// row returns the row of a token as it is spelled, or else of its most frequent spelling.
func (v *vocabulary) row(token string, opensSentence bool) int32 {
	var buffer [32]byte
	row := v.find(appendFolded(buffer[:0], token))
	if row == unknown || v.plain {
		return row
	}
	if v.next[row] != unknown {
		for other := row; other != unknown; other = v.next[other] {
			if v.words[other] == token {
				row = other
				break
			}
		}
	}
	if opensSentence {
		return v.opening[row]
	}
	return v.within[row]
}

// standIn returns a row for a token that has none: that of entertaining for entertainingly.
func (v *vocabulary) standIn(token string) int32 {
	switch {
	case v.plain:
	case isPunctuation(token):
		return ignored
	case v.english && isLowerASCII(token): // a name has nothing to do with its stem
		if row, ok := v.stems()[basis.Stem(token)]; ok {
			return row
		}
	}
	return unknown
}

// appendFolded appends spelling.Fold(token), with no allocation if that is ASCII.
func appendFolded(dst []byte, token string) []byte {
	for i := range len(token) {
		c := token[i]
		if c >= utf8.RuneSelf {
			return append(dst[:len(dst)-i], spelling.Fold(token)...)
		}
		if 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
		}
		dst = append(dst, c)
	}
	return dst
}

// isPunctuation counts $ and + too, but no symbol beyond ASCII, since an emoji has a meaning.
func isPunctuation(token string) bool {
	return !strings.ContainsFunc(token, func(r rune) bool { return !unicode.IsPunct(r) && (r >= utf8.RuneSelf || !unicode.IsSymbol(r)) })
}

func isCapitalised(word string) bool {
	initial, size := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(initial) && !strings.ContainsFunc(word[size:], unicode.IsUpper)
}

func isLowerASCII(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}
