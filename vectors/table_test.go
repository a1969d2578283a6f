package vectors_test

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
	"github.com/wordeq/wordeq/vectors"
)

func TestTablesAsUsersSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"pandas":                   "token\t0\t1\nthe\t0.5\t-1\nof\t0.25\t2\n",
		"pandas, commas":           "token,0,1\nthe,0.5,-1\nof,0.25,2\n",
		"pandas, words as index":   ",0,1\nthe,0.5,-1\nof,0.25,2\n",
		"pandas, spaces":           " 0 1\nthe 0.5 -1\nof 0.25 2\n",
		"pandas, index":            ",word,0,1\n0,the,0.5,-1\n1,of,0.25,2\n",
		"pandas, saved twice":      ",Unnamed: 0,word,dim_0,dim_1\n0,7,the,0.5,-1\n1,3,of,0.25,2\n",
		"pandas, float headers":    "token,0.0,1.0\nthe,0.5,-1\nof,0.25,2\n",
		"pandas, words last":       ",0,1,word\n0,0.5,-1,the\n1,0.25,2,of\n",
		"decimal commas, spaces":   "the 0,5 -1\nof 0,25 2\n",
		"decimal commas, word2vec": "2 2\nthe 0,5 -1\nof 0,25 2\n",
		"CR":                       "word,0,1\rthe,0.5,-1\rof,0.25,2\r",
		"index and no header":      "0\tthe\t0.5\t-1\n1\tof\t0.25\t2\n",
		"words last and no header": "0.5 -1 the\n0.25 2 of\n",
		"no header":                "the,0.5,-1\nof,0.25,2",
		"write.table":              "\"V1\" \"V2\"\n\"the\" 0.5 -1\n\"of\" 0.25 2\n",
		"write.table, no header":   "\"the\" 0.5 -1\n\"of\" 0.25 2\n",
		"write.table, row names":   "\"w\" \"X1\" \"X2\"\n\"1\" \"the\" 0.5 -1\n\"2\" \"of\" 0.25 2\n",
		"write.csv":                "\"\",\"V1\",\"V2\"\r\n\"the\",0.5,-1\r\n\"of\",0.25,2\r\n",
		"write.csv2":               "\"\";\"V1\";\"V2\"\n\"the\";0,5;-1\n\"of\";0,25;2\n",
		"all in quotes":            "\"the\",\"0.5\",\"-1\"\n\"of\",\"0.25\",\"2\"\n",
		"a spreadsheet":            "\ufeffWord;x;y;;\r\n;;;;\r\nthe;0.5;-1;;\r\n;;;;\r\nof;0.25;2;;\r\n",
		"word2vec in a sheet":      "2,2,\nthe,0.5,-1\nof,0.25,2\n",
		"typed":                    "word , x , y\nthe , 0.5 , -1\n \"of\" , 0.25 , 2\n",
		"aligned":                  "word,x,y\n the ,0.5,-1\nof   ,0.25,2\n",
		"index last":               "dim_0,dim_1,token,\n0.5,-1,the,0\n0.25,2,of,1\n",
		"two joined":               "token,0,1\nthe,0.5,-1\ntoken,0,1\nof,0.25,2\n",
		"decimal commas, tabs":     "word\tx\ty\nthe\t0,5\t-1\nof\t0,25\t2\n",
		"decimal commas in quotes": ",0,1\nthe,\"0,5\",\"-1,0\"\nof,\"0,25\",\"2,0\"\n",
		"bars":                     "the|0.5|-1\nof|0.25|2\n",
	} {
		t.Run(name, func(t *testing.T) {
			c := mustRead(t, store(t, text), vectors.Options{})
			if c.expect(t, "the|of", 0.5, -1, 0.25, 2); c.notices != "" {
				t.Errorf("got notices %q", c.notices)
			}
		})
	}
}

