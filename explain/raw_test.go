package explain_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

func encoded(o wordeq.Options) func() *model.Model {
	o.Axes = []basis.Axis{{Name: "GENDER", From: []string{"he", "man", "father"}, To: []string{"she", "woman", "mother"}}}
	return sync.OnceValue(func() *model.Model {
		m, _, err := wordeq.Encode(context.Background(), vectors.InMemory(english()), o)
		return must(m, err)
	})
}

var (
	readable = encoded(wordeq.Options{})
	paper    = encoded(wordeq.Options{Paper: true, Size: 300})
	centred  = sync.OnceValue(func() *model.Model {
		atoms := must(explain.ReadAtoms(context.Background(), vectors.InMemory(pick(english(), span(1500, 2500)...))))
		m, _, err := explain.Vectors(context.Background(), vectors.InMemory(english()), atoms, explain.Options{Centre: true})
		return must(m, err)
	})
)

func eachModel(t *testing.T, test func(t *testing.T, m *model.Model)) {
	for name, m := range map[string]func() *model.Model{"readable": readable, "paper": paper, "explained": centred} {
		t.Run(name, func(t *testing.T) { test(t, m()) })
	}
}

// termOf returns what a row's term adds to its raw vector.
func termOf(m *model.Model, row int, column int32) []float32 {
	y := plus(english().Vectors.Row(row), times(-1, m.Mean))
	if m.Direction != nil {
		y = plus(y, times(-dot(y, m.Direction), m.Direction))
	}
	weight := 0.0
	if columns, weights := m.Codes.Row(row); slices.Contains(columns, column) {
		weight = float64(weights[slices.Index(columns, column)] / m.Scale[row])
	}
	return times(norm(y)*weight, m.Atoms.Row(int(column)))
}

func TestCompareSplitsTheRawCosine(t *testing.T) {
	eachModel(t, func(t *testing.T, m *model.Model) {
		for a := 200; a < 3000; a += 400 {
			b := 3100 - a
			u, v := english().Vectors.Row(a), english().Vectors.Row(b)
			c := must(explain.Compare(t.Context(), m, vectors.InMemory(english()), m.Words[a], m.Words[b]))
			// What is left of each vector without its terms gives the remainder.
			restU, restV, sum := u, v, c.Remainder
			for _, term := range c.Terms {
				ofU, ofV := termOf(m, a, term.Column), termOf(m, b, term.Column)
				if want := (dot(ofU, v) + dot(ofV, u)) / 2 / norm(u) / norm(v); !near(term.Contribution, want, 1e-6) {
					t.Errorf("%s gives %g, want %g", term.Label, term.Contribution, want)
				}
				restU, restV, sum = plus(restU, times(-1, ofU)), plus(restV, times(-1, ofV)), sum+term.Contribution
			}
			either := slices.Compact(slices.Sorted(slices.Values(append(labelsOf(m, a), labelsOf(m, b)...))))
			if !near(sum, cosine(u, v), 1e-9) || !near(c.Remainder, (dot(restU, v)+dot(restV, u))/2/norm(u)/norm(v), 1e-6) || len(c.Terms) != len(either) {
				t.Errorf("got %+v for a cosine of %g", c, cosine(u, v))
			}
		}
	})
}

func TestSimilarRanksByTheRawVectors(t *testing.T) {
	raw := func() vectors.Source { return vectors.InMemory(english()) }
	eachModel(t, func(t *testing.T, m *model.Model) {
		found := must(explain.Find(t.Context(), m, raw(), "music", "father - man + woman"))
		fresh := plus(vectorOf("music"), vectorOf("church"))
		for _, c := range []struct {
			query  explain.Query
			vector []float32
		}{
			{found[0], vectorOf("music")},
			{found[1], plus(unit(vectorOf("father")), times(-1, unit(vectorOf("man"))), unit(vectorOf("woman")))},
			{must(explain.NewQuery(t.Context(), m, "new", fresh)), fresh},
		} {
			cosines := make([]float64, len(m.Words))
			for row := range cosines {
				cosines[row] = cosine(c.vector, english().Vectors.Row(row))
			}
			want := slices.DeleteFunc(span(0, len(m.Words)), func(row int) bool { return slices.Contains(c.query.Rows, row) })
			slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(cosines[b], cosines[a]) })
			matches := must(explain.Similar(t.Context(), m, raw(), c.query, 20, nil))
			for i, row := range want[:20] {
				sum := matches[i].Remainder
				for _, term := range matches[i].Terms {
					sum += term.Contribution
				}
				if matches[i].Row != row || !near(float64(matches[i].Cosine), cosines[row], 1e-6) || !near(sum, cosines[row], 1e-6) {
					t.Fatalf("%s: got %+v, want %s at %g", c.query.Word, matches[i], m.Words[row], cosines[row])
				}
			}
		}
		if q := must(explain.NewQuery(t.Context(), m, "music", vectorOf("music"))); !reflect.DeepEqual(q.Side, found[0].Side) {
			t.Errorf("as a new vector, %v is %v", found[0].Equation, q.Equation)
		}
	})
}

