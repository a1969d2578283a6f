package textfile_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/textfile"
)

func pairs(text string) ([]textfile.Entry[int], error) {
	return textfile.Pairs(textfile.Lines(text), "a count", func(cell string) (int, bool) {
		n, err := strconv.Atoi(cell)
		return n, err == nil
	})
}

func TestPairsAsUsersSaveThem(t *testing.T) {
	const want = `[{the 9} {, 8} {new york 7} {" 6} {1984 5}]`
	for name, text := range map[string]string{
		"tabs":         "the\t9\n,\t8\nnew york\t7\n\"\t6\n1984\t5\n",
		"spaces":       "the 9\r,   8\rnew york 7\r\" 6\r1984 5",
		"mixed":        "the\t9\n,\t8\nnew york 7\n\"\t6\n1984\t5\n",
		"uniq -c":      "      9 the\n      8 ,\n      7 new york\n      6 \"\n      5 1984\n",
		"CSV":          "word,count\r\nthe,9\r\n\",\",8\r\nnew york,7\r\n\"\"\"\",6\r\n1984, 5\r\n",
		"spreadsheet":  "My counts;;\n;;\nWord;Count;\n\"the\";\"9\";\n,;8;\n;;\nnew york;7;\n\"\"\"\";6;\n1984;5;\n",
		"more columns": "rank\tword\tcount\n1\tthe\t9\n2\t,\t8\tchecked\n3\tnew york\t7\n4\t\"\t6\n5\t1984\t5\n",
		"bars":         "the | 9\n, | 8\nnew york | 7\n\" | 6\n1984 | 5\n",
	} {
		if got, err := pairs(text); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestBadPairsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"a 1\nb 2\nc many\n":        `line 3: "c many" is not a word and a count`,
		"a\tx\t1\nb\ty\t2\n":        "line 2",
		"word,count\n":              "no line is a word and a count",
		"a,1\nb,2\nc,about 3\n":     "line 3",
		"a x\nb y\nc z\nd w\ne 1\n": "line 4",
		"word,count\na,n/a\nb,1\n":  "line 2",
		"a\nb\n":                    "only words",
	} {
		if got, err := pairs(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestWordsAsUsersSaveThem(t *testing.T) {
	want := []string{"cat", "new york", "a, b", "\u00a0"}
	for _, text := range []string{
		"cat\nnew york\na, b\n\u00a0\n", "\r\n cat \r\n\r\nnew york\t\r\n\"a, b\"\r\n\u00a0", "cat\rnew york\ra, b\r\u00a0\r",
		"cat;;\n;;\nnew york;;\na, b;;\n\u00a0;;\n", "cat,12\nnew york,3\n\"a, b\",1\n\u00a0,0\n",
	} {
		if got := textfile.Words(textfile.Lines(text)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func FuzzLists(f *testing.F) {
	f.Add("word,count\r\nthe,9\r\n\",\",8\r\n;;\n")
	f.Add("  9 the\r8\t\"a\n")
	f.Fuzz(func(t *testing.T, text string) {
		lines := textfile.Lines(text)
		if names := textfile.Names(lines); len(names) != len(lines) {
			t.Errorf("%d lines have %d names", len(lines), len(names))
		}
		entries, _ := pairs(text)
		if slices.Contains(textfile.Words(lines), "") || slices.ContainsFunc(entries, func(e textfile.Entry[int]) bool { return e.Word == "" }) {
			t.Error("a word is empty")
		}
	})
}
