package vectors

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	byteLevelSpace     = "Ġ" // GPT-2 and its heirs
	sentencePieceSpace = "▁" // T5, Llama 2 and others
	continuation       = "##"
)

var specialToken = regexp.MustCompile(`^<.*\w.*>$`)

// spellTokens turns a tokenizer's notation into text, in BERT's manner: a token that starts a
// word is that word, so the lexicon knows it, and one that goes on from another starts with ##.
func spellTokens(tokens []string) []string {
	var decode func(string) string
	switch {
	case manyStartWith(tokens, byteLevelSpace):
		decode = decodeByteLevel
	case manyStartWith(tokens, sentencePieceSpace):
		decode = func(token string) string { return strings.ReplaceAll(token, sentencePieceSpace, " ") }
	default:
		return tokens
	}
	for i, token := range tokens {
		text := decode(token)
		word, spaced := strings.CutPrefix(text, " ")
		switch {
		case spaced && !startsBlank(word) && !strings.HasPrefix(word, continuation) && !specialToken.MatchString(word):
			tokens[i] = word
		case startsBlank(text) || specialToken.MatchString(text):
			tokens[i] = text // so that no two tokens get one name
		default:
			tokens[i] = continuation + text
		}
	}
	return tokens
}

func startsBlank(text string) bool { return text == "" || strings.ContainsAny(text[:1], " \t\r\n") }

// manyStartWith tells a notation from a letter: Ġ is also one of Maltese.
func manyStartWith(tokens []string, mark string) bool {
	count := 0
	for _, token := range tokens {
		if strings.HasPrefix(token, mark) {
			count++
		}
	}
	return count > len(tokens)/10
}

// byteOf maps a byte-level alphabet back. A visible Latin-1 character stands for its own byte,
// and the other bytes, in order, take the characters from U+0100 on.
var byteOf = func() map[rune]byte {
	bytes, next := map[rune]byte{}, rune(0x100)
	for b := range rune(0x100) {
		if b != ' ' && unicode.IsPrint(b) {
			bytes[b] = byte(b)
		} else {
			bytes[next], next = byte(b), next+1
		}
	}
	return bytes
}()

func decodeByteLevel(token string) string {
	var text []byte
	for _, r := range token {
		b, known := byteOf[r]
		if !known {
			return token // one added after training is plain text
		}
		text = append(text, b)
	}
	return string(text)
}
