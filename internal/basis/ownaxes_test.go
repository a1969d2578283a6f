package basis_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/basis"
)

func TestReadAxes(t *testing.T) {
	want := []basis.Axis{
		{Name: "GENDER", From: []string{"man", "king"}, To: []string{"woman", "queen"}},
		{Name: "COLOUR", To: []string{"red", "green", "blue"}},
	}
	for text, complaint := range map[string]string{
		"GENDER: man:woman king:queen\nCOLOUR: red green blue\n":                                     "",
		"# My axes\r\n\r\ngender\tman:woman\r\ncolour = red, green, blue\r\nGender\tking:queen":      "",
		"\ufeff\"GENDER\";\"man:woman\";\"king:queen\";\n;;;\nCOLOUR;red\nCOLOUR;green\nCOLOUR;blue": "",

		"My own axes\nCOLOUR: red green":      "line 1: a line is a name",
		"axis,from,to\nGENDER,man,woman":      "line 1: a line is a name",
		"man:woman king:queen":                "line 1: a line is a name",
		"GENDER,man,woman\nGENDER,king,queen": "write pairs as man:woman",
		"GENDER: man:woman queen":             "mixes words and pairs",
		"GENDER: man: woman":                  "half a pair",
		"# nothing":                           "no axis",
	} {
		path := filepath.Join(t.TempDir(), "axes")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := basis.ReadAxes(t.Context(), path)
		if complaint == "" && !reflect.DeepEqual(got, want) || !strings.Contains(fmt.Sprint(err), complaint) {
			t.Errorf("%q: got %v and error %v", text, got, err)
		}
	}
}

func TestOwnAxesAreAddedOrReplaceTheirNamesakes(t *testing.T) {
	v := english(t, 3000)
	o := basis.Options{Size: 5, Named: map[string][]float32{}, Axes: []basis.Axis{
		{Name: "GENDER", From: []string{"he", "man", "wizard"}, To: []string{"she", "woman", "witch"}},
		{Name: "C0", To: []string{"red", "blue"}},
	}}
	for i, word := range v.words {
		o.Named[word] = v.rows[i]
	}
	b, notices := v.build(t, o)
	if b.Meta.Axes != 12 || b.Labels[11] != "GENDER" || !strings.Contains(notices, "GENDER goes without 2 words") {
		t.Fatalf("got labels %v and notices %q", b.Labels, notices)
	}
	unit := v.unit()
	row := func(word string) []float64 { return unit.RawRowView(slices.Index(v.words, word)) }
	colour := floats.AddTo(make([]float64, 300), row("red"), row("blue"))
	if cosine := floats.Dot(colour, wide(b.Atoms.Row(0))) / floats.Norm(colour, 2); !(math.Abs(cosine-1) < 1e-5) {
		t.Errorf("C0 has cosine %g with its words", cosine)
	}
	gender := wide(b.Atoms.Row(11))
	if mother, father := floats.Dot(gender, row("mother")), floats.Dot(gender, row("father")); !(mother > father+0.2) {
		t.Errorf("mother has %g, and father %g", mother, father)
	}

	o.Axes = []basis.Axis{{Name: "MAGIC", To: []string{"wizard"}}}
	if _, _, err := v.try(t, o); err == nil || !strings.Contains(err.Error(), "MAGIC cannot be made") {
		t.Errorf("got error %v", err)
	}
}
