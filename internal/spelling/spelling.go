// Package spelling writes words so that files and terminals can hold them, and finds the word that a user meant.
package spelling

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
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
	type spelling struct {
		word     string
		distance float64
	}
	var near []spelling
	lower := strings.ToLower(word)
	typed := outlineOf(lower)
	if typed.length > longest {
		return nil
	}
	mostEdits := min(int(typed.length)/3, 2)
	for i, o := range s.outlines {
		if o.leastEdits(typed) > mostEdits {
			continue
		}
		other := s.words[i]
		distance := editDistance(lower, strings.ToLower(other))
		if distance > float64(mostEdits) {
			continue
		}
		if startsUpper(other) != startsUpper(word) {
			distance += 0.25
		}
		near = append(near, spelling{other, distance})
	}
	slices.SortStableFunc(near, func(a, b spelling) int { return cmp.Compare(a.distance, b.distance) })
	var suggestions []string
	for _, found := range near[:min(len(near), most)] {
		suggestions = append(suggestions, found.word)
	}
	return suggestions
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

func startsUpper(word string) bool {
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
func Complete(list []string, prefix string, n int) (words []string) {
	const otherCase = 4
	type match struct {
		word  string
		place int
	}
	var matches []match
	if slices.Contains(list, prefix) {
		matches = append(matches, match{prefix, 0})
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
		matches = append(matches, match{word, place})
		if len(matches) == n { // no word past that can beat these
			end = min(end, otherCase*(i+1))
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.place - b.place })
	for _, m := range matches[:min(n, len(matches))] {
		words = append(words, m.word)
	}
	return words
}
