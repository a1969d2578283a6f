package eval

import (
	"fmt"
	"strings"
	"testing"
)

func TestLabelsAsPeopleSaveThem(t *testing.T) {
	for text, want := range map[string]string{
		"a\nb\nA\nc\n":                               "[a b a c] []",
		"Label\r\n0\r\n1.0\r\n\r\n0\r\n":             "[negative positive negative] []",
		"very good\nnot bad\nvery good\nnot bad\n":   "[very good not bad very good not bad] []",
		",label\n0,a\n1,b\n2,a\n3,b\n":               "[a b a b] []",
		"text,label\n\"x, y\",a\n,b\nz,a\nw,b\n":     `[a b a b] ["x, y" "" "z" "w"]`,
		"1 so good\n0 bad\n1 very good\n0 too bad\n": `[positive negative positive negative] ["so good" "bad" "very good" "too bad"]`,
	} {
		labels, texts, err := ReadLabels(t.Context(), write(t, text), TextOptions{})
		if got := fmt.Sprintf("%v %q", labels, texts); err != nil || got != want {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
}

func TestEachTextGivesAClassOneSpelling(t *testing.T) {
	var got []string
	names, err := EachText(t.Context(), write(t, "1.0\tgood\n0\tbad\n1\tfine\n0.0\tpoor\n"), TextOptions{}, func(label, text string) error {
		got = append(got, label, text)
		return nil
	})
	if err != nil || strings.Join(got, " ") != "1.0 good 0 bad 1.0 fine 0 poor" || names["1.0"] != "positive" {
		t.Errorf("got %q, %v, %v", got, names, err)
	}
}
