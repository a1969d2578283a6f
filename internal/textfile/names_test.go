package textfile_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/textfile"
)

func names(text string, rows int, choices ...string) (string, error) {
	names, err := textfile.ParseNames(text, nil, choices...)
	return strings.Join(textfile.FitNames(names, rows), "|"), err
}

func TestNamesAsUsersSaveThem(t *testing.T) {
	for text, want := range map[string]string{
		// Ids place the words.
		"apple 2\nhouse 0\nzebra 1\n":                            "house|zebra|apple",
		"apple\t3\nhouse\t1\nzebra\t2\n":                         "house|zebra|apple",
		"2,apple\r\n0,house\r\n1,zebra\r\n":                      "house|zebra|apple",
		"new york\t2\nhouse\t0\nzebra\t1\n":                      "house|zebra|new york",
		"2,new york\n0,house\n1,zebra\n":                         "house|zebra|new york",
		"apple 2\nhouse 1\nzebra 0\n":                            "zebra|house|apple",
		"apple\t70\t2\nhouse\t90\t0\nzebra\t5\t1\n":              "house|zebra|apple",
		"Words\n\ntoken;id;\napple;2;\nhouse;0;\nzebra;1;\n;;\n": "house|zebra|apple",
		"Wort,Nummer\napple,2\nhouse,0\nzebra,1\n":               "house|zebra|apple",
		",word,id\n0,apple,2\n1,house,0\n2,zebra,1\n":            "house|zebra|apple",
		"apple 2\nhouse 1\nzebra 3\n\n":                          "house|apple|zebra",
		"word,id\napple,3\nhouse,2\nzebra,1\n":                   "zebra|house|apple",
		"house 1\nzebra 2\n":                                     "|house|zebra",
		// Other numbers do not.
		"word,count\napple,3\nhouse,1\nzebra,2\n":   "apple|house|zebra",
		"id,name\n907,apple\n12,house\n400,zebra\n": "apple|house|zebra",
		"the 12,000\nof 9,500\na 700\n":             "the|of|a",
		"17 900\n4 800\n23 5\n":                     "17|4|23",
		// A column has one role.
		"0,king\n1,2020\n2,nan\n":          "king|2020|nan",
		"0,king\n1,2020\n2,1999\n":         "king|2020|1999",
		"0\t1984\n1\tking\n2\t\n":          "1984|king|",
		",0\n0,king\n1,2020\n2,nan\n":      "king|2020|nan",
		"word 9\ncount 8\nid 5\n":          "word|count|id",
		"word,9\n\"a, b\",8\n\"\"\"\",5\n": `word|a, b|"`,
		"\"\t9\n,\t8\n\"\"x\t5\n":          `"|,|""x`,
		// The projector's metadata, pandas and R.
		"Word\tFrequency\nking\t9\n2020\t8\nnan\t5\n":                     "king|2020|nan",
		"kind\tword\nnoun\tking\nyear\t2020\nother\tnan\n":                "king|2020|nan",
		"word\tlabel\nking\tx\n2020\tx\nnan\tx\n":                         "king|2020|nan",
		"entity\tlabel\tid\nking\tx\t0\n2020\tx\t1\nnan\tx\t2\n":          "king|2020|nan",
		"word\nking\n2020\nnan\n":                                         "king|2020|nan",
		"word\nking\nnan\n":                                               "word|king|nan",
		"\"\",\"x\"\n\"1\",\"a\"\n\"2\",\"b c\"\n\"3\",\"d\"\n":           "a|b c|d",
		"\"word\" \"n\"\n\"1\" \"a\" 9\n\"2\" \"b c\" 5\n\"3\" \"d\" 5\n": "a|b c|d",
		"\"x\"\t\"n\"\n\"a\"\t9\n\"\\\"\"\t7\n\"b\\\"c\"\t5\n":            `a|"|b"c`,
		"cat,3\ndog,70\nox,5\n":                                           "cat|dog|ox",
		"0;cat;9\n1;dog;70\n2;ox;5\n":                                     "cat|dog|ox",
		// Whole lines.
		"bank,1\nbank,2\nbass,1\n":                  "bank,1|bank,2|bass,1",
		"Paris, 1900\nRome, 1960\nOslo, 1952\n":     "Paris, 1900|Rome, 1960|Oslo, 1952",
		`"\"""` + "\n" + `"\"` + "\n" + `"a\"b"`:    `\"|\|a"b`,
		"Toy Story 3\nDie Hard 2\nIron Man 1\n":     "Toy Story 3|Die Hard 2|Iron Man 1",
		"Toy Story 2\r\nAlien 0\r\nJaws 1\r\n":      "Toy Story 2|Alien 0|Jaws 1",
		"2 Fast 2 Furious\n0 Effect\n1 Day\n":       "2 Fast 2 Furious|0 Effect|1 Day",
		"Apollo 11\nWindows 95\nArea 51\n":          "Apollo 11|Windows 95|Area 51",
		"word count\nfirst name\nice cream\n":       "word count|first name|ice cream",
		"1,000\n2,000\n3,000\n":                     "1,000|2,000|3,000",
		"apollo 11\nmoon\nnew york\n":               "apollo 11|moon|new york",
		"apollo 11\napollo 12\napollo 13\n":         "apollo 11|apollo 12|apollo 13",
		"a\n\"1,000\"\nb\n":                         "a|1,000|b",
		"\"Yes.\"\nNo.\nWell.\n":                    `"Yes."|No.|Well.`,
		"a\n\"new york\"\nb\n":                      "a|new york|b",
		"\"Oh no.\"\nNo sir.\nWell.\n":              `"Oh no."|No sir.|Well.`,
		"Toy Story 1995\nThe Fly 1986\nSt Elmo 7\n": "Toy Story 1995|The Fly 1986|St Elmo 7",
		"It is, I think.\nNo, sir.\nWell, well.\n":  "It is, I think.|No, sir.|Well, well.",
	} {
		if got, err := names(text, 3); err != nil || got != want {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestTwoReadingsAreAnErrorAndEitherChoiceReads(t *testing.T) {
	for text, want := range map[string][]string{
		"a\tx\nb\ty\nc\tz\n":          {"a|b|c", "x|y|z"},
		"0\ta\t2\n1\tb\t0\n2\tc\t1\n": {"a|b|c", "b|c|a"},
		"a\t3\nb\t2\nc\t1\n":          {"c|b|a", "a|b|c"},
		"Rocky 3\nAlien 2\nJaws 1\n":  {"Jaws|Alien|Rocky", "Rocky|Alien|Jaws", "Rocky 3|Alien 2|Jaws 1"},
		"1\t70\n0\t50\n2\t60\n":       {"1|0|2", "50|70|60"},
	} {
		_, err := names(text, 3)
		e, ok := errors.AsType[*textfile.AmbiguousError](err)
		if !ok || len(e.Choices()) != len(want) {
			t.Errorf("%q: got %v", text, err)
			continue
		}
		for i, reading := range e.Choices() {
			if got, err := names(text, 3, reading); err != nil || got != want[i] {
				t.Errorf("%q as %s: got %q, %v", text, reading, got, err)
			}
		}
	}
}

func TestIDsWithFaults(t *testing.T) {
	var text strings.Builder
	for i := range 30 {
		fmt.Fprintf(&text, "w%d\t%d\n", i, i*7%30)
	}
	for last, want := range map[string]string{"stray\n": "line 31", "twin\t7\n": `"w1" and "twin" both have the id 7`} {
		if _, err := names(text.String()+last, 31); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", last, err)
		}
	}
	if got, err := names(text.String()+"late\t31\n", 32); err != nil || !strings.HasPrefix(got, "w0|w13|") || !strings.HasSuffix(got, "||late") {
		t.Errorf("with an unused id: got %q, %v", got, err)
	}
}

func TestALongVocabularyIsNotReadAsWholeLinesForOneOddWord(t *testing.T) {
	var two, three strings.Builder
	for i := range 200 {
		fmt.Fprintf(&two, "w%d %d\n", i, 9000-i)
		fmt.Fprintf(&three, "%d w%d %d\n", i, i, 9000-i)
	}
	if _, err := names(two.String()+"new york 5\n", 201); err == nil || !strings.Contains(err.Error(), "line 201") {
		t.Errorf("got %v", err)
	}
	if got, err := names(three.String(), 200); err != nil || !strings.HasPrefix(got, "w0|w1|") {
		t.Errorf("got %.20q, %v", got, err)
	}
}

func TestTheCountsOfALargeCorpusAreNoIDs(t *testing.T) {
	const words = 30_000
	var text strings.Builder
	for i := range words {
		fmt.Fprintf(&text, "w%d %d\n", i, max(25_000-i, 5))
	}
	got, err := textfile.ParseNames(text.String(), nil)
	if err != nil || len(got) != words || got[0] != "w0" {
		t.Errorf("got %d names and %v", len(got), err)
	}
}

func TestAChoiceOfNoColumnIsAnError(t *testing.T) {
	if got, err := names("a,2\nb,0\nc,1\n", 3, "id=3"); err == nil || !strings.Contains(err.Error(), `no column "3"`) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAVocabularyReadsBackFromAnyLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	awkward := []string{"word", "id", "count", "2020", "1,000", "nan", "new york", ",", ";", "|", `"`, "#", "apollo 11", "\u00a0", "caf\xe9", "-1.5"}
	for range 400 {
		words := slices.Clone(awkward)
		for i := range 40 {
			words = append(words, fmt.Sprint("w", i, "x"))
		}
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		columns := [][]string{{"word", "id"}, {"id", "word"}, {"word", "count"}, {"count", "word"}, {"id", "word", "count"}, {"word"}}[random.IntN(6)]
		order, first := random.Perm(len(words)), random.IntN(2)
		if !slices.Contains(columns, "id") {
			slices.Sort(order)
		}
		var rows [][]string
		if random.IntN(2) == 0 || len(columns) > 2 {
			rows = append(rows, columns)
		}
		for _, i := range order {
			cells := map[string]string{"word": words[i], "id": strconv.Itoa(first + i), "count": strconv.Itoa(10_000 / (i + 1))}
			var row []string
			for _, column := range columns {
				row = append(row, cells[column])
			}
			rows = append(rows, row)
		}
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rune("\t;,| "[random.IntN(5)]), random.IntN(2) == 0
		if len(columns) == 1 || w.Comma == '\t' { // as a script prints it
			for _, row := range rows {
				text.WriteString(strings.Join(row, "\t") + "\n")
			}
		} else if err := w.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		if got, err := names(text.String(), len(words)); err != nil || got != strings.Join(words, "|") {
			t.Fatalf("%q: got %q, %v", &text, got, err)
		}
	}
}

func TestListsAsUsersSaveThem(t *testing.T) {
	const usual = "cat|new york|a, b|\u00a0"
	for text, want := range map[string]string{
		"1,000\n":                          "1,000",
		"apollo 11\n":                      "apollo 11",
		"1,000\napollo 11\n":               "1,000|apollo 11",
		"cat 9\ndog 3\n":                   "cat|dog",
		"cat 9\napollo 11\ndog 3\n":        "cat 9|apollo 11|dog 3",
		"cat\t2\ndog\t1\n":                 "cat|dog",
		"Wort;Zahl\ncat;9\napollo 11;4\n":  "cat|apollo 11",
		"rank,word\n1,cat\n2,apollo\n3,\n": "cat|apollo",
		`["apollo 12", "a\nb"]`:            "apollo 12|a\nb",

		"cat\nnew york\na, b\n\u00a0\n":                         usual,
		"\r\n cat \r\n\r\nnew york\t\r\n\"a, b\"\r\n\u00a0":     usual,
		"cat\rnew york\ra, b\r\u00a0\r":                         usual,
		"cat;;\n;;\nnew york;;\na, b;;\n\u00a0;;\n":             usual,
		"cat,12\nnew york,3\n\"a, b\",1\n\u00a0,1\n":            usual,
		"cat\tpet\nnew york\tplace\na, b\tpet\n\u00a0\tplace\n": usual,
	} {
		list, err := textfile.ParseList(text, nil)
		if got := strings.Join(list, "|"); err != nil || got != want {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestWholeLinesThatMayBeATableGetANotice(t *testing.T) {
	for text, want := range map[string]bool{"cat 3\ndog 70\nox 5\n": true, "0 a 2\n1 b 0\n": true, "cat\napollo 11\ndog\n": false, "cat,70\ndog,3\n": false} {
		told := false
		if _, err := textfile.ParseList(text, func(string) { told = true }); err != nil || told != want {
			t.Errorf("%q: got a notice: %v, and %v", text, told, err)
		}
	}
}

func FuzzLists(f *testing.F) {
	f.Add("word,count\r\nthe,9\r\n\",\",8\r\n;;\n")
	f.Add("1'000 0")
	f.Add("  9 the\r8\t\"a\n")
	f.Fuzz(func(t *testing.T, text string) {
		if names, _ := textfile.ParseNames(text, nil); len(names) > len(textfile.Lines(text))+1 {
			t.Errorf("there are more names than lines: %q", names)
		}
		if list, err := textfile.ParseList(text, nil); err == nil && len(list) == 0 {
			t.Error("an empty list is no error")
		}
	})
}
