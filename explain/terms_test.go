package explain_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

func open(t *testing.T, path string, o vectors.Options) vectors.Chunk {
	t.Helper()
	reader := must(vectors.Open(t.Context(), path, o))
	defer func() { _ = reader.Close() }()
	return must(readAll(t, reader))
}

func withTerms(m *model.Model) (rows int) {
	for row := range m.Words {
		rows += min(len(labelsOf(m, row)), 1)
	}
	return rows
}

// signalOf returns a raw vector as a model sees it.
func signalOf(m *model.Model, raw []float32) []float32 {
	for direction := range slices.Chunk(m.Direction, len(raw)) {
		raw = plus(raw, times(-dot(raw, direction), direction))
	}
	return unit(raw)
}

func TestATermThatOnlyCancelsIsLeftOut(t *testing.T) {
	atoms := atomsOf(t, english())
	atom := func(word string) []float32 { return atoms.Atoms.Row(slices.Index(atoms.Labels, word)) }
	// The row is still on the side of song, since music is.
	row := numbered(plus(atom("music"), times(-0.8*dot(atom("music"), atom("song")), atom("song"))))
	all := explained(t, row, atoms, explain.Options{Signed: true, AllTerms: true, Terms: 2})
	m := explained(t, row, atoms, explain.Options{Signed: true})
	if !slices.Equal(labelsOf(all, 0), []string{"music", "song"}) || !slices.Equal(labelsOf(m, 0), []string{"music"}) {
		t.Errorf("got %v, and with all terms %v", m.EquationAt(0), all.EquationAt(0))
	}
	difference := explained(t, numbered(plus(atom("music"), times(-1, atom("song")))), atoms, explain.Options{Signed: true})
	if !slices.Equal(labelsOf(difference, 0), []string{"music", "song"}) {
		t.Errorf("a true difference is %v", difference.EquationAt(0))
	}
}

func TestNearestAtomsAreExactAndAreSaved(t *testing.T) {
	random, atoms := rand.New(rand.NewPCG(5, 5)), atomsOf(t, english())
	raw := [][]float32{mixture(random), times(0, vectorOf("music"))}
	for range 60 {
		raw = append(raw, gaussian(random, 1))
	}
	for _, signed := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "m.npz")
		if err := explained(t, numbered(raw...), atoms, explain.Options{Signed: signed}).Save(t.Context(), path); err != nil {
			t.Fatal(err)
		}
		m := must(model.Load(path))
		for row, v := range raw {
			var all []model.Near
			for j, signal := 0, signalOf(m, v); j < len(m.Labels) && norm(v) > 0; j++ {
				all = append(all, model.Near{Label: model.Text(m.Labels[j]), Cosine: float32(dot(signal, m.Atoms.Row(j)))})
			}
			slices.SortFunc(all, func(a, b model.Near) int { return cmp.Compare(b.Cosine, a.Cosine) })
			want := slices.Clone(all[:min(5, len(all))])
			if signed {
				want = append(want, all[max(len(all)-5, 0):]...)
			}
			slices.SortFunc(want, func(a, b model.Near) int { return cmp.Compare(b.Cosine*b.Cosine, a.Cosine*a.Cosine) })
			same := func(a, b model.Near) bool {
				return a.Label == b.Label && near(float64(a.Cosine), float64(b.Cosine), 1e-5)
			}
			if got := m.EquationAt(row).Nearest; !slices.EqualFunc(got, want, same) {
				t.Fatalf("row %d: got %v, want %v", row, got, want)
			}
		}
	}
}

func TestNoiseGetsNoTermThoughItSharesHugeDirections(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	axis := make([]float32, english().Vectors.Cols)
	axis[7] = 1
	for _, c := range []struct {
		name       string
		directions [][]float32
		factor     float64
	}{
		{"a dimension", [][]float32{axis}, 30}, {"a smaller one", [][]float32{axis}, 8}, {"a far larger one", [][]float32{axis}, 1000},
		{"three directions", [][]float32{gaussian(random, 1), gaussian(random, 1), gaussian(random, 1)}, 30},
	} {
		draw := func(n int) (rows [][]float32) {
			for range n {
				v := gaussian(random, 1)
				for _, d := range c.directions {
					v = plus(v, times((c.factor-1)*dot(v, d), d))
				}
				rows = append(rows, v)
			}
			return rows
		}
		raw, notices := draw(1000), ""
		rows := numbered(append(draw(300), plus(raw[1], raw[2], raw[3]))...)
		m := explained(t, rows, atomsOf(t, numbered(raw...)), explain.Options{Notice: func(text string) { notices += text }})
		if withTerms(m) > 12 || !slices.Equal(labelsOf(m, 300), []string{"1", "2", "3"}) || !strings.Contains(notices, "far wider") {
			t.Errorf("%s: %d of 301 rows have a term, the sum is %v, and the notices are %q", c.name, withTerms(m), m.EquationAt(300), notices)
		}
	}
}

