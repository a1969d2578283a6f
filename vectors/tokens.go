package vectors

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/spelling"
)

const (
	byteLevelSpace     = "Ġ"    // GPT-2 and its heirs
	sentencePieceSpace = "▁"    // T5, Llama 2 and others
	endOfWord          = "</w>" // CLIP and GPT-1
)

// notation is how a tokenizer spells its tokens. The zero value is plain text.
type notation struct {
	byteLevel    bool   // a character stands for a byte
	byteFallback bool   // <0x0A> stands for a byte
	space        string // stands for a space, and so starts a word
	prefix       string // starts a token that continues a word
	suffix       string // ends a token that ends a word
}

var (
	specialToken = regexp.MustCompile(`^(<.*\w.*>|\[([A-Z_]{3,}|unused)\d*\])$`)
	byteToken    = regexp.MustCompile(`^<0x[0-9A-F]{2}>$`)
)

func isSpecial(token string) bool {
	return token != "" && (token[0] == '<' || token[0] == '[') && specialToken.MatchString(token)
}

// spell names tokens in BERT's manner: a whole word is that word, so the lexicon knows it, and a
// fragment starts with ##. The tokens at the ids in plain are text already.
//
// Tokens that differ get names that differ. Where two have a claim to one name, it goes to the
// plain one, and then to the one that the notation does not mark.
func (n notation) spell(tokens []string, plain map[int]bool) []string {
	if n == (notation{}) {
		return tokens
	}
	names, taken := make([]string, len(tokens)), make(map[string]bool, len(tokens))
	var unmarked, marked, bytes []int
	for id, token := range tokens {
		switch {
		case plain[id] && !n.isByte(token):
			names[id], taken[token] = token, true
		case n.isByte(token):
			bytes = append(bytes, id)
		case n.marks(token):
			marked = append(marked, id)
		default:
			unmarked = append(unmarked, id)
		}
	}
	for _, id := range slices.Concat(unmarked, marked, bytes) {
		name, second := n.names(tokens[id])
		if taken[name] {
			name = second
		}
		names[id], taken[name] = name, true
	}
	return names
}

func (n notation) isByte(token string) bool {
	return n.byteFallback && len(token) == len("<0x00>") && byteToken.MatchString(token)
}

func (n notation) marks(token string) bool {
	return n.byteLevel && strings.HasPrefix(token, byteLevelSpace) ||
		n.space != "" && strings.HasPrefix(token, n.space) ||
		n.prefix != "" && strings.HasPrefix(token, n.prefix) ||
		n.suffix != "" && strings.HasSuffix(token, n.suffix)
}

// names returns a token's name, and another for when that is taken.
func (n notation) names(token string) (first, second string) {
	text, whole := n.decode(token)
	switch {
	case n.isByte(token) && startsBlank(text):
		return text, token
	case n.isByte(token):
		return spelling.FragmentMark + text, token
	case whole && n.prefix == "" && (startsBlank(text) || strings.HasPrefix(text, spelling.FragmentMark) || isSpecial(text)):
		return " " + text, token
	case whole:
		return text, " " + text
	case n.prefix == "" && (startsBlank(text) || isSpecial(text)), inUnspacedScript(text):
		return text, spelling.FragmentMark + text
	}
	return spelling.FragmentMark + text, token
}

// decode returns a token's text, less the mark that makes it a whole word or a fragment.
func (n notation) decode(token string) (text string, whole bool) {
	if n.isByte(token) {
		b, _ := strconv.ParseUint(token[3:5], 16, 8) // isByte saw two hexadecimal digits
		return string([]byte{byte(b)}), false
	}
	switch {
	case n.suffix != "":
		token, whole = strings.CutSuffix(token, n.suffix)
	case n.prefix != "":
		rest, continues := strings.CutPrefix(token, n.prefix)
		whole = !continues || rest == ""
		if !whole {
			token = rest
		}
	}
	if n.byteLevel {
		token, _ = decodeByteLevel(token)
	}
	if n.space != "" {
		token = strings.ReplaceAll(token, n.space, " ")
	}
	if n.suffix == "" && n.prefix == "" {
		return strings.CutPrefix(token, " ")
	}
	return token, whole
}

func startsBlank(text string) bool { return text == "" || strings.ContainsAny(text[:1], " \t\r\n") }

// inUnspacedScript reports whether text starts with a letter of a script that puts no spaces
// between words. There a token with no space before it is as much a word as any other,
// unless it ends within a character.
func inUnspacedScript(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return first >= utf8.RuneSelf && unicode.IsLetter(first) && utf8.ValidString(text) &&
		unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}

// inferNotation is for a vocabulary that declares nothing, as a vocab.json does. A notation shows
// in a mark that is a token by itself and part of longer ones, or that a tenth of the tokens bear.
func inferNotation(tokens []string) (n notation) {
	bears := func(cut func(token, mark string) (string, bool), mark string) bool {
		count := 0
		for _, token := range tokens {
			if rest, found := cut(token, mark); found && rest != "" {
				count++
			}
		}
		return count > len(tokens)/10 || count > 0 && slices.Contains(tokens, mark)
	}
	// Ġ is also a letter of Maltese, but a list of real words has letters that stand for no byte.
	// Only the last tokens may have been added as plain text.
	inAlphabet := !slices.ContainsFunc(tokens[:len(tokens)-slack(len(tokens))], func(token string) bool {
		_, ok := decodeByteLevel(token)
		return !ok && !isSpecial(token)
	})
	switch {
	case bears(strings.CutSuffix, endOfWord):
		n.suffix = endOfWord
		n.byteLevel = inAlphabet && slices.Contains(tokens, byteLevelSpace)
	case inAlphabet && bears(strings.CutPrefix, byteLevelSpace):
		n.byteLevel = true
	case bears(strings.CutPrefix, sentencePieceSpace):
		n.space, n.byteFallback = sentencePieceSpace, true
	}
	return n
}

// byteOf maps a byte-level alphabet back. A visible Latin-1 character stands for its own byte,
// and the other bytes, in order, take the characters from U+0100 on.
var byteOf = func() map[rune]byte {
	bytes, next := map[rune]byte{}, rune(0x100)
	for b := range rune(0x100) {
		if b != ' ' && unicode.IsPrint(b) {
			bytes[b] = byte(b)
		} else {
			bytes[next] = byte(b)
			next++
		}
	}
	return bytes
}()

// decodeByteLevel returns a token as it is if it has a character outside the alphabet.
func decodeByteLevel(token string) (text string, ok bool) {
	bytes := make([]byte, 0, len(token))
	for _, r := range token {
		b, known := byteOf[r]
		if !known {
			return token, false
		}
		bytes = append(bytes, b)
	}
	return string(bytes), true
}
