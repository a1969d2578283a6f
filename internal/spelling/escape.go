package spelling

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape makes a word one line of valid UTF-8, as the model file stores it.
func Escape(word string) string {
	return escape(word, func(r rune) bool { return r == '\\' || r == '\n' || r == '\r' })
}

// EscapeSpaces is Escape for formats that split on spaces and tabs, which it escapes too.
func EscapeSpaces(word string) string {
	return escape(word, func(r rune) bool { return r == '\\' || r <= ' ' })
}

// Printable makes text safe for a terminal: control characters and invalid bytes are escaped.
func Printable(text string) string {
	return escape(text, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) })
}

var shortEscapes = map[byte]string{'\\': `\\`, '\n': `\n`, '\r': `\r`}

func escape(text string, special func(rune) bool) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, special) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case !special(r) && (r != utf8.RuneError || size > 1):
			out.WriteString(text[:size])
		case shortEscapes[text[0]] != "":
			out.WriteString(shortEscapes[text[0]])
		default:
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&out, `\x%02x`, b)
			}
		}
		text = text[size:]
	}
	return out.String()
}

var escapeSequence = regexp.MustCompile(`\\(x[0-9a-fA-F]{2}|[\\nr])`)

// Unescape undoes Escape.
func Unescape(line string) string {
	if !strings.Contains(line, `\`) {
		return line
	}
	return escapeSequence.ReplaceAllStringFunc(line, func(sequence string) string {
		b, _, _, _ := strconv.UnquoteChar(sequence, 0) // the pattern admits only valid ones
		return string([]byte{byte(b)})
	})
}
