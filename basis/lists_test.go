package basis_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/basis"
)

func TestFrequenciesAsUsersSaveThem(t *testing.T) {
	words := strings.Fields("unlisted rare the cat")
	for name, text := range map[string]string{
		"counts":         "cat 950\nthe 12000\nrare 2\ncat 1\n",
		"uniq -c":        "    950 cat\n  12000 the\n      2 rare\n",
		"shares":         "word,p\ncat,0.01\nthe,0.5\nrare,2e-6\n",
		"logarithms":     "cat\t-4.6\nthe\t-0.7\nrare\t-13\n",
		"decimal commas": "cat;0,010\nthe;0,5\nrare;0,002\n",
		"grouped":        "cat,950\nthe,\"12,000\"\nrare,2\n",
		"German groups":  "cat;950\nthe;12.000\nrare;2\n",
		"ranks":          "1\tthe\n2\tcat\n3\trare\n",
		"words alone":    "the\r\ncat\r\n\r\nrare\r\n",
	} {
		path := filepath.Join(t.TempDir(), "list")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		f, err := basis.ReadFrequencies(t.Context(), path)
		order := []int32{0, 1, 2, 3}
		if known := f.Sort(order, words); err != nil || known != 3 || !slices.Equal(order, []int32{2, 3, 1, 0}) {
			t.Errorf("%s: got %v, %v", name, f, err)
		}
	}
}

func TestEnglishIsKnownAmongRareWordsButNotByLoanWords(t *testing.T) {
	common := english(t, 6000).words
	var foreign []string
	for i := range 15_000 {
		foreign = append(foreign, "zz"+common[i%6000]+strings.Repeat("z", i/6000))
	}
	if basis.EnglishFrequencies(slices.Concat(foreign, common)) == nil || basis.EnglishFrequencies(common[5000:]) == nil {
		t.Error("English is not known")
	}
	if basis.EnglishFrequencies(slices.Concat(foreign, common[:3000])) != nil {
		t.Error("loan words pass for English")
	}
}
