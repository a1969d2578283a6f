package spelling

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// Fold gives all spellings of a word one form, in capitals: STRASSE for Straße, and one É for both ways to encode it.
func Fold(word string) string {
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf {
			return norm.NFC.String(strings.ToUpper(cases.Fold().String(norm.NFD.String(AsUTF8(word)))))
		}
	}
	return strings.ToUpper(word)
}

// AsUTF8 reads other bytes as Windows-1252, which holds the Latin-1 of TREC and of older word lists.
func AsUTF8(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // it takes every byte
	}
	return text
}
