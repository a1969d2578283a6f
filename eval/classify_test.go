package eval

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/spelling"
)

// The gradient of the stated objective, taken in float64 from the printed rules, must vanish.
func TestTheRulesAreTheOptimum(t *testing.T) {
	const words, width, count = 200, 37, 400
	for _, classes := range []int{2, 3} {
		random := rand.New(rand.NewPCG(3, 4))
		m, dense := randomCodes(random, words, width, 0.1)
		sum := classes == 3
		var file strings.Builder
		x, y := make([][]float64, count), make([]int, count)
		for i := range x {
			x[i] = make([]float64, width)
			text, length := "unknown", 2+random.IntN(6)
			for range length {
				word := random.IntN(words)
				text += " " + m.Words[word]
				for j, value := range dense.Row(word) {
					x[i][j] += float64(value)
				}
			}
			if y[i] = floats.MaxIdx(x[i][:classes]); !sum {
				floats.Scale(1/float64(length), x[i])
			}
			if i%10 == 0 {
				y[i] = random.IntN(classes)
			}
			fmt.Fprintf(&file, "c%d\t%s\n", y[i], text)
		}
		texts, err := OpenTexts(t.Context(), write(t, file.String()), TextOptions{})
		check(t, err)
		for _, s := range []*Space{Sparse(m), Dense(m.Words, dense)} {
			c, err := Train(t.Context(), s, texts, TrainOptions{Sum: sum})
			check(t, err)
			logOdds := make([][]float64, count)
			for i := range logOdds {
				logOdds[i] = make([]float64, classes)
			}
			for _, rule := range c.Rules() {
				class, w := slices.Index(c.Classes, rule.Class), make([]float64, width)
				for _, term := range rule.Terms {
					w[slices.Index(s.labels, term.Label)] = float64(term.Weight)
				}
				gradient := append(floats.ScaleTo(make([]float64, width), c.Penalty, w), 0)
				for i := range x {
					logOdds[i][class] = rule.Intercept + floats.Dot(w, x[i])
					residual := 1 / (1 + math.Exp(-logOdds[i][class]))
					if y[i] == class {
						residual--
					}
					floats.AddScaled(gradient, residual/count, append(x[i], 1))
				}
				if steepest := floats.Norm(gradient, math.Inf(1)); !(steepest < 1e-4) {
					t.Errorf("%d classes: the gradient for %s is %g", classes, rule.Class, steepest)
				}
			}
			right := 0.0
			for i := range x {
				if floats.MaxIdx(logOdds[i]) == y[i] {
					right++
				}
			}
			if got, _, err := c.Test(t.Context(), texts); err != nil || got.Value() != right/count || got.Value() < 0.6 {
				t.Errorf("%d classes: got %+v, %v; the rules get %v right", classes, got, err, right)
			}
			checkPenalty(t, c)
			for i := range 10 {
				checkExplanation(t, c, texts.texts[i], logOdds[i])
			}
		}
	}
}

func checkPenalty(t *testing.T, c *Classifier) {
	t.Helper()
	chosen := slices.IndexFunc(c.Trials, func(trial Trial) bool { return trial.Penalty == c.Penalty })
	if chosen < 0 || len(c.Trials) < 2 || slices.ContainsFunc(c.Trials, func(trial Trial) bool { return trial.Loss < c.Trials[chosen].Loss }) {
		t.Errorf("chose %v from %v", c.Penalty, c.Trials)
	}
}

func checkExplanation(t *testing.T, c *Classifier, text string, logOdds []float64) {
	t.Helper()
	e, err := c.Explain(t.Context(), text)
	check(t, err)
	want, total := floats.Max(logOdds), e.Intercept
	if len(logOdds) == 2 {
		want = math.Abs(logOdds[1])
	}
	for _, reason := range e.Reasons {
		if total += reason.Adds; !strings.Contains(text, string(reason.Words[0])) {
			t.Errorf("%q does not have %v", text, reason.Words)
		}
	}
	if e.Class != c.Classes[floats.MaxIdx(logOdds)] || !(math.Abs(total-want) < 1e-4 && math.Abs(e.LogOdds-want) < 1e-4) {
		t.Errorf("got %s at %v, with reasons worth %v, for %v", e.Class, e.LogOdds, total, logOdds)
	}
}

func TestTrainingThatCannotWork(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("a\tx\nb\ty\n", 2) + "a\ty y\nb\tx x\n":   "none can be held out",
		"label\ttext\n" + strings.Repeat("a\tq\nb\tr\n", 5):      "none of its words",
		"label\ttext\n" + strings.Repeat("a\tx q\nb\tx x\n", 10): "the same vector",
	} {
		texts, err := OpenTexts(t.Context(), write(t, text), TextOptions{})
		check(t, err)
		_, err = Train(t.Context(), tiny("x y", 0.1, 0.7), texts, TrainOptions{})
		wantError(t, err, want)
	}
}

