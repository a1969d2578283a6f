package explorer_test

import (
	"encoding/json"
	"fmt"
	"html"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

var tags = regexp.MustCompile(`<[^>]*>`)

// says requires a page's text, without its tags, to hold some phrases in that order.
func says(t *testing.T, address string, phrases ...string) {
	t.Helper()
	_, body := get(address)
	text := strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(body, " "))), " ")
	rest := text
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			t.Errorf("%s lacks %q in its place: %s", address, phrase, text)
			return
		}
	}
}

func decode[T any](address string) (value T) {
	_, body := get(address)
	must(0, json.Unmarshal([]byte(body), &value))
	return value
}

// bankModel is a readable model whose atoms are two of money, two of rivers and one of neither.
func bankModel() *model.Model {
	m := &model.Model{
		Meta:   model.Meta{Axes: 1, Forms: 1, Alpha: 0.35, Training: model.Training{Method: string(model.Readable)}},
		Labels: []string{"PLURAL-NOUN", "river", "loan", "shore", "cash", "snow"},
		Atoms:  matrix.Dense{Rows: 6, Cols: 4, Data: []float32{0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0.8, 0, -0.6, 0, 0, 0.8, 0, 0.6, 0, 0, 1, 0}},
		Words:  []string{"banks", "loan", "lonely"}, Error: []float32{0.2, 0.3, 1}, Scale: []float32{1, 1, 1},
	}
	m.Codes.AppendRow([]int32{0, 1, 2, 3, 4, 5}, []float32{0.5, 0.25, 0.4, 0.2, 0.1, 0.3})
	m.Codes.AppendRow([]int32{4}, []float32{1})
	m.Codes.EndRow()
	return m
}

func TestPagesExplainThemselves(t *testing.T) {
	site, plural := start(t, bankModel(), nil), bankModel().Describe("PLURAL-NOUN").Text
	says(t, site+"/", "the price of a term", "An equation writes", "banks = 0.5 PLURAL-NOUN + 0.4 loan", "0.1 cash explains 80%", plural)
	says(t, site+"/word?q=banks", "in 3 groups", "loan +0.400 cash +0.100 river +0.250 shore +0.200 snow", "Form PLURAL-NOUN "+plural)
	says(t, site+"/word?q=loan", "Cosine In common", "banks", "has loan as a term cash")
	says(t, site+"/word?q=lonely", "No other word is near enough", "No word is near")
	says(t, site+"/compare?a=loan&b=lonely", "They share no term")
	says(t, site+"/word?q=plural+noun", "PLURAL-NOUN form", plural)
	says(t, site+"/dim?q=plural-noun", "PLURAL-NOUN form")
	says(t, site+"/word?q=banks-loan", "Try banks - loan")
	if _, body := get(site + "/compare?a=bnaks&b=loan"); !strings.Contains(body, `name="a" value="bnaks"`) || !strings.Contains(body, `name="b" value="loan"`) {
		t.Errorf("a typo lost the form: %s", body)
	}
}

func TestComponentsAreNoForms(t *testing.T) {
	m := bankModel()
	m.Labels[1], m.Meta.Axes, m.Meta.Components = "C0", 2, 1
	says(t, start(t, m, nil)+"/word?q=banks", "Form PLURAL-NOUN", "Common directions", "C0")
}

func TestAnotherLanguageShowsItsOwnExamples(t *testing.T) {
	m := bankModel()
	m.Words = []string{"Banken", "Piano", "lonely"}
	m.Grammar = &model.Grammar{Forms: []model.Form{{Examples: []model.Pair{{Base: "Bank", Word: "Banken"}}}}}
	says(t, start(t, m, nil)+"/", "Some equations Banken =")
}

type comparison struct {
	Cosine, Remainder float64
	Terms             []struct {
		Label        string
		Contribution float64
	}
	Raw *comparison
}

func (c comparison) addsUp() bool {
	sum := c.Remainder
	for _, t := range c.Terms {
		sum += t.Contribution
	}
	return len(c.Terms) > 0 && math.Abs(sum-c.Cosine) < 1e-5
}

