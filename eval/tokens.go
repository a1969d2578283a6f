package eval

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Longer runs of letters are cut, so that no text takes more than linear time.
const longestWord = 256 // bytes

var tidy = strings.NewReplacer("<BR />", " ", "<BR/>", " ", "<BR>", " ", "’", "'")

// tokens appends the rows of a text's words to dst, and counts those that the space lacks.
// It splits only what the space does not know whole, so that "U.S." and tokenised text survive.
func (s *Space) tokens(dst []int32, text string) (rows []int32, unknown int) {
	first := s.first()
	take := func(token string) bool {
		row, ok := first[token]
		if ok {
			dst = append(dst, row)
		}
		return ok
	}
	for rest := range strings.FieldsSeq(tidy.Replace(strings.ToUpper(asUTF8(text)))) {
		rest = fold(rest)
		if take(rest) {
			continue
		}
		for rest != "" {
			end := wordEnd(rest[:min(len(rest), longestWord)])
			if !take(rest[:end]) {
				end = stemEnd(rest[:end])
				if !take(rest[:end]) {
					unknown++
				}
			}
			rest = rest[end:]
		}
	}
	return dst, unknown
}

// wordEnd returns the length of the first run of letters, digits and apostrophes, or else of the first character.
func wordEnd(text string) int {
	_, size := utf8.DecodeRuneInString(text)
	end := strings.IndexFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '\''
	})
	if end < 0 {
		return len(text)
	}
	return max(end, size)
}

// stemEnd cuts DIDN'T after DID, SHE'S after SHE, and 'QUOTED after its apostrophe.
func stemEnd(word string) int {
	switch at := strings.IndexByte(word, '\''); {
	case at < 0:
		return len(word)
	case at > 1 && word[at-1:] == "N'T":
		return at - 1
	default:
		return max(at, 1)
	}
}
