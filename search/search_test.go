package search_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

// randomModel also returns its codes and rebuilt vectors, in float64. Its last word is empty.
func randomModel() (m *model.Model, codes, rebuilt *mat.Dense) {
	const words, columns, width = 5000, 40, 8
	random := rand.New(rand.NewPCG(1, 2))
	m = &model.Model{Meta: model.Meta{Axes: 2}, Atoms: matrix.NewDense(columns, width), Error: make([]float32, words)}
	atoms := mat.NewDense(columns, width, nil)
	for i := range m.Atoms.Data {
		m.Atoms.Data[i] = float32(random.NormFloat64())
		atoms.Set(i/width, i%width, float64(m.Atoms.Data[i]))
	}
	for j := range columns {
		m.Labels = append(m.Labels, fmt.Sprint("d", j))
	}
	codes, rebuilt = mat.NewDense(words, columns, nil), &mat.Dense{}
	for i := range words - 1 {
		for _, j := range random.Perm(columns)[:6] {
			codes.Set(i, j, random.NormFloat64())
		}
	}
	rebuilt.Mul(codes, atoms)
	for i := range words {
		floats.Scale(1/cmp.Or(floats.Norm(rebuilt.RawRowView(i), 2), 1), codes.RawRowView(i))
		for j, x := range codes.RawRowView(i) {
			if x != 0 {
				m.Codes.Add(int32(j), float32(x))
			}
		}
		m.Codes.EndRow()
		m.Words, m.Scale = append(m.Words, fmt.Sprint("w", i)), append(m.Scale, 1+random.Float32())
	}
	rebuilt.Mul(codes, atoms)
	return m, codes, rebuilt
}

func find(t *testing.T, s *search.Space, text string) search.Query {
	t.Helper()
	q, err := s.Find(text)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestNeighboursAgreeWithDenseCosines(t *testing.T) {
	m, codes, rebuilt := randomModel()
	forest := &model.Model{Meta: model.Meta{Parents: make([]int32, len(m.Labels))}, Labels: m.Labels, Words: m.Words, Codes: m.Codes}
	for space, dense := range map[*search.Space]*mat.Dense{search.New(m): rebuilt, search.NewSparse(m): codes, search.New(forest): codes} {
		sum := func(m *mat.Dense) []float64 {
			v := slices.Clone(m.RawRowView(0))
			floats.Sub(v, m.RawRowView(1))
			floats.Add(v, m.RawRowView(2))
			return v
		}
		v, code := sum(dense), sum(codes)
		var rows []int
		cosines := make([]float64, len(m.Words))
		for i := 3; i < len(m.Words)-1; i++ {
			rows, cosines[i] = append(rows, i), floats.Dot(v, dense.RawRowView(i))/floats.Norm(v, 2)/floats.Norm(dense.RawRowView(i), 2)
		}
		slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(cosines[b], cosines[a]) })

		q := find(t, space, "w0 - w1 + w2")
		got := space.Nearest(q, 25)
		for k, row := range rows[:25] {
			pair := space.Cosine(q, find(t, space, m.Words[row]))
			if string(got[k].Word) != m.Words[row] || !(math.Abs(float64(got[k].Cosine)-cosines[row])+math.Abs(float64(pair)-cosines[row]) < 1e-5) {
				t.Fatalf("neighbour %d is %v (as a pair %v), want %s at %v", k, got[k], pair, m.Words[row], cosines[row])
			}
			want := 0
			for j, x := range codes.RawRowView(row) {
				if x*code[j] > 0 {
					if want++; !slices.Contains(got[k].Shared, model.Term{Label: m.Labels[j], Weight: float32(x), Axis: j < space.Meta.Axes}) {
						t.Fatalf("%v lacks %s", got[k], m.Labels[j])
					}
				}
			}
			if len(got[k].Shared) != want {
				t.Fatalf("%v should share %d terms", got[k], want)
			}
		}
		if again := space.Nearest(space.With(q, q.Equation), 1); again[0].Cosine != got[0].Cosine {
			t.Errorf("by its labels the query finds %v, not %v", again[0], got[0])
		}
		for _, empty := range []string{"w4999", "w1 - w1"} {
			if got := space.Nearest(find(t, space, empty), 5); len(got) > 0 {
				t.Errorf("%s has the neighbours %v", empty, got)
			}
		}
	}
}

func TestSummariesAgreeWithDimensions(t *testing.T) {
	m, _, _ := randomModel()
	for j, got := range search.New(m).Summaries(3) {
		if d, err := search.New(m).Dimension(m.Labels[j], 3); err != nil || got.Words != d.Positive+d.Negative || !slices.Equal(got.Highest, d.Highest) || !slices.Equal(got.Lowest, d.Lowest) {
			t.Fatalf("got %v, want %v", got, d)
		}
	}
}