func edited(t *testing.T, m *model.Model, raw vectors.Chunk, scales map[string]float64) (vectors.Chunk, *explain.Edited, error) {
	t.Helper()
	e, err := explain.Edit(m, vectors.InMemory(raw), scales)
	if err != nil {
		return vectors.Chunk{}, nil, err
	}
	defer func() { _ = e.Close() }()
	all, err := readAll(t, e)
	return all, e, err
}

// commonAtom returns a word atom that several rows use.
func commonAtom(m *model.Model) int32 {
	uses := make([]int, len(m.Labels))
	for _, column := range m.Codes.Indices {
		uses[column]++
	}
	return int32(m.Meta.Axes + slices.Index(uses[m.Meta.Axes:], slices.Max(uses[m.Meta.Axes:])))
}

func TestAnEditOfAnAtomChangesOnlyItsTerm(t *testing.T) {
	eachModel(t, func(t *testing.T, m *model.Model) {
		column := commonAtom(m)
		for _, scale := range []float64{0, 2.5, 1} {
			got, e, err := edited(t, m, english(), map[string]float64{m.Labels[column]: scale})
			if err != nil || !slices.Equal(got.Words, m.Words) {
				t.Fatalf("%d words, and %v", len(got.Words), err)
			}
			changed := 0
			for row := range m.Words {
				raw, step := english().Vectors.Row(row), times(scale-1, termOf(m, row, column))
				if norm(step) == 0 && slices.Equal(got.Vectors.Row(row), raw) {
					continue
				}
				changed++
				if norm(step) == 0 || !(norm(plus(raw, step, times(-1, got.Vectors.Row(row)))) < 1e-6*norm(raw)) {
					t.Fatalf("%s × %g is wrong for %v", m.Labels[column], scale, m.EquationAt(row))
				}
			}
			if e.Changed != changed || (changed < 10) != (scale == 1) {
				t.Errorf("× %g changes %d rows, and counts %d", scale, changed, e.Changed)
			}
		}
	})
}

func TestRemovingAnAxisLeavesNoProjection(t *testing.T) {
	for _, m := range []*model.Model{readable(), paper()} {
		axis := m.Atoms.Row(slices.Index(m.Labels, "GENDER"))
		got, _, err := edited(t, m, english(), map[string]float64{"GENDER": 0})
		if err != nil {
			t.Fatal(err)
		}
		for row := range m.Words {
			raw, now := english().Vectors.Row(row), got.Vectors.Row(row)
			step := plus(now, times(-1, raw))
			if !near(dot(now, axis), dot(m.Mean, axis), 1e-6*norm(raw)) || !near(norm(step), math.Abs(dot(step, axis)), 1e-6*norm(raw)) {
				t.Fatalf("%s keeps %g of the axis, or lost something else", m.Words[row], dot(now, axis)-dot(m.Mean, axis))
			}
		}
	}
}

func TestAnEditFindsRowsInAnyOrderAndSolvesTheOthers(t *testing.T) {
	eachModel(t, func(t *testing.T, m *model.Model) {
		scales := map[string]float64{m.Labels[commonAtom(m)]: 0, m.Labels[0]: 2}
		want, _, _ := edited(t, m, english(), scales)
		o := wordeq.SolvedAs(m)
		o.Only = m.Words[:1000]
		part, _, err := wordeq.Encode(t.Context(), vectors.InMemory(english()), o)
		order := span(0, 3000)
		slices.Reverse(order[500:])
		got, e, err := edited(t, must(part, err), pick(english(), order...), scales)
		if err != nil || e.Unknown != 2000 || !reflect.DeepEqual(got, pick(want, order...)) {
			t.Errorf("%d unknown rows, %v, or other vectors", e.Unknown, err)
		}
	})
}

