package contrast

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/wordeq/wordeq/features"
	"github.com/wordeq/wordeq/model"
)

// language has words w0, w1 and so on, with Zipf's frequencies. Word i is in the topic t(i mod 40).
type language struct {
	*rand.Rand
	table *features.Table
}

func newLanguage(seed uint64) language {
	const words, topics = 400, 40
	names, labels := make([]string, words), make([]string, topics)
	for i := range names {
		names[i], labels[i%topics] = fmt.Sprint("w", i), fmt.Sprint("t", i%topics)
	}
	return language{rand.New(rand.NewPCG(seed, 1)), features.Plain(names, labels, 0, func(word int) ([]int32, []float32) {
		return []int32{int32(word % topics)}, []float32{1}
	})}
}

// design is a group: how many texts it has, their typical length, and the deviation of their log lengths.
type design struct{ texts, length, spread float64 }

func (l language) sample(groups ...design) (texts, labels []string) {
	for i, g := range groups {
		for range int(g.texts) {
			words := make([]string, 1+int(g.length*math.Exp(g.spread*l.NormFloat64())))
			for k := range words {
				words[k] = l.table.Words[int(math.Pow(400, l.Float64()))]
			}
			texts, labels = append(texts, strings.Join(words, " ")), append(labels, strconv.Itoa(i))
		}
	}
	return texts, labels
}

func count(t *testing.T, groups []Group, err error) (findings int) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range groups {
		findings += len(g.Findings)
	}
	return findings
}

// At a true rate of 5%, 100 runs give over 11 once in 200 seeds.
func TestFalseFindingsAreRare(t *testing.T) {
	for name, groups := range map[string][]design{
		"a rare group":      {{2, 3, 1}, {100, 3, 1}},
		"uneven lengths":    {{8, 3, 2}, {8, 3, 2}, {16, 3, 2}},
		"one group shorter": {{20, 1, 0.3}, {6, 60, 0.3}},
	} {
		l, wrong := newLanguage(1), 0
		for range 100 {
			texts, labels := l.sample(groups...)
			found, err := Texts(t.Context(), l.table, texts, labels)
			wrong += min(count(t, found, err), 1)
		}
		if wrong > 11 {
			t.Errorf("%s: %d of 100 runs have a finding", name, wrong)
		}
	}
}

func TestAPlantedWordIsFound(t *testing.T) {
	many := slices.Repeat([]design{{60, 8, 0.5}}, 300) // too many to shuffle, and more than a batch
	for _, groups := range [][]design{{{60, 8, 0.5}, {200, 8, 0.5}}, {{150, 8, 0.5}, {60, 8, 0.5}}, many} {
		l := newLanguage(2)
		texts, labels := l.sample(groups...)
		for i := range int(groups[0].texts) {
			texts[i] += " w399"
		}
		texts, labels = append(texts, "zzz"), append(labels, "0")
		found, err := Texts(t.Context(), l.table, texts, labels)
		count(t, found, err)
		if g := found[0]; len(g.Findings) != 1 || g.Rows != int(groups[0].texts)+1 || g.Covered != g.Rows-1 || found[len(groups)-1].Name != model.Text(labels[len(labels)-2]) {
			t.Fatalf("%d groups: got %+v", len(groups), g)
		}
		var shares []float64
		for _, text := range texts[:len(texts)-1] {
			words := strings.Fields(text)
			others := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Index(l.table.Words, word)%40 == 39 })
			shares = append(shares, 1-float64(len(others))/float64(len(words)))
		}
		f, m, n := found[0].Findings[0], groups[0].texts, float64(len(shares))
		mean, others := stat.Mean(shares[:int(m)], nil), stat.Mean(shares[int(m):], nil)
		score := (mean - stat.Mean(shares, nil)) / math.Sqrt(stat.Variance(shares, nil)*(n-m)/(n*m))
		if off := max(math.Abs(f.Mean-mean), math.Abs(f.Others-others), math.Abs(f.Score/score-1)); f.Label != "t39" || f.Words[0] != "w399" || !(off < 1e-6) {
			t.Errorf("%d groups: got %+v, want the means %v and %v, and the score %v", len(groups), f, mean, others, score)
		}
		for _, example := range f.Examples {
			if !slices.Contains(texts[:int(m)], string(example)) || len(f.Examples) != mostExamples {
				t.Errorf("%d groups: got the examples %q", len(groups), f.Examples)
			}
		}
	}
}