func TestADimensionAgreesWithItsSortedColumn(t *testing.T) {
	m, codes, _ := randomModel()
	column := slices.DeleteFunc(mat.Col(nil, 7, codes), func(x float64) bool { return x == 0 })
	slices.Sort(column)
	negative, _ := slices.BinarySearch(column, 0)
	for _, n := range []int{1, 12, math.MaxInt32} {
		d, err := search.New(m).Dimension("d7", n)
		if err != nil || d.Negative != negative || d.Positive != len(column)-negative || len(d.Lowest) != min(n, d.Negative) || len(d.Highest) != min(n, d.Positive) {
			t.Fatalf("got %+v and %v", d, err)
		}
		for k := range min(len(d.Lowest), len(d.Highest)) {
			row, _ := m.Row(string(d.Lowest[k].Word))
			if d.Lowest[k].Weight != float32(column[k]) || codes.At(row, 7) != column[k] || d.Highest[k].Weight != float32(column[len(column)-1-k]) {
				t.Fatalf("place %d has %v and %v", k, d.Lowest[k], d.Highest[k])
			}
		}
		var together mat.VecDense
		together.MulVec(codes.T(), codes.ColView(7))
		together.SetVec(7, 0)
		if want := m.Labels[2+floats.MaxIdx(together.RawVector().Data[2:])]; string(d.Companions[0]) != want {
			t.Fatalf("the companions are %v, want %s first", d.Companions, want)
		}
		for _, bin := range d.Histogram {
			for _, word := range bin.Examples {
				if row, _ := m.Row(string(word)); codes.At(row, 7) < bin.From || codes.At(row, 7) >= bin.To {
					t.Fatalf("%s is not in %v", word, bin)
				}
			}
			if want := floats.Count(func(x float64) bool { return bin.From <= x && x < bin.To }, column); bin.Words != want {
				t.Fatalf("%v should count %d", bin, want)
			}
		}
	}
}

// Arbor is poorly explained, so rescaling has tripled its weights.
func TestAnAxisRanksTheTrueWeights(t *testing.T) {
	s := search.New(&model.Model{
		Meta: model.Meta{Axes: 1}, Labels: []string{"GENDER", "tree"},
		Words: []string{"Arbor", "actress", "oak", "actor"}, Scale: []float32{3, 1, 1, 2},
		Codes: matrix.Sparse{Cols: 2, Ends: []int64{1, 2, 3, 4}, Indices: []int32{0, 0, 1, 0}, Data: []float32{0.75, 0.5, 1, -0.5}},
	})
	d, err := s.Dimension("GENDER", 5)
	if got := fmt.Sprint(d.Highest, d.Lowest); err != nil || got != "[{actress 0.5 1} {Arbor 0.25 0}] [{actor -0.25 3}]" {
		t.Errorf("got %s and %v", got, err)
	}
	if _, err := s.Dimension("Tree", 5); err == nil {
		t.Error("a word was found in another case")
	}
	d, err = s.Rank("gender", []int{3, 2, 0}, 5)
	if got := fmt.Sprint(d.Ranking, d.Highest, d.Positive); err != nil || got != "[{Arbor 0.25 0} {oak 0 2} {actor -0.25 3}] [{Arbor 0.25 0}] 1" {
		t.Errorf("got %s and %v", got, err)
	}
}

func TestAnExplainedRowGoesByItsNumberToo(t *testing.T) {
	s := unitModel("A storm - at last.", "0", "It rained.")
	if _, err := s.Find("2"); err == nil {
		t.Error("a word was found by its number")
	}
	s.Meta.Method, s.Scale = string(model.Explained), []float32{1, 1, 4}
	if d, err := s.Dimension("It rained.", 1); err != nil || d.Highest[0].Weight != 0.25 {
		t.Errorf("the weight before rescaling: %v and %v", d.Highest, err)
	}
	for text, want := range map[string]int{"2": 2, "#2": 2, "0": 1, "#0": 0, "A storm - at last.": 0, "3": -1, "-1": -1} {
		if got := s.Index(text); got != want {
			t.Errorf("%q is row %d, want %d", text, got, want)
		}
	}
	if q := find(t, s, "2"); q.Word != "It rained." {
		t.Errorf("got %v", q)
	}
}

func TestANeighbourMayBeATerm(t *testing.T) {
	m := &model.Model{
		Meta:   model.Meta{Axes: 1, Forms: 1, Training: model.Training{Method: string(model.Readable)}},
		Labels: []string{"PLURAL-NOUN", "river", "loan", "shore", "cash", "snow"}, Words: []string{"banks", "loan", "cash"}, Error: make([]float32, 3),
	}
	m.Codes.AppendRow([]int32{0, 1, 2, 3, 4, 5}, []float32{0.5, 0.2, 0.4, 0.2, 0.1, 0.3})
	m.Codes.AppendRow([]int32{1, 4, 5}, []float32{0.1, 0.9, 0.1})
	m.Codes.AppendRow([]int32{2}, []float32{1})
	s := search.New(m)
	for row, want := range map[int][2]bool{0: {true, false}, 2: {true, true}} {
		if n := s.Neighbour(s.At(1), row, 1); [2]bool{n.Uses, n.UsedBy} != want {
			t.Errorf("beside loan: %+v", n)
		}
	}
}

