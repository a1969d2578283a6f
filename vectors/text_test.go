package vectors_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/wordeq/wordeq/vectors"
)

func TestTextAsUsersSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"header":          "2 2\nthe 1 0\nof 0 1\n",
		"no header":       "the 1 0\nof 0 1\n",
		"CRLF":            "2 2 \r\nthe 1 0 \r\nof 0 1 \r\n",
		"CR":              "2 2\rthe 1 0\rof 0 1\r",
		"tabs":            "the\t1\t0\nof\t0 1\n",
		"aligned":         "  the   1.0  -0\n  of    0    +1e0\n",
		"blank lines":     "\n2 2\n\nthe 1 0\n \n\nof 0 1\n\n",
		"no last newline": "the 1 0\nof 0 1",
		"byte-order mark": "\ufeff2 2\nthe 1 0\nof 0 1\n",
		"UTF-16":          pack(utf16.Encode([]rune("\ufeff2 2\r\nthe 1 0\r\nof 0 1\r\n"))),
	} {
		t.Run(name, func(t *testing.T) {
			c := mustRead(t, store(t, text), vectors.Options{})
			if c.expect(t, "the|of", 1, 0, 0, 1); c.notices != "" {
				t.Errorf("got notices %q", c.notices)
			}
		})
	}
}

func TestOddRowsAreKeptWholeOrReported(t *testing.T) {
	for _, c := range []struct{ text, words, notice string }{
		{"3 2\na 1 0\nb 0 1\n", "a|b", "the header says 3 words, but the file has 2"},
		{"1 2\na 1 0\nb 0 1\n", "a|b", "the header says 1 words, but the file has 2"},
		{"9000000000000 2\na 1 0\nb 0 1\n", "a|b", "says 9000000000000 words"},
		{"My vectors\n\n2 2\na 1 0\nb 0 1\n", "a|b", "above the header on line 3"},
		{"\u00a0 1 0\nx\u0085y\u3000 0 1\n", "\u00a0|x\u0085y\u3000", ""},
		{"a 1 0\n\ufeffa 0 1\n", "a|\ufeffa", ""},
		{"2 2\nnew york 1 0\nb 0 1\n", "new york|b", "words that hold a space: 1, the first on line 2"},
		{"2 2\napollo 11 1 0\nb 0 1\n", "apollo 11|b", "hold a space: 1"},
		{". . . 1 0\nb 0 1\n", ". . .|b", "hold a space: 1"},
		{"3 2\na 1 0\n 7 7\nb 0 1\n", "a|b", "having no word: 1, the first on line 3"},
		{"a 1 0\na 7 7\nb 0 1\n", "a|b", "repeating an earlier word: 1, the first on line 2"},
		{"2 2\nx\xe3\x83 1 0\nx\xe3\x81 0 1\n", "x\xe3\x83|x\xe3\x81", ""},
		{"2 2\n\x00\x1b 1 0\n\x01 0 1\n", "\x00\x1b|\x01", ""},
		{"nan 1 0\ninf 0 1\n", "nan|inf", ""},
		{"1984 1 0\n2001 0 1\n", "1984|2001", ""},
		{"BZh9 1 0\nb 0 1\n", "BZh9|b", ""},
		{"HK 1 0\nb 0 1\n", "HK|b", ""}, // which starts as zlib data does
	} {
		got := mustRead(t, store(t, c.text), vectors.Options{})
		if got.expect(t, c.words, 1, 0, 0, 1); !strings.Contains(got.notices, c.notice) || c.notice == "" && got.notices != "" {
			t.Errorf("%q: got notices %q", c.text, got.notices)
		}
	}
}

func TestBadTextNamesItsFault(t *testing.T) {
	for text, parts := range map[string][]string{
		"2 2\na 1 0\nb 0":                   {"line 3", `found 1 numbers after "b", expected 2`},
		"a 1 0\nb 0 1\nc 0.1234 0.5 0.25\n": {"line 3", "found 3 numbers", "expected 2"},
		"2 2\na 1 0 3\nb 0 1 3\n":           {"header says 2", "line 2 has 3"},
		"a 1 0\nb nan 1\n":                  {"line 2", `"b" holds nan`},
		"a 1 0\nb 1 -nan\n":                 {"line 2", `"b" holds -nan`},
		"a 1 0\nb -Inf 1\n":                 {"line 2", `"b" holds -Inf`},
		"a 1 0\nb 1e39 1\n":                 {"line 2", `"b" holds 1e39`},
		"a 1 0\nb 1 0\nc 0,5 1\n":           {"line 3", "decimal comma"},
		"a −0.5 1\nb −0.25 0\n":             {"line 1", `"−0.5"`},
		"":                                  {"empty"},
		" \n\n":                             {"empty"},
		"2 2\n":                             {"header but no vectors"},
		"\x80\x04\x95\x10\x00":              {"pickle or gensim model", "save_word2vec_format"},
		"\x80\x02cgensim.models":            {"pickle or gensim model"},
		"version https://git-lfs.github":    {"Git LFS pointer", "git lfs pull"},
		"\n<!DOCTYPE HTML>\n<html>":         {"web page", "download"},
		"<html><body>404</body></html>":     {"web page"},
		"\x7fELF\x02\x01\x01\x00":           {"binary data"},
	} {
		refuse(t, text, parts...)
	}
	_, err := read(t, t.TempDir(), vectors.Options{})
	expectError(t, err, "this folder has no .safetensors")
}

func TestTextLimits(t *testing.T) {
	widest := mustRead(t, store(t, strings.Repeat("w", vectors.MaxWord)+strings.Repeat(" -1.234567890123456789e-01", vectors.MaxWidth)), vectors.Options{})
	if widest.Width != vectors.MaxWidth || len(widest.words[0]) != vectors.MaxWord {
		t.Errorf("got width %d", widest.Width)
	}
	refuse(t, "a"+strings.Repeat(" 1", vectors.MaxWidth+1), "limit of 16384")
	refuse(t, "a 1\n"+strings.Repeat("w", vectors.MaxWord+1)+" 1\n", "line 2", "limit of 65536")
	refuse(t, "a 1\n"+strings.Repeat("w", vectors.MaxLine)+" 1\n", "line 2", "limit of 1048576")
	refuse(t, strings.Repeat("w", 2*vectors.MaxLine), "limit of 1048576")
}

func TestRowsKeepTheirOrderAndLinesAcrossBlocks(t *testing.T) {
	const rows = 120_000 // over three blocks
	var text strings.Builder
	for i := range rows {
		fmt.Fprintf(&text, "word%d %d.5 -0.25 1.0625\r\n", i, i)
	}
	c := mustRead(t, store(t, text.String()+"word5 0 0 0\n"), vectors.Options{})
	if len(c.words) != rows || !strings.Contains(c.notices, "earlier word: 1, the first on line 120001") {
		t.Fatalf("got %d words and notices %q", len(c.words), c.notices)
	}
	for i, word := range c.words {
		if word != fmt.Sprint("word", i) || c.row(i)[0] != float32(i)+0.5 || c.row(i)[2] != 1.0625 {
			t.Fatalf("row %d is %s %v", i, word, c.row(i))
		}
	}
	damaged := text.String() + "last 1 x 3\n"
	refuse(t, damaged, "line 120001")
	if c := mustRead(t, store(t, damaged), vectors.Options{Limit: rows}); len(c.words) != rows {
		t.Errorf("the limit gave %d words", len(c.words))
	}
}