// oneColumn returns a model whose rows are some values.
func oneColumn(values ...float32) *model.Model {
	m := &model.Model{Labels: []string{"x"}}
	for row, value := range values {
		if m.Words = append(m.Words, fmt.Sprint("row ", row)); value != 0 {
			m.Codes.Add(0, value)
		}
		m.Codes.EndRow()
	}
	return m
}

// Of the 126 groups of four in nine rows, one has the four highest. The zeros of the others are then the highest five of −x.
func TestPIsThatOfAllShuffles(t *testing.T) {
	labels := strings.Split("aaaabbbbb", "")
	for i, sign := range []float32{1, -1} {
		found, err := Rows(t.Context(), oneColumn(sign, 2*sign, 2*sign, 3*sign, 0, 0, 0, 0, 0), labels)
		if count(t, found, err) != 1 || len(found[i].Findings) != 1 || !(math.Abs(found[i].Findings[0].P-2.0/126) < 0.01) {
			t.Errorf("got %+v, want a P of about 2/126", found)
		}
	}
}

// The truth is a count of all subsets.
func TestTheBoundHoldsAndIsClose(t *testing.T) {
	const n = 16
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 30 {
		values, m := make([]float32, n), 1+trial%(n-1)
		for i := range values[:4+random.IntN(n-4)] {
			values[i] = float32(math.Exp(2*random.NormFloat64())) * []float32{1, 1, 1, -1}[random.IntN(4)]
		}
		h := newHistograms(1, largest(values))
		for _, value := range values {
			h.add(0, value)
		}
		var sums []float64
		for _, subset := range combin.Combinations(n, m) {
			sum := 0.0
			for _, i := range subset {
				sum += float64(values[i])
			}
			sums = append(sums, sum)
		}
		slices.Sort(sums)
		for _, above := range []int{1, 1 + len(sums)/100, 1 + len(sums)/10} {
			truth := float64(above) / float64(len(sums))
			if bound := tailBound(h.points(0, n), n, m, sums[len(sums)-above]); !(bound >= truth) {
				t.Errorf("%d of %v: the chance is %v, and the bound %v", m, values, truth, bound)
			}
		}
	}
	// Half of 10,000 rows, of which 100 are 1 and the rest 0, have 80 or more of the ones.
	truth := 0.0
	for k := 80.0; k <= 100; k++ {
		truth += math.Exp(combin.LogGeneralizedBinomial(100, k) + combin.LogGeneralizedBinomial(9900, 5000-k) - combin.LogGeneralizedBinomial(10_000, 5000))
	}
	if bound := tailBound([]point{{1, 100}, {0, 9900}}, 10_000, 5000, 80); !(truth <= bound && bound < 15*truth) {
		t.Errorf("the chance is %v, and the bound %v", truth, bound)
	}
}

func TestWhatCannotBeCompared(t *testing.T) {
	l := newLanguage(1)
	many := make([]string, MaxGroups+1)
	for i := range many {
		many[i] = strconv.Itoa(i)
	}
	for want, c := range map[string][2]string{
		"nothing to compare":    {"", ""},
		`every label is "a"`:    {"w1 w2", "a a"},
		"3 texts and 2 labels":  {"w1 w2 w3", "a b"},
		"none of the words":     {"x y z", "a a b"},
		`only in the texts lab`: {"w1 w2 z", "a a b"},
		"no two labels":         {"w1 w2 w3", "a b c"},
		"over 1000":             {strings.Join(many, " "), strings.Join(many, " ")},
	} {
		if _, err := Texts(t.Context(), l.table, strings.Fields(c[0]), strings.Fields(c[1])); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Rows(t.Context(), oneColumn(1, 2, 3), []string{"a", "b"}); err == nil || !strings.Contains(err.Error(), "2 labels, and the model has 3 rows") {
		t.Errorf("got %v", err)
	}
}

func TestLabelsGoByNameIfTheNamesAreTheRows(t *testing.T) {
	m := oneColumn(1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0)
	var names, labels []string
	for row := range m.Words {
		m.Words[row] = fmt.Sprint("text ", row)
		names, labels = append(names, fmt.Sprint(" text  ", 11-row)), append(labels, []string{"low", "high"}[row/6])
	}
	for want, first := range map[model.Text]string{"high": names[0], "low": "another text"} { // by name, and by place
		groups, err := NamedRows(t.Context(), m, append([]string{first}, names[1:]...), labels)
		if count(t, groups, err) != 1 || !slices.ContainsFunc(groups, func(g Group) bool { return g.Name == want && len(g.Findings) == 1 }) {
			t.Errorf("got %+v, want a finding of %s", groups, want)
		}
	}
}
