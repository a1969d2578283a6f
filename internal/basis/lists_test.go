package basis_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/basis"
)

func listFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "list")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestUnheadedNumbersThatMayBeRanksNeedAChoice(t *testing.T) {
	words := english(t, 2000).words
	for name, number := range map[string]func(i int) int{
		"ranks": func(i int) int { return i + 1 }, "gaps and ties": func(i int) int { return 5 + i/2*7 },
		"counts": func(i int) int { return 100_000 / (i + 1) }, "made-up counts": func(i int) int { return len(words) - i },
	} {
		var lines []string
		for i, word := range words {
			lines = append(lines, fmt.Sprint(word, "\t", number(i)))
		}
		slices.Sort(lines)
		path := listFile(t, strings.Join(lines, "\n"))
		f, err := basis.ReadFrequencies(t.Context(), path, nil)
		if name != "counts" {
			if err == nil || !strings.Contains(err.Error(), "or rank=2") {
				t.Errorf("%s: got %v", name, err)
			}
			choice := "rank=2"
			if name == "made-up counts" {
				choice = "count=2"
			}
			f, err = basis.ReadFrequencies(t.Context(), path, nil, choice)
		}
		if err != nil || len(f) != len(words) || f["the"] <= f[words[1999]] {
			t.Errorf("%s: got %v for the, and %v", name, f["the"], err)
		}
	}
}

func TestBadFrequencies(t *testing.T) {
	for text, want := range map[string]string{
		"a 1\nb 2\nc many\n":                `line 3: "c many" is not a word and its count`,
		"a,1\nb,2\nc,about 3\n":             "line 3",
		"word,count\na,n/a\nb,1\n":          "line 2",
		"cat,950\nthe,12,000\nrare,2\n":     "line 2: found 3 columns, expected 2",
		"new york 70\ncat 950\nthe 12000\n": "line 1: found 3 columns, expected 2; a cell that holds the separator needs double quotes",
		"Counts\ncat 950\nthe 12000\n":      "if the line is a title, remove it",
		"a,#DIV/0!\nb,20\nc,10\n":           "line 1",
		"a\tabout 30\nb\t20\nc\t10\n":       "line 1",
		"a 2\nb 3\nc 1\n":                   `count=2 (as in "2") or rank=2`,
		"a,20,7\nb,30,4\n":                  `count=2 (as in "20") or count=3`,
	} {
		if f, err := basis.ReadFrequencies(t.Context(), listFile(t, text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v", text, f, err)
		}
	}
}

func TestTagsAsUsersSaveThem(t *testing.T) {
	words, rows := []string{"word", "New York", "laufen", "nicht"}, english(t, 4).rows
	for _, text := range []string{
		"word\tNOUN\nNew York\tNOUN\nlaufen\tVERB\nnicht\tPART\n",
		"\"New York\" NOUN\nword NOUN\nlaufen VERB\nnicht PART\n",
		"NOUN,word\nNOUN,New York\nVERB,laufen\nPART,nicht\n",
		"id,lemma,upos,form\n1,a,NOUN,word\n2,b,NOUN,New York\n3,c,VERB,laufen\n4,d,PART,nicht\n5,,,\n",
	} {
		lexicon, err := basis.ReadLexicon(t.Context(), listFile(t, text), nil)
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		b, err := basis.Build(t.Context(), words, rows, basis.Options{Lexicon: lexicon, Notice: func(string) {}})
		if err != nil || !slices.Equal(slices.Sorted(slices.Values(b.Labels[b.Meta.Axes:])), []string{"New York", "laufen", "word"}) {
			t.Errorf("%q: got %v, %v", text, b, err)
		}
	}
}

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
		"spaced ranks":   "1 the\n2 cat\n3 rare\n",
		"headed ranks":   "word,rank\ncat,40\nrare,900\nthe,1\n",
		"both":           "rank;word;count\n1;rare;2\n2;cat;950\n3;the;12000\n",
		"numbered":       "0,cat,950\n1,the,12000\n2,rare,2\n3,,\n",
		"ids":            "word,id\nthe,0\ncat,1\nrare,2\n",
		"made up":        "the 3\ncat 2\nrare 1\n",
		"spaced groups":  "cat 1,950\nthe 12,000\nrare 2\n",
		"phrases":        "\"new york\" 70\ncat 950\nthe\t12000\nrare 2\n",
		"titled":         "Counts of 2020;;\n;;\nWort;Anzahl;\n\"the\";\"9\";\n,;8;\n;;\ncat;7;\n\"\"\"\";6;\nrare;5;\n",
		"a note":         "rank\tword\tcount\n1\tthe\t9\n2\tcat\t8\tchecked\n3\trare\t7\n",
		"bars":           "the | 9\n, | 8\ncat | 7\n\" | 6\nrare | 5\n",
		"words alone":    "the\r\ncat\r\n\r\nrare\r\n",
	} {
		f, err := basis.ReadFrequencies(t.Context(), listFile(t, text), nil)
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
