package model

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"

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

// UnknownWordError reports a word that a model lacks.
type UnknownWordError struct {
	Word        string
	Suggestions []string // words of the model that are spelled much like it
}

func (e *UnknownWordError) Error() string {
	return fmt.Sprintf("%q is not in the model", e.Word) + Try(e.Suggestions)
}

// Try words suggestions as the end of a message.
func Try(suggestions []string) string {
	if len(suggestions) == 0 {
		return ""
	}
	return "; try " + Printable(strings.Join(suggestions, ", "))
}

// Suggest returns the closest spellings in a list whatever their case, the earlier first.
func Suggest(words []string, word string) []string {
	const most = 5
	word = strings.ToLower(word)
	length, letters := outline(word)
	byEdits := make([][]string, 1+min(length/3, 2))
	for _, other := range words {
		// An edit adds and removes at most one letter, which rules out most words cheaply.
		n, set := outline(other)
		if max(n-length, length-n, bits.OnesCount32(set&^letters), bits.OnesCount32(letters&^set)) >= len(byEdits) {
			continue
		}
		if edits := levenshtein.ComputeDistance(word, strings.ToLower(other)); edits < len(byEdits) {
			byEdits[edits] = append(byEdits[edits], other)
		}
	}
	near := slices.Concat(byEdits...)
	return near[:min(len(near), most)]
}

// outline counts a word's letters, and hashes them in lower case into a set.
func outline(word string) (length int, set uint32) {
	for _, r := range word {
		if r > unicode.MaxASCII { // in ASCII both cases have the same low bits
			r = unicode.ToLower(r)
		}
		length, set = length+1, set|1<<(r&31)
	}
	return length, set
}