func TestARepeatedNameKeepsItsOwnRow(t *testing.T) {
	rows := pick(english(), 100, 200, 300, 400)
	rows.Words = []string{"a", "same", "b", "same"}
	m := explained(t, rows, atomsOf(t, english()), explain.Options{})
	if places := must(coding.Places(t.Context(), m, vectors.InMemory(pick(rows, 2, 1, 3)))); !slices.Equal(places, []int{-1, 1, 0, 2}) {
		t.Errorf("got the places %v", places)
	}
	c, err := explain.Compare(t.Context(), m, vectors.InMemory(pick(rows, 2, 1, 3)), "same", "#3")
	if err != nil || !near(c.Cosine, cosine(rows.Vectors.Row(1), rows.Vectors.Row(3)), 1e-9) {
		t.Errorf("got %+v and %v", c, err)
	}
	if _, err := explain.Compare(t.Context(), m, vectors.InMemory(pick(rows, 2, 1, 3)), "a", "b"); err == nil {
		t.Error("a row that the vectors lack is compared")
	}
}

func TestOtherVectorsAreRefused(t *testing.T) {
	rotated, swapped, renamed := pick(english(), span(0, 3000)...), pick(english(), span(0, 3000)...), pick(english(), 1, 2)
	for row := range rotated.Words {
		slices.Reverse(rotated.Vectors.Row(row))
	}
	copy(swapped.Vectors.Row(2400), swapped.Vectors.Row(7)) // past the rows that are checked on the way
	renamed.Words = []string{"no word", "nor this"}
	eachModel(t, func(t *testing.T, m *model.Model) {
		for name, raw := range map[string]vectors.Chunk{"rotated": rotated, "swapped": swapped, "renamed": renamed} {
			_, _, editErr := edited(t, m, raw, map[string]float64{m.Labels[0]: 0})
			_, compareErr := explain.Compare(t.Context(), m, vectors.InMemory(raw), m.Words[2400], "music")
			if !errors.Is(editErr, explain.ErrOtherVectors) || !errors.Is(compareErr, explain.ErrOtherVectors) {
				t.Errorf("%s: got %v and %v", name, editErr, compareErr)
			}
		}
	})
}

// Most neurons get no term, and such a row fits any vector.
func TestRowsWithNoTermDoNotVouchForOtherVectors(t *testing.T) {
	zero := make([]float32, english().Vectors.Cols)
	rows := numbered(zero, zero, vectorOf("music"))
	m := explained(t, rows, atomsOf(t, english()), explain.Options{})
	other := numbered(vectorOf("river"), vectorOf("water"), vectorOf("city"))
	for _, raw := range []vectors.Chunk{other, pick(other, 0, 1)} {
		_, _, editErr := edited(t, m, raw, map[string]float64{"river": 0})
		_, compareErr := explain.Compare(t.Context(), m, vectors.InMemory(raw), "0", "1")
		if !errors.Is(editErr, explain.ErrOtherVectors) || !errors.Is(compareErr, explain.ErrOtherVectors) {
			t.Errorf("%d rows: got %v and %v", len(raw.Words), editErr, compareErr)
		}
	}
	if _, err := explain.Compare(t.Context(), m, vectors.InMemory(rows), "0", "1"); err != nil {
		t.Error(err)
	}
}

func TestBadScales(t *testing.T) {
	if _, _, err := edited(t, readable(), english(), map[string]float64{"gender": 0, "GENDER": 2}); err == nil {
		t.Error("an axis is scaled twice")
	}
	_, _, err := edited(t, readable(), english(), map[string]float64{"GENDRE": 0})
	if unknown, ok := errors.AsType[*search.UnknownLabelError](err); !ok || !slices.Contains(unknown.Suggestions, "GENDER") {
		t.Errorf("got %v", err)
	}
	for _, scale := range []float64{math.NaN(), math.Inf(1), math.MaxFloat32} {
		if _, _, err := edited(t, readable(), english(), map[string]float64{"GENDER": scale}); err == nil {
			t.Errorf("a scale of %g is accepted", scale)
		}
	}
}
