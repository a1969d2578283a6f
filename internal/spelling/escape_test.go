package spelling_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/spelling"
)

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ word, stored, spaceless, printed string }{
		{"café 猫", "café 猫", `café\x20猫`, "café 猫"},
		{"caf\xe9\xe3\x83", `caf\xe9\xe3\x83`, `caf\xe9\xe3\x83`, `caf\xe9\xe3\x83`},
		{"a\\n\n\r\t", `a\\n\n\r` + "\t", `a\\n\n\r\x09`, `a\n\n\r\x09`},
		{"\x1b[2J\u009b\u202e", "\x1b[2J\u009b\u202e", `\x1b[2J` + "\u009b\u202e", `\x1b[2J\xc2\x9b\xe2\x80\xae`},
		{"\ufffd", "\ufffd", "\ufffd", "\ufffd"},
	} {
		if a, b, p := spelling.Escape(c.word), spelling.EscapeSpaces(c.word), spelling.Printable(c.word); a != c.stored || b != c.spaceless || p != c.printed {
			t.Errorf("%q gave %q, %q and %q", c.word, a, b, p)
		}
	}
}

func FuzzEscapes(f *testing.F) {
	f.Add("a\\\\x41\\\n\r \xe9\x1b")
	f.Add(`\xZZ\`)
	f.Fuzz(func(t *testing.T, word string) {
		for _, line := range []string{spelling.Escape(word), spelling.EscapeSpaces(word)} {
			if spelling.Unescape(line) != word || !utf8.ValidString(line) || strings.ContainsAny(line, "\r\n") {
				t.Errorf("%q is stored as %q", word, line)
			}
		}
		if shown := spelling.Printable(spelling.Unescape(word)); !utf8.ValidString(shown) || strings.ContainsFunc(shown, unicode.IsControl) {
			t.Errorf("%q is printed as %q", word, shown)
		}
	})
}