func TestOddTables(t *testing.T) {
	for _, c := range []struct{ text, words, notice string }{
		{"My vectors\n\nword,0,1\na,0.5,-1\nb,0.25,2\n", "a|b", `line 1 is taken for a heading: "My vectors"`},
		{"Vectors\na 0.5 -1\nb 0.25 2\n", "a|b", "line 1 is taken for a heading"},
		{"sep=,\nMy vectors,,\na,0.5,-1\nb,0.25,2\n", "a|b", "line 2 is taken for a heading"},
		{",0e+00,1\na,0.5,-1\nb,0.25,2\n", "a|b", ""},
		{"word,x,y,count_2020\na,0.5,-1,7\nb,0.25,2,9\n", "a|b", `column "count_2020"`},
		{"word,dim_0,Dim_1\na,0.5,-1\nb,0.25,2\n", "a|b", ""},
		{"bank|1 0.5 -1\nbank|2 0.25 2\n", "bank|1|bank|2", ""},
		{"0,1,2\na,0.5,-1\nb,0.25,2\n", "a|b", "line 1 is taken for a heading"},
		{"word,count_2020,dim_0,dim_1\na,7,0.5,-1\nb,9,0.25,2\n", "a|b", `column "count_2020"`},
		{"word;dim_0;dim_1;count_2020\na;0,5;-1;7\nb;0,25;2;9\n", "a|b", `column "count_2020"`},
		{"word\tV1\tV2\tpc1\na\t0.5\t-1\t0.7\nb\t0.25\t2\t0.9\n", "a|b", `column "pc1"`},
		{"word,e_0_x,e_1_x,weight\na,0.5,-1,0.7\nb,0.25,2,0.9\n", "a|b", `column "weight"`},
		{"Wort,0,1\na,0.5,-1\nb,0.25,2\n", "a|b", "line 1 is taken for a heading"},
		{"word,frequency,V1,V2\na,90,0.5,-1\nb,80,0.25,2\n", "a|b", `left out as neither the words nor the vectors: column "frequency"`},
		{"pos,word,year,0,1\nNOUN,a,1990,0.5,-1\nVERB,b,1991,0.25,2\n", "a|b", `column "pos", column "year"`},
		{",word,0,1\n0,2020,0.5,-1\n1,nan,0.25,2\n", "2020|nan", ""},
		{"0\t1990\t0.5\t-1\n1\ta\t0.25\t2\n", "1990|a", ""},
		{"0,1,word\n0.5,-1,a\n0.25,2, \n", "a| ", ""},
		{",id,0,1\n0,512,0.5,-1\n1,64,0.25,2\n", "512|64", ""},
		{"word,0,1\na,0.5,-1\n\"1,000\",0.25,2\n", "a|1,000", ""},
		{"a,0.5,-1\n\",\",0.25,2\n", "a|,", ""},
		{"word,0,1\n a,0.5,-1\n,7,7\na,0.25,2\n", " a|a", "no word: 1, the first on line 3"},
		{"word\t0\t1\n\"\t0.5\t-1\n\"a\t0.25\t2\n", `"|"a`, ""},
		{"\"a\\\"b\" 0.5 -1\n\"\\\" 0.25 2\n", `a"b|\`, ""},
		{"word,0,1\n\"a\n\nb\",0.5,-1\n\"\n\",0.25,2\n", "a\n\nb|\n", ""},
		{"\" 0.5 -1\n\"a\" 0.25 2\n", `"|"a"`, ""}, // GloVe's words stand as they are
		{"\" 0.5 -1\n\"\"\"\" 0.25 2\n", `"|""""`, ""},
		{"a\t0.5\t-1\n\"\"\"\"\t0.25\t2\n", `a|"`, ""},
		{"a 0.5 -1\n\"new york\" 0.25 2\n", "a|new york", "hold a space"},
		{"word,0,1\na,0.5,-1\nTotal,0.25,2\n", "a|Total", `the last row, "Total"`},
		{"a 0.5 -1\n0.5 0.25 2\n", "a|0.5", ""},
		{"word,0,1,note\na,0.5,-1,\nb,0.25,2,\n", "a|b", `column "note"`},
	} {
		got := mustRead(t, store(t, c.text), vectors.Options{})
		if got.expect(t, c.words, 0.5, -1, 0.25, 2); !strings.Contains(got.notices, c.notice) || c.notice == "" && got.notices != "" {
			t.Errorf("%q: got notices %q", c.text, got.notices)
		}
	}
	mustRead(t, store(t, "token\t2\t3\t7\na\t0.5\t1\t2\n"), vectors.Options{}).expect(t, "a", 0.5, 1, 2)
	reversed := mustRead(t, store(t, "token,2,1,0\na,0.5,1,2\n"), vectors.Options{})
	reversed.expect(t, "a", 0.5, 1, 2)
	if !strings.Contains(reversed.notices, "in the order of their columns") {
		t.Errorf("got notices %q", reversed.notices)
	}
	transposed := mustRead(t, store(t, "the,of,and,to,in,is,it,on,as\n"+strings.Repeat("0.5,1.5,0.5,1.5,0.5,1.5,0.5,1.5,0.5\n", 3)), vectors.Options{})
	if !strings.Contains(transposed.notices, "transpose") {
		t.Errorf("got notices %q", transposed.notices)
	}
	// Made-up vectors count up too.
	mustRead(t, store(t, "a 1 2 3\nb 4 5.5 6\n"), vectors.Options{}).expect(t, "a|b", 1, 2, 3, 4, 5.5, 6)
	mustRead(t, store(t, "a 0 1 2\nb 3 4 5\n"), vectors.Options{}).expect(t, "a|b", 0, 1, 2, 3, 4, 5)
}

func TestTextOfNumbersOnly(t *testing.T) {
	names := store(t, "a\nb\nc\n")
	for _, text := range []string{
		"0.5\t-1\n0.25\t2\n1\t0\n", "0.5,-1\n\n0.25,2\n1,0", "# x y\n5e-01 -1e+00\n2.5e-01 2e+00\n1e+00 0e+00\n",
		"0\t1\n0.5\t-1\n0.25\t2\n1\t0\n", "\"V1\",\"V2\"\n0.5,-1\n0.25,2\n1,0\n",
	} {
		mustRead(t, store(t, text), vectors.Options{Words: names}).expect(t, "a|b|c", 0.5, -1, 0.25, 2, 1, 0)
		mustRead(t, store(t, text), vectors.Options{}).expect(t, "0|1|2", 0.5, -1, 0.25, 2, 1, 0)
		mustRead(t, store(t, text), vectors.Options{Limit: 1}).expect(t, "0", 0.5, -1)
	}
	whole := store(t, "7\t0.5\n3\t0.25\n9\t1\n")
	mustRead(t, whole, vectors.Options{}).expect(t, "7|3|9", 0.5, 0.25, 1)
	mustRead(t, whole, vectors.Options{Words: names}).expect(t, "a|b|c", 7, 0.5, 3, 0.25, 9, 1)
	mustRead(t, store(t, ",0,1\n0,0.5,-1\n1,0.25,2\n2,1,0\n"), vectors.Options{Words: names}).expect(t, "a|b|c", 0.5, -1, 0.25, 2, 1, 0)

	_, err := read(t, whole, vectors.Options{Words: store(t, "a\nb\nc\nd\ne\nf\ng\n")})
	expectError(t, err, "has 3 rows", "has 7 names")
	if _, err := read(t, store(t, "id,0,1\n7,0.5,-1\n3,0.25,2\n9,1,0\n"), vectors.Options{Words: names}); !errors.Is(err, vectors.ErrHasWords) {
		t.Errorf("ids out of order gave the error %v", err)
	}
}

func TestBadTablesNameTheirFault(t *testing.T) {
	for text, parts := range map[string][]string{
		"word,0,1\na,0.5,-1\nb,0.25\n":                        {"line 3", "found 2 columns, expected 3"},
		"word,0,1\na,0.5,-1\nb,0.25,0.5,1\n":                  {"line 3", "found 4 columns, expected 3"},
		"word,0,1\na,0.5,-1\nb,,1\n":                          {"line 3", "column 2 is empty"},
		"a,0.5,0.5\nb,0.5,0.5\nc,NA,0.5\n":                    {"line 3", `column 2 holds "NA"`},
		"word,0,1\n\"a\nb\",0.5,-1\nb,inf,1\n":                {"line 4", `holds "inf"`},
		"word,0,1\na,0.5,\nb,0.25,\n":                         {"line 2", "column 3 is empty"},
		"word,0,1,2\na,0.5,0.5,−0.5\nb,0.5,0.5,−0.25\n":       {"line 2", `holds "−0.5"`},
		"word,0,1\na,5,1\nb,2,3,4\n":                          {"line 3", "found 4 columns, expected 3"},
		"0.5\t1\n0.25\t1\n0.5\tnan\n":                         {"line 3", `holds "nan"`},
		"n/a\t0.5\n0.25\t0.5\n0.5\t1.5\n":                     {"line 1", `holds "n/a"`},
		"x,word,y\n0.5,a,0.5\n0.25,b,0.5\n":                   {"dimension=1", "dimension=3"},
		"word,d0,d1,d2,n,d3\na,0.5,0.5,0.5,7,0.5\n":           {"next to each other", `"d3"`},
		"word,0,1\na,0.5,-1\n1,000,0.25,2\n":                  {"line 3", "needs double quotes"},
		"text,e\na,\"[0.5, 0.25, 1.5]\"\nb,\"[0.5, 0.25]\"\n": {"line 3", "holds 2 numbers, expected 3"},
		"text,e\na,[0.5 0.25 ... 1.5]\n":                      {"line 2", "tolist()"},
		"a,[0.5, 0.25, 1.5]\nb,[1.0, 2.5, 3.5]\n":             {"put each vector in double quotes"},
	} {
		refuse(t, text, parts...)
	}
	rows := strings.Repeat("a"+strings.Repeat(",0.5", 8)+"\n", 100) // more than the layout is judged on
	refuse(t, "word,0,1,2,3,4,5,6,7\n"+rows+"token,0,1,2,3,4,5,6,7\n"+rows, "line 102", "header of another table")
}

func TestAVectorInOneCellHoweverItIsPrinted(t *testing.T) {
	for _, print := range []string{
		"[%v, %v, %v]", "[%v,%v,%v]", "[ %v %v\n  %v ]", "[[%v %v %v]]", "(%v, %v, %v)", "{%v,%v,%v}", "c(%v, %v, %v)", "['%v', '%v', '%v']",
		"array([%v, %v,\n  %v], dtype=float32)", "tensor([%v, %v, %v], device='cuda:0')", "[np.float32(%v), np.float32(%v), np.float32(%v)]",
		"%v %v %v", "%v,%v,%v", "%v;%v;%v", "%v|%v|%v",
	} {
		for _, separator := range ",;\t" {
			for _, rows := range [][][]string{
				{{"text", "embedding", "x", "y"}, {"a, b", "1", "0.1", "0.2"}, {"c", "2", "0.3", "0.4"}},
				{{"", "umap_1", "umap_2", "Satz", "v"}, {"0", "0.1", "0.2", "a, b", "1"}, {"1", "0.3", "0.4", "c", "2"}},
				{{"a, b", "1"}, {"c", "2"}},
			} {
				column := slices.Index(rows[len(rows)-1], "2")
				rows[len(rows)-2][column], rows[len(rows)-1][column] = fmt.Sprintf(print, 0.5, -1, 3e-5), fmt.Sprintf(print, 0.25, 2, 0)
				var text strings.Builder
				w := csv.NewWriter(&text)
				w.Comma = separator
				if err := w.WriteAll(rows); err != nil {
					t.Fatal(err)
				}
				got, err := read(t, store(t, text.String()), vectors.Options{})
				if err != nil {
					t.Errorf("%q: %v", &text, err)
				} else if got.expect(t, "a, b|c", 0.5, -1, 3e-5, 0.25, 2, 0); len(got.values) != 6 {
					t.Logf("%q", &text)
				}
			}
		}
	}
}

func TestAListOfWholeNumbersIsAVector(t *testing.T) {
	mustRead(t, store(t, "word,v,x,y\na,1 0 2,0.5,0.5\nb,3 4.5 5,0.5,0.5\n"), vectors.Options{}).expect(t, "a|b", 1, 0, 2, 3, 4.5, 5)
}

func TestTwoVectorsNeedAChoice(t *testing.T) {
	for _, text := range []string{
		"word\told\tnew\na\t[0.5, 1]\t[0.25, 2]\n", "word,en_0,en_1,de_0,de_1\na,0.5,1,0.25,2\n", "word,0,1,0,1\na,0.5,1,0.25,2\n",
	} {
		path := store(t, text)
		_, err := read(t, path, vectors.Options{})
		both, ok := errors.AsType[*textfile.AmbiguousError](err)
		if !ok {
			t.Fatalf("%q: got error %v", text, err)
		}
		mustRead(t, path, vectors.Options{Columns: both.Choices()[:1]}).expect(t, "a", 0.5, 1)
		mustRead(t, path, vectors.Options{Columns: both.Choices()[1:]}).expect(t, "a", 0.25, 2)
	}
}

func TestAFrameHasTheColumnsOfItsCSV(t *testing.T) {
	header := []string{"", "Unnamed: 0", "token", "count", "0", "1", "2"}
	rows := [][]string{{"0", "7", "the", "90", "0.5", "1.0", "2.0"}, {"1", "3", "of", "80", "0.25", "2.0", "3.0"}}
	got, err := textfile.FrameColumns(header, rows, false)
	if err != nil || got.Word != 2 || got.First != 4 || got.Width != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestIDsFromOneOverAZeroRowHaveTwoReadings(t *testing.T) {
	padded := store(t, "0,0\n0.5,1\n0.25,2\n")
	for _, names := range []string{`{"a": 1, "b": 2, "c": 3}`, "b\t2\na\t1\nc\t3\n", "word,index\na,1\nb,2\nc,3\n", "a 1\nb 2\nc 3\n"} {
		_, err := read(t, padded, vectors.Options{Words: store(t, names)})
		expectError(t, err, "first row is zero", `remove "c"`, "number the names from 0")
		mustRead(t, store(t, "0.5,0\n0.5,1\n0.25,2\n"), vectors.Options{Words: store(t, names)}).expect(t, "a|b|c", 0.5, 0, 0.5, 1, 0.25, 2)
	}
	for names, want := range map[string]string{`{"a": 1, "b": 2}`: "<row_0>|a|b", "a 1\nb 2\n": "|a|b", `{"a": 0, "b": 1, "c": 2}`: "a|b|c"} {
		mustRead(t, padded, vectors.Options{Words: store(t, names)}).expect(t, want, 0, 0, 0.5, 1, 0.25, 2)
	}
}

func TestTwoColumnsOfTextNeedAChoice(t *testing.T) {
	path := store(t, "en,de,0,1\ncat,Katze,0.5,-1\ndog,Hund,0.25,2\n")
	_, err := read(t, path, vectors.Options{})
	both, ok := errors.AsType[*textfile.AmbiguousError](err)
	if !ok {
		t.Fatalf("got error %v", err)
	}
	for choice, want := range map[string]string{both.Choices()[0]: "cat|dog", both.Choices()[1]: "Katze|Hund", "word=DE": "Katze|Hund"} {
		mustRead(t, path, vectors.Options{Columns: []string{choice}}).expect(t, want, 0.5, -1, 0.25, 2)
	}
}

func TestAnUnheadedColumnOfCountsNeedsAChoice(t *testing.T) {
	const width = 10
	for _, separator := range []string{" ", "\t", ","} {
		for _, place := range []int{1, width + 1} {
			var lines []string
			for i, word := range fillers(20) {
				cells := append([]string{word}, slices.Repeat([]string{"0.25"}, width)...)
				lines = append(lines, strings.Join(slices.Insert(cells, place, strconv.Itoa(900-7*i)), separator))
			}
			text := strings.Join(lines, "\n")
			path := store(t, text)
			_, err := read(t, path, vectors.Options{})
			both, ok := errors.AsType[*textfile.AmbiguousError](err)
			if !ok {
				t.Fatalf("%q: got error %v", text, err)
			}
			for choice, want := range map[string]int{both.Choices()[0]: width, both.Choices()[1]: width + 1} {
				if got := mustRead(t, path, vectors.Options{Columns: []string{choice}}); got.Width != want {
					t.Errorf("%s: got a width of %d", choice, got.Width)
				}
			}
		}
	}
	// A choice that is meant for a list takes no dimension away.
	mustRead(t, store(t, "a,0.5,-1\nb,0.25,2\n"), vectors.Options{Columns: []string{"count=2", "word=2"}}).expect(t, "a|b", 0.5, -1, 0.25, 2)
}

// tableStyle is one way to save vectors.
type tableStyle struct {
	separator, newline string
	header             string // the format of a dimension's name, or ""
	wordHeader         string
	index, wordLast    bool
	quoteAll           bool
}

func (s tableStyle) write(words []string, values []float32) string {
	var text strings.Builder
	width := len(values) / len(words)
	line := func(index, word string, vector []string) {
		if s.quoteAll || strings.ContainsAny(word, "\"\n"+s.separator) {
			word = `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
		}
		cells := append([]string{word}, vector...)
		if s.wordLast {
			cells = append(cells[1:], word)
		}
		if s.index {
			cells = slices.Insert(cells, 0, index)
		}
		text.WriteString(strings.Join(cells, s.separator) + s.newline)
	}
	vector := make([]string, width)
	if s.header != "" {
		for k := range vector {
			vector[k] = fmt.Sprintf(s.header, k)
		}
		line("", s.wordHeader, vector)
	}
	for i, word := range words {
		for k := range vector {
			vector[k] = strconv.FormatFloat(float64(values[i*width+k]), 'g', -1, 32)
		}
		line(strconv.Itoa(i), word, vector)
	}
	return text.String()
}

func TestAVocabularyReadsBackFromEveryLayout(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 3))
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	for trial := range 200 {
		s := tableStyle{
			pick(",", "\t", ";", "|", " "), pick("\n", "\r\n"), pick("", "%d", "V%d", "dim_%d"), pick("word", "Token", "Wort"),
			rng.IntN(2) == 0, rng.IntN(4) == 0, rng.IntN(2) == 0,
		}
		words := append(fillers(rng.IntN(80)), "the", "word", "token", "2020", "nan", "0.5", "1,000", "a;b", "|", "猫", "#", "-", "V1", "new york", "apollo 11")
		// With nothing to mark it as a table, a file with spaces or tabs is GloVe's, which has no quotes.
		if s.header != "" || s.index || s.quoteAll || s.wordLast || strings.Trim(s.separator, " \t") != "" {
			words = append(words, `"`, `say "hi"`, `""`)
		} else if s.separator == " " {
			words = words[:len(words)-2]
		}
		rng.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		values := make([]float32, len(words)*(3+rng.IntN(10)))
		for i := range values {
			values[i] = float32(rng.NormFloat64())
		}
		got, err := read(t, store(t, s.write(words, values)), vectors.Options{})
		if err != nil || !slices.Equal(got.words, words) || !slices.Equal(got.values, values) {
			t.Fatalf("trial %d, %+v: got %q, %v from\n%.400s", trial, s, got.words, err, s.write(words, values))
		}
	}
}

func TestWordsOfSeveralLinesAcrossBlocks(t *testing.T) {
	var words []string
	for i := range 12_000 { // three blocks, which nearly always end within a word
		words = append(words, strings.Repeat(fmt.Sprintln("line of word", i), 10))
	}
	values := slices.Repeat([]float32{0.5, 0.25, -1.5, 0.125, 2.5}, len(words))
	for _, wordLast := range []bool{false, true} {
		style := tableStyle{separator: ",", newline: "\n", header: "%d", wordHeader: "text", wordLast: wordLast}
		got := mustRead(t, store(t, style.write(words, values)), vectors.Options{})
		if !slices.Equal(got.words, words) || !slices.Equal(got.values, values) {
			t.Errorf("%+v: got %d words", style, len(got.words))
		}
	}
}

// Leaving the column out would give every word a wrong vector.
func TestAMistypedHeaderOfADimensionIsAnError(t *testing.T) {
	const width = 12
	table := func(at int, header string) string {
		headers := []string{"word"}
		for k := range width {
			headers = append(headers, fmt.Sprint("dim_", k))
		}
		headers[1+at] = header
		return strings.Join(headers, ",") + "\na" + strings.Repeat(",0.5", width) + "\nb" + strings.Repeat(",0.25", width) + "\n"
	}
	for _, at := range []int{0, 1, 2, width - 3, width - 2, width - 1} {
		for _, typo := range []string{"dmi_%d", "dim%d", "dim_%dx", "dimension %d"} {
			_, err := read(t, store(t, table(at, fmt.Sprintf(typo, at))), vectors.Options{})
			if err == nil || !strings.Contains(err.Error(), "mistyped") && !strings.Contains(err.Error(), "stands apart") {
				t.Errorf("%s in column %d: got %v", typo, at, err)
			}
		}
	}
	refuse(t, table(width-1, "dim_l1"), "mistyped")
	for _, other := range []string{"x", "score", "count_2020", "umap_1"} {
		if got := mustRead(t, store(t, table(width-1, other)), vectors.Options{}).Width; got != width-1 {
			t.Errorf("beside %s the width is %d", other, got)
		}
	}
}

func TestAnyFormatCanBeTransposed(t *testing.T) {
	for _, content := range []string{"2 3\na 1 2 3\na 4 5 6\n", "word,x,y,z\na,1,2,3\nb,4,5,6\n", "2 3\na " + floats(1, 2, 3) + "b " + floats(4, 5, 6)} {
		mustRead(t, store(t, content), vectors.Options{Transpose: true, Limit: 2}).expect(t, "0|1", 1, 4, 2, 5)
	}
	_, err := read(t, store(t, strings.Repeat("a 0.5 0.25\n", vectors.MaxWidth+1)), vectors.Options{Transpose: true})
	if !errors.Is(err, vectors.ErrLongColumns) {
		t.Errorf("got %v", err)
	}
}