func TestASumIsSolvedAgainInAReadableModel(t *testing.T) {
	words, err := sample.Load(4000)
	if err != nil {
		t.Fatal(err)
	}
	m, _, err := wordeq.Encode(t.Context(), vectors.InMemory(words), wordeq.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := search.New(m)
	for text, want := range map[string]string{"years - year + month": "months", "playing - play + run": "running", "Russian - Russia + China": "Chinese"} {
		q, operands := find(t, s, text), strings.Fields(text)
		if slices.ContainsFunc(q.Terms, func(t model.Term) bool { return slices.Contains(operands, t.Label) }) {
			t.Errorf("%v has a word of its own", q)
		}
		if near := s.Nearest(q, 1); string(near[0].Word) != want {
			t.Errorf("%v is near %v, want %s", q, near, want)
		}
		// Least squares leaves a residual at right angles to every word term. The code has been
		// rescaled, by a factor that its last term shows.
		columns, weights := q.Code()
		sum, rebuilt := s.Vector(q), make([]float32, m.Atoms.Cols)
		m.Rebuild(rebuilt, columns, weights)
		last := m.Atoms.Row(int(columns[len(columns)-1]))
		length := simd.Dot(last, sum) / simd.Dot(last, rebuilt)
		for _, column := range columns {
			atom := m.Atoms.Row(int(column))
			if slope := simd.Dot(atom, sum) - length*simd.Dot(atom, rebuilt); int(column) >= m.Meta.Axes && !(math.Abs(slope) < 1e-3) {
				t.Errorf("%v has the slope %g along %s", q, slope, m.Labels[column])
			}
		}
	}
	if q := find(t, s, "year - year"); len(q.Terms) > 0 || len(s.Nearest(q, 1)) > 0 {
		t.Errorf("got %v", q)
	}
}

// unitModel gives each word a column of its own.
func unitModel(words ...string) *search.Space {
	m := &model.Model{Labels: words, Words: words, Error: make([]float32, len(words))}
	for j := range words {
		m.Codes.AppendRow([]int32{int32(j)}, []float32{1})
	}
	return search.NewSparse(m)
}

func TestSumsAsPeopleTypeThem(t *testing.T) {
	s := unitModel("king", "man", "woman", "size", "e-mail", "C++", "new york", "-lrb-", "-", "+", "a + b", "caf\xe9")
	for want, texts := range map[string][]string{
		"king - man + woman = 1 * king - 1 * man + 1 * woman": {
			"king - man + woman", " king  -  man + woman ", "king -man +woman", "king-man+woman", "king − man+ woman", "king – man + woman", "+king - man + woman",
			"king - man+woman", "king -man+woman",
		},
		"- man + king = 1 * king - 1 * man":                              {"-man + king", "- man + king", "-man+king"},
		"C++ - e-mail = -1 * e-mail + 1 * C++":                           {"C++ - e-mail"},
		"new york + -lrb- = 1 * new york + 1 * -lrb-":                    {"new york + -lrb-"},
		"man - - = 1 * man - 1 * -":                                      {"man - -"},
		"king + king = 2 * king":                                         {"king + king"},
		"e-mail + man = 1 * man + 1 * e-mail":                            {"e-mail+man"},
		"e-mail - man + new york = -1 * man + 1 * e-mail + 1 * new york": {"e-mail - man+new york"},
		"king - king = 0":                                                {"king - king"},
		"king = 1 * king":                                                {"king", " king "},
		"a + b = 1 * a + b":                                              {"a + b"},
		`caf\xe9 + man = 1 * man + 1 * caf\xe9`:                          {"caf\xe9 + man", `caf\xe9 + man`},
	} {
		for _, text := range texts {
			if q, err := s.Find(text); err != nil || q.String() != want {
				t.Errorf("%q gave %v and %v, want %s", text, q, err, want)
			}
		}
	}
	for text, want := range map[string]string{
		"king-size": "king-size", "king-size + man": "king-size", "king - mna + woman": "mna", "king -mna + woman": "mna",
		"C++ + mna": "mna", "king-mna+woman": "mna", "king +": "king +", "-man": "-man", "": "",
	} {
		_, err := s.Find(text)
		if unknown, ok := errors.AsType[*model.UnknownWordError](err); !ok || unknown.Word != want {
			t.Errorf("%q gave %v, want %q to be unknown", text, err, want)
		}
	}
}

func TestALongSumIsRefused(t *testing.T) {
	if _, err := unitModel("a").Find(strings.Repeat("a + ", 100) + "a"); !errors.Is(err, search.ErrLongSum) {
		t.Errorf("got %v", err)
	}
}