func TestCompareSplitsTheCosineThatANeighbourHas(t *testing.T) {
	m, words := readableFixture()
	site := start(t, m, must(newLive(t, m, vectors.InMemory(words))))
	for _, first := range []string{"years", "years&alpha=0.8", "years+-+year+%2B+month"} {
		nearest := getJSON(site + "/word.json?q=" + first).Nearest[0]
		c := decode[comparison](site + "/compare.json?b=" + nearest.Word + "&a=" + first)
		if !c.addsUp() || !(math.Abs(c.Cosine-nearest.Cosine) < 1e-5) || (c.Raw != nil) != (first == "years") {
			t.Errorf("%s and %v gave %+v", first, nearest, c)
		}
	}
	a, b := words.Vectors.Row(m.Index("years")), words.Vectors.Row(m.Index("days"))
	cosine := simd.Dot(a, b) / simd.Norm(a) / simd.Norm(b)
	if raw := decode[comparison](site + "/compare.json?a=years&b=days").Raw; !raw.addsUp() || !(math.Abs(raw.Cosine-cosine) < 1e-5) {
		t.Errorf("got %+v, want %g", raw, cosine)
	}
	says(t, site+"/compare?a=years&b=days", fmt.Sprintf("raw vectors %.2f", cosine), "Adds to cosine Adds to raw")
}

// forestModel has eight trees of one node.
func forestModel() *model.Model {
	m := &model.Model{Meta: model.Meta{Parents: slices.Repeat([]int32{-1}, 8)}, Words: []string{"oak", "elm"}}
	for j := range 8 {
		m.Labels = append(m.Labels, fmt.Sprint("tree", j+1))
	}
	m.Codes.AppendRow([]int32{0, 7}, []float32{3, 4})
	m.Codes.AppendRow([]int32{1, 7}, []float32{-4, 3})
	return m
}

func TestCompareOffersOnlyADifferenceThatCanBeRead(t *testing.T) {
	m := forestModel()
	for name, offered := range map[string]bool{"wych elm": true, "oak + elm": false} {
		m.Words[1] = name
		_, page := get(start(t, m, nil) + "/compare?a=oak&b=" + url.QueryEscape(name))
		if strings.Contains(page, "word?q=oak%20-%20") != offered {
			t.Errorf("for %q, offered should be %v", name, offered)
		}
	}
}

func TestAForestSaysHowManyTreesItShows(t *testing.T) {
	site := start(t, forestModel(), nil)
	says(t, site+"/word?q=oak", "The 6 heaviest of 8 trees. Show all", "Tree 8", "Tree 1")
	says(t, site+"/dim?q=elm", "Try elm , oak, elm")
	says(t, site+"/word?q=oak&trees=8", "The heaviest trees come first", "Tree 7")
	says(t, site+"/compare?a=oak&b=elm", "0.48", "The 6 heaviest of 8 trees", "Tree 8 oak elm Adds to cosine oak, elm +4.000 +3.000 +0.480")
	if c := decode[comparison](site + "/compare.json?a=oak&b=elm"); !c.addsUp() {
		t.Errorf("got %+v", c)
	}
}

func TestAnExplainedModelHasPagesOfItsOwn(t *testing.T) {
	const sentence = "The bank - by the river - raised its rates, and so on at some length."
	m := bankModel()
	m.Meta = model.Meta{Chance: 0.17, Gains: []float64{0.03, 0.14}, Terms: 8, Training: model.Training{Method: string(model.Explained)}}
	m.Words, m.Error = []string{"Cash only.", sentence, "2"}, []float32{0.6, 0.3, 1}
	site := start(t, m, nil)
	says(t, site+"/", "3 rows", "2 rows are explained better than chance", sentence, "Cash only.", "Row 2 = 0 no better than chance")
	says(t, site+"/word?q=1", sentence, "Row 1", "explain 70%", "Chance is 3%")
	says(t, site+"/word?q=2", "Row 2", "no better than chance", "No term explains it")
	says(t, site+"/rows?filter=RAISED", "Page 1 of 1 Next "+sentence+" = 1 cash explains 70%, chance 3% test.npz")
	says(t, site+"/rows?order=number", "Cash only.", sentence)
	says(t, site+"/dim?q=cash", "Used by 2 of 3 rows", sentence)
	says(t, site+"/compare?a=0&b=1", "In both Cash only. "+sentence)
}

