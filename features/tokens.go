package features

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/spelling"
)

// Longer runs of letters are cut, so that no text takes more than linear time.
const longestWord = 256 // bytes

// HTML's line breaks, which scraped texts often keep, and the typographer's apostrophe.
var tidy = [][2]string{{"<br />", " "}, {"<br/>", " "}, {"<br>", " "}, {"<BR />", " "}, {"<BR/>", " "}, {"<BR>", " "}, {"’", "'"}}

// tokens is the words of one text.
type tokens struct {
	rows    []int32
	unknown []string
}

// split sets dst to the words of a text. It cuts at white space, and further only where the
// vocabulary lacks the whole piece, so that "U.S." and tokenised text survive.
func (v *vocabulary) split(dst *tokens, text string) {
	dst.rows, dst.unknown = dst.rows[:0], dst.unknown[:0]
	text = spelling.AsUTF8(text)
	for _, pair := range tidy {
		text = strings.ReplaceAll(text, pair[0], pair[1]) // several times as fast as a Replacer
	}
	opensSentence := true
	for piece := range strings.FieldsSeq(text) {
		for whole := true; piece != ""; whole = false {
			token, row := v.firstToken(piece, whole, opensSentence)
			switch row {
			case unknown:
				dst.unknown = append(dst.unknown, token)
			case ignored:
			default:
				dst.rows = append(dst.rows, row)
			}
			// A quotation mark or a bracket may stand between a full stop and the next sentence.
			last := token[len(token)-1]
			opensSentence = row == ignored && (opensSentence || last == '.' || last == '!' || last == '?')
			piece = piece[len(token):]
		}
	}
}

// firstToken tries the whole piece if it may, then its first word, then that up to an apostrophe.
func (v *vocabulary) firstToken(piece string, whole, opensSentence bool) (token string, row int32) {
	if whole {
		if token, row = piece, v.row(piece, opensSentence); row != unknown {
			return token, row
		}
	}
	word := piece[:wordEnd(piece[:min(len(piece), longestWord)])]
	for _, shorter := range [...]string{word, word[:stemEnd(word)]} {
		if shorter != token {
			if token, row = shorter, v.row(shorter, opensSentence); row != unknown {
				return token, row
			}
		}
	}
	return token, v.standIn(token)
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

// stemEnd cuts didn't after did, she's after she, and 'quoted after its apostrophe.
func stemEnd(word string) int {
	switch at := strings.IndexByte(word, '\''); {
	case at < 0:
		return len(word)
	case at > 1 && strings.EqualFold(word[at-1:], "n't"):
		return at - 1
	default:
		return max(at, 1)
	}
}