func TestAtomsOfALowRankHaveNoHugeDirection(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	var rows [][]float32
	for range 200 {
		rows = append(rows, plus(times(random.NormFloat64(), vectorOf("music")), times(random.NormFloat64(), vectorOf("water")), times(random.NormFloat64(), vectorOf("church"))))
	}
	if huge := atomsOf(t, numbered(rows...)).Meta.Huge; huge != 0 {
		t.Errorf("%d directions are taken out", huge)
	}
}

func TestAlphaGivesTheLassosCode(t *testing.T) {
	const alpha = 0.1
	rows, atoms := pick(english(), span(2000, 2020)...), atomsOf(t, pick(english(), span(0, 1000)...))
	m := explained(t, rows, atoms, explain.Options{Alpha: alpha})
	for row := range m.Words {
		residual := signalOf(m, rows.Vectors.Row(row))
		columns, weights := m.Codes.Row(row)
		for k, j := range columns {
			residual = plus(residual, times(-float64(weights[k]/m.Scale[row]), m.Atoms.Row(int(j))))
		}
		for j := range m.Labels {
			// The terms under 0.001 that are cleared move a pull by a few times that.
			if pull := dot(residual, m.Atoms.Row(j)); pull > alpha/2+0.005 || slices.Contains(columns, int32(j)) && pull < alpha/2-0.005 {
				t.Fatalf("row %d is not optimal: %s has the pull %g", row, m.Labels[j], pull)
			}
		}
		if len(columns) <= explain.DefaultTerms || slices.Min(weights) <= 0 || !(m.ChanceAt(len(columns)) > 0.1) {
			t.Errorf("got %v, and chance %g", m.EquationAt(row), m.ChanceAt(len(columns)))
		}
	}
	for _, o := range []explain.Options{{Alpha: alpha, Terms: 3}, {Alpha: -1}, {Alpha: math.NaN()}, {Signed: true, NonNegative: true}} {
		if _, _, err := explain.Vectors(t.Context(), vectors.InMemory(rows), atoms, o); err == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
}

// The file is from commit dab7ee6, with --signed --terms 4, and is never rewritten.
func TestAModelOfVersion2EncodesAsItDid(t *testing.T) {
	old, rows := must(model.Load("testdata/v2.npz")), open(t, "testdata/v2-rows.npy", vectors.Options{})
	again, _, err := wordeq.Encode(t.Context(), vectors.InMemory(rows), wordeq.Options{Basis: old})
	if err != nil {
		t.Fatal(err)
	}
	same := func(a, b float32) bool { return near(float64(a), float64(b), 1e-4) }
	if !slices.Equal(again.Codes.Indices, old.Codes.Indices) || !slices.EqualFunc(again.Codes.Data, old.Codes.Data, same) ||
		!reflect.DeepEqual(again.Meta.Gains, old.Meta.Gains) || old.EquationAt(0).Nearest != nil {
		t.Errorf("it had %d terms, and now gives %d", len(old.Codes.Data), len(again.Codes.Data))
	}
	if now := explained(t, rows, old, explain.Options{Signed: true, Terms: 4}); len(now.Codes.Data) >= len(old.Codes.Data) {
		t.Error("the file has no term that only cancels, so it tests nothing")
	}
}

func TestADecodersTermsAreTheTokensThatANeuronMovesMost(t *testing.T) {
	folder := filepath.Join(os.Getenv("WORDEQ_MODELS"), "gpt2")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("WORDEQ_MODELS names no folder with gpt2")
	}
	const tokens, neurons = 10_000, 100
	reader := must(vectors.Open(t.Context(), folder, vectors.Options{Output: true, Limit: tokens}))
	defer func() { _ = reader.Close() }()
	rows := open(t, folder, vectors.Options{Tensor: "h.10.mlp.c_proj.weight", Limit: neurons})
	m := explained(t, rows, must(explain.ReadAtoms(t.Context(), reader)), explain.Options{})

	table := open(t, folder, vectors.Options{Limit: tokens}).Vectors
	gain := open(t, folder, vectors.Options{Tensor: "ln_f.weight"}).Vectors.Data
	ones := unit(slices.Repeat([]float32{1}, len(gain)))
	outside := 0
	for row := range neurons {
		state := plus(rows.Vectors.Row(row), times(-dot(rows.Vectors.Row(row), ones), ones))
		for k, g := range gain {
			state[k] *= g
		}
		columns, weights := m.Codes.Row(row)
		logits := make([]float64, tokens)
		for j := 0; j < tokens && len(columns) > 0; j++ {
			logits[j] = dot(state, table.Row(j))
		}
		for k, j := range columns {
			further := slices.DeleteFunc(slices.Clone(logits), func(logit float64) bool { return (logit-logits[j])*float64(weights[k]) <= 0 })
			outside += min(len(further)/500, 1)
		}
	}
	if withTerms(m) < neurons/3 || outside > len(m.Codes.Data)/50 || slices.Min(m.Codes.Data) >= 0 {
		t.Errorf("%d neurons have %d terms, of which %d are not among the 500 tokens moved most", withTerms(m), len(m.Codes.Data), outside)
	}
}