func TestTextsAsPeopleSaveThem(t *testing.T) {
	labels, texts := []string{"hum", "loc", "hum", "loc", "loc", "hum"}, []string{`"Who" he said, twice`, "café; x", "who, me, now", "where", "far, far", "she"}
	quote := func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }
	for name, x := range map[string]struct {
		head string
		line func(i int, label, text string) string
		o    TextOptions
	}{
		"raw tabs": {"", func(_ int, l, x string) string { return l + "\t" + x + "\n" }, TextOptions{}},
		"TREC": {"", func(i int, l, x string) string {
			return fmt.Sprintf("%s:%c %s\n", l, 'a'+i, strings.ReplaceAll(x, "é", "\xe9"))
		}, TextOptions{}},
		"fastText":  {"", func(_ int, l, x string) string { return "__label__" + l + " " + x + "\r" }, TextOptions{}},
		"typed":     {"", func(i int, l, x string) string { return strings.ToUpper(l[:i%3]) + l[i%3:] + ", " + x + "\n" }, TextOptions{}},
		"last":      {"Text,Label\n", func(_ int, l, x string) string { return quote(x) + "," + l + "\n" }, TextOptions{}},
		"no header": {"", func(_ int, l, x string) string { return quote(x) + "," + l + "\n" }, TextOptions{}},
		"Excel":     {"\ufeffMy texts;;\r\n;;\r\nKlasse;Satz;\r\n", func(_ int, l, x string) string { return l + ";" + quote(x) + ";\r\n" }, TextOptions{}},
		"pandas": {",author,review,sentiment\n", func(i int, l, x string) string {
			return fmt.Sprintf("%d,Jo,%s,%s\n", i, quote(strings.ReplaceAll(x, " ", "\n")), l)
		}, TextOptions{}},
		"numbered": {"", func(i int, l, x string) string { return fmt.Sprintf("%d\t%s\t%s\n", i, l, x) }, TextOptions{}},
		"named": {"fold\tkind\tbody\n", func(i int, l, x string) string { return fmt.Sprintf("f%d\t%s\t%s\n", i%2, l, x) },
			TextOptions{LabelColumn: "Kind", TextColumn: "3"}},
	} {
		lines := []string{x.head}
		for i := range labels {
			lines = append(lines, x.line(i, labels[i], texts[i]))
		}
		for range 2 { // for training, and then for testing
			got, err := OpenTexts(t.Context(), write(t, strings.Join(lines, "")), x.o)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			words := func(texts []string) []string { return strings.Fields(strings.Join(texts, " | ")) }
			if !reflect.DeepEqual(got.classes, []int{0, 1, 0, 1, 1, 0}) || spelling.Fold(got.Classes[1]) != "LOC" || !slices.Equal(words(got.texts), words(texts)) {
				t.Errorf("%s: got %v of %v, and %q", name, got.classes, got.Classes, got.texts)
			}
			x.o.Train = got
		}
	}
}

func TestTextsThatCannotBeRead(t *testing.T) {
	many := strings.Repeat("a,one\nb,two\na,red\nb,tan\n", 5)
	train, err := OpenTexts(t.Context(), write(t, many), TextOptions{})
	check(t, err)
	for _, x := range []struct {
		text, want string
		o          TextOptions
	}{
		{"a,the one\na,the two\na,an ox\na,an elk\n", `every label is "a"`, TextOptions{}},
		{"a,the one\nb,the two\nc,an ox\nd,an elk\n", "no column holds labels", TextOptions{}},
		{"x,a,one\nx,b,two\ny,a,three\ny,b,four\n", `label=1 (as in "x") or label=2`, TextOptions{}},
		{"text,label\none,a\ntwo, too,b\nred,a\ntan,b\n", "line 3: found 3 columns, expected 2", TextOptions{}},
		{many + ",three\n", "line 21", TextOptions{}},
		{many + "the rest of a text\n", "line 21", TextOptions{}},
		{many, `no column "kind"`, TextOptions{LabelColumn: "kind"}},
		{many, `no column "3"`, TextOptions{TextColumn: "3"}},
		{"0,one\n1,two\n", `training texts, such as "a"`, TextOptions{Train: train}},
	} {
		_, err := OpenTexts(t.Context(), write(t, x.text), x.o)
		wantError(t, err, x.want)
	}
	var notices string
	test, err := OpenTexts(t.Context(), write(t, many+"c,three\n"), TextOptions{Train: train, Notice: func(text string) { notices += text }})
	if err != nil || test.classes[20] != -1 || !strings.Contains(notices, `"c" on line 21`) {
		t.Errorf("got %v, %v and the notices %q", test, err, notices)
	}
}