func TestExplainedRowsFindTheirRawVectorsByPlace(t *testing.T) {
	_, words := fixture()
	rows := vectors.Chunk{Words: []string{"twin", "twin", "other"}, Vectors: words.Vectors.Slice(1000, 1003)}
	atoms := must(explain.ReadAtoms(t.Context(), vectors.InMemory(vectors.Chunk{Words: words.Words[:300], Vectors: words.Vectors.Slice(0, 300)})))
	m, _, err := explain.Vectors(t.Context(), vectors.InMemory(rows), atoms, explain.Options{AllTerms: true})
	site := start(t, must(m, err), must(newLive(t, m, vectors.InMemory(rows))))
	a, b := rows.Vectors.Row(1), rows.Vectors.Row(2)
	cosine := simd.Dot(a, b) / simd.Norm(a) / simd.Norm(b)
	if raw := decode[comparison](site + "/compare.json?a=%231&b=other").Raw; !raw.addsUp() || !(math.Abs(raw.Cosine-cosine) < 1e-5) {
		t.Errorf("got %+v, want %g", raw, cosine)
	}
	if sum := getJSON(site + "/word.json?q=1+-+2"); len(sum.Terms) == 0 || len(sum.Terms) > m.Meta.Terms {
		t.Errorf("a sum has %v", sum.Terms)
	}
	says(t, site+"/word?q=1&alpha=0.2", "cannot be solved again at another α")
}

func TestATextHasUnitLengthAndItsWordsAddUpToItsTerms(t *testing.T) {
	m, _ := topicsFixture()
	site := start(t, m, nil)
	type term struct {
		Weight float64
		Words  []term
	}
	got := decode[struct {
		Terms   []term
		Unknown []string
	}](site + "/text.json?n=200&text=" + url.QueryEscape("The schools of Paris, and its zzz schools."))
	var squares float64
	for _, whole := range got.Terms {
		squares += whole.Weight * whole.Weight
		for _, word := range whole.Words {
			whole.Weight -= word.Weight
		}
		if !(math.Abs(whole.Weight) < 1e-6) {
			t.Errorf("%v is left over", whole)
		}
	}
	if !(math.Abs(squares-1) < 1e-5) || !slices.Equal(got.Unknown, []string{"zzz"}) {
		t.Errorf("got %+v", got)
	}
	says(t, site+"/text?text=zzz", "No word of the text", "the model lacks it: zzz")
	says(t, site+"/text?n=2&text=schools+of+Paris", "These are 2 of")
}

func TestLongListsCanBeSortedAndLengthened(t *testing.T) {
	m, _ := fixture()
	site := start(t, m, nil)
	var labels []string
	for _, d := range decode[struct{ Dimensions []answer }](site + "/dims.json?order=name&filter=A").Dimensions {
		if regexp.MustCompile(`^[a-zA-Z]+$`).MatchString(d.Label) {
			labels = append(labels, strings.ToLower(d.Label))
		}
	}
	if len(labels) < 20 || !slices.IsSorted(labels) || slices.ContainsFunc(labels, func(l string) bool { return !strings.Contains(l, "a") }) {
		t.Errorf("got %q", labels)
	}
	says(t, site+"/dims?filter=xyzzy", "None matches")
	_, page := get(site + "/dim?q=PAST-TENSE")
	more := regexp.MustCompile(`href="(\?[^"#]*)#highest">Show more`).FindStringSubmatch(page)
	if more == nil || len(decode[struct{ Highest []answer }](site+"/dim.json"+html.UnescapeString(more[1])).Highest) <= 20 {
		t.Errorf("got %q", more)
	}
	if got := decode[[]string](site + "/complete.json?q=pa"); len(got) != 8 || !slices.Contains(got, "PAST-TENSE") {
		t.Errorf("pa completes to %q", got)
	}
}
