package basis_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/wordeq/wordeq/basis"
)

func store(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "list")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// The titles are passed over with a notice, for which these calls have no function.
func TestSettingsReadFromFiles(t *testing.T) {
	axes, err := basis.ReadAxes(t.Context(), store(t, "GENDER: he:she\n"))
	if want := []basis.Axis{{Name: "GENDER", From: []string{"he"}, To: []string{"she"}}}; err != nil || !reflect.DeepEqual(axes, want) {
		t.Errorf("got %v and error %v", axes, err)
	}
	counts, err := basis.ReadFrequencies(t.Context(), store(t, "My counts\nword\tdocuments\ttokens\nthe\t7\t900\nof\t3\t500\n"), "count=3")
	if err != nil || !reflect.DeepEqual(counts, basis.Frequencies{"the": 900, "of": 500}) {
		t.Errorf("got %v and error %v", counts, err)
	}
	titled, err := basis.ReadLexicon(t.Context(), store(t, "My tags\nword\ttag\nHaus\tNOUN\ngehen\tVERB\n"))
	if err != nil || titled == nil {
		t.Errorf("got %v and error %v", titled, err)
	}
	if _, err := basis.ReadLexicon(t.Context(), store(t, "Haus\ngehen\n")); err == nil {
		t.Error("words with no tags made a lexicon")
	}
}
