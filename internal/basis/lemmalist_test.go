package basis_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/basis"
)

func TestListsOfLemmas(t *testing.T) {
	named := []basis.Lemma{{Form: "Häuser", Lemma: "Haus", Name: "N;PL"}, {Form: "Hauses", Lemma: "Haus", Name: "N;GEN"}, {Form: "ging", Lemma: "gehen"}}
	bare := []basis.Lemma{{Form: "Häuser", Lemma: "Haus"}, {Form: "Hauses", Lemma: "Haus"}, {Form: "ging", Lemma: "gehen"}}
	for name, c := range map[string]struct {
		text, choice, notice, fault string
		want                        []basis.Lemma
	}{
		"tabs":             {text: "Häuser\tHaus\tN;PL\nHauses\tHaus\tN;GEN\nging\tgehen\n", want: named},
		"spaces":           {text: "Häuser Haus N;PL\r\n\r\nHauses  Haus N;GEN\r\nging gehen\r\n", want: named},
		"commas":           {text: "Häuser,Haus\nHauses,Haus\nging,gehen\n", want: bare},
		"a header":         {text: "My list\nid,Features,Lemma,Form\n1,N;PL,Haus,Häuser\n2,N;GEN,Haus,Hauses\n3,,gehen,ging\n", notice: "heading", want: named},
		"no names":         {text: "lemma;word\nHaus;Häuser\nHaus;Hauses\ngehen;ging\n", want: bare},
		"UniMorph":         {text: "Haus\tHäuser\tN;PL\nHaus\tHauses\tN;GEN\n\ngehen\tging\t\n", notice: "first column", want: named},
		"a choice":         {text: "gehen\tging\n", choice: "lemma=1", want: bare[2:]},
		"half a line":      {text: "Häuser\tHaus\nHauses\nging\tgehen\n", fault: "line 2"},
		"words alone":      {text: "Häuser\nHauses\n", fault: "its lemma"},
		"words and counts": {text: "Häuser 120\nHauses 31\n", fault: "lemma"},
	} {
		path, notices := filepath.Join(t.TempDir(), "lemmas"), ""
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := basis.ReadLemmas(t.Context(), path, func(text string) { notices += text }, strings.Fields(c.choice)...)
		switch {
		case c.fault != "" && (err == nil || !strings.Contains(strings.TrimPrefix(err.Error(), path), c.fault)):
			t.Errorf("%s: got %v and error %v", name, got, err)
		case c.fault == "" && (err != nil || !slices.Equal(got, c.want) || !strings.Contains(notices, c.notice) || (notices == "") != (c.notice == "")):
			t.Errorf("%s: got %v, notices %q and error %v", name, got, notices, err)
		}
	}
}
