// Package spelling writes words so that files and terminals can hold them, and finds the word that a user meant.
package spelling

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/wordeq/wordeq/internal/top"
)

// Index returns the place of a word in a list, or -1. The word may be written as [Escape] would,
// which is the way to type one with invalid bytes.
func Index(words []string, word string) int {
	i := slices.Index(words, word)
	if raw := Unescape(word); i < 0 && raw != word {
		return slices.Index(words, raw)
	}
	return i
}

// Try formats suggestions as the end of a message.
func Try(suggestions []string) string {
	if len(suggestions) == 0 {
		return ""
	}
	return "; try " + Printable(strings.Join(suggestions, ", "))
}

// Suggest is [Speller.Suggest] for one word.
func Suggest(words []string, word string) []string { return NewSpeller(words).Suggest(word) }

// Speller finds close spellings in a list of words.
type Speller struct {
	words    []string
	outlines []outline
}

// NewSpeller reads every word once, so that a search reads only the likely ones.
func NewSpeller(words []string) Speller {
	s := Speller{words, make([]outline, len(words))}
	for i, word := range words {
		s.outlines[i] = outlineOf(word)
	}
	return s
}

// Suggest returns the closest spellings, whatever their case. Two swapped letters are
// the closest. Of equally close words, those that start in the same case come first, then the earlier.
func (s Speller) Suggest(word string) []string {
	const most, longest = 5, 40 // a longer name is a sentence, for which edit distances are slow and seldom help
	lower := strings.ToLower(word)
	typed := outlineOf(lower)
	if typed.length > longest {
		return nil
	}
	mostEdits := min(int(typed.length)/3, 2)
	closest := top.List[string]{N: most}
	for i, o := range s.outlines {
		if o.leastEdits(typed) > mostEdits {
			continue
		}
		other := s.words[i]
		distance := editDistance(lower, strings.ToLower(other))
		if distance > float64(mostEdits) {
			continue
		}
		if IsCapitalised(other) != IsCapitalised(word) {
			distance += 0.25
		}
		closest.Add(-distance, func() string { return other })
	}
	return append([]string(nil), closest.Items()...) // nil if there are none
}

// editDistance is Levenshtein's, except that a swap of two adjacent letters alone is half an edit.
func editDistance(a, b string) float64 {
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && len(a) == len(b) {
		swapped := []rune(a)
		for i := range len(swapped) - 1 {
			slices.Reverse(swapped[i : i+2])
			if string(swapped) == b {
				return 0.5
			}
			slices.Reverse(swapped[i : i+2])
		}
	}
	return float64(edits)
}

// IsCapitalised reports whether a word starts with a capital letter.
func IsCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// outline is enough of a word to rule out most others cheaply.
type outline struct {
	length  int32
	letters uint32 // a set of its letters, hashed in lower case
}

func outlineOf(word string) (o outline) {
	for _, r := range word {
		if r > unicode.MaxASCII { // in ASCII both cases have the same low bits
			r = unicode.ToLower(r)
		}
		o = outline{o.length + 1, o.letters | 1<<(r&31)}
	}
	return o
}

// leastEdits is a lower bound on the edit distance, since an edit adds and removes at most one letter.
func (a outline) leastEdits(b outline) int {
	return max(int(a.length-b.length), int(b.length-a.length), bits.OnesCount32(a.letters&^b.letters), bits.OnesCount32(b.letters&^a.letters))
}

// Complete returns up to n words of a list that start with a prefix, whatever its case: the prefix
// itself if it is there, then the others in the list's order. One that starts in another case counts
// as four times as far down, so "hurrica" gives hurricane before Hurricane, but "fra" still France.
func Complete(list []string, prefix string, n int) []string {
	const otherCase = 4
	first, matches := top.List[string]{N: n}, 0
	if slices.Contains(list, prefix) {
		first.Add(0, func() string { return prefix })
		matches++
	}
	for i, end := 0, len(list); i < end; i++ {
		word := list[i]
		if len(word) < len(prefix) || !strings.EqualFold(word[:len(prefix)], prefix) || word == prefix {
			continue
		}
		place := i + 1
		if !strings.HasPrefix(word, prefix) {
			place *= otherCase
		}
		first.Add(-float64(place), func() string { return word })
		matches++
		if matches == n { // no word past that can beat these
			end = min(end, otherCase*(i+1))
		}
	}
	return first.Items()
}
