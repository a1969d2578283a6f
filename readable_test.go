package wordeq_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/vectors"
)

var gender = basis.Axis{Name: "GENDER", From: []string{"he", "man", "his"}, To: []string{"she", "woman", "her"}}

// From the raw vectors and the model alone: each code is least squares on its word terms, has no term
// under the floor, and has the true projection on the user's axis.
func TestReadableCodesAreLeastSquares(t *testing.T) {
	words := sampleWords(t, 2500)
	m := mustEncode(t, vectors.InMemory(words), wordeq.Options{Axes: []basis.Axis{gender}}).Model
	if m.Meta.Forms == 0 || m.Meta.Axes != m.Meta.Forms+1 || m.Labels[m.Meta.Forms] != "GENDER" {
		t.Fatalf("got %+v", m.Meta)
	}
	for i, word := range m.Words {
		residual := floats.SubTo(make([]float64, 300), float64s(words.Vectors.Row(i)), float64s(m.Mean))
		floats.Scale(1/floats.Norm(residual, 2), residual)
		rebuilt := make([]float64, 300)
		columns, values := m.Codes.Row(i)
		for k, j := range columns {
			floats.AddScaled(rebuilt, float64(values[k]), float64s(m.Atoms.Row(int(j))))
		}
		floats.AddScaled(residual, -1/float64(m.Scale[i]), rebuilt)
		if length, squared := floats.Norm(rebuilt, 2), floats.Dot(residual, residual); !(math.Abs(length-1) < 1e-5 && math.Abs(squared-float64(m.Error[i])) < 1e-5) {
			t.Fatalf("%s has length %g and error %g, stored as %g", word, length, squared, m.Error[i])
		}
		for k, j := range columns {
			slope, weight := floats.Dot(residual, float64s(m.Atoms.Row(int(j)))), float64(values[k]/m.Scale[i])
			if int(j) >= m.Meta.Forms && !(math.Abs(slope) < 1e-5) || int(j) != m.Meta.Forms && weight < m.Meta.Floor-1e-6 || m.Labels[j] == word {
				t.Fatalf("%s has %g of %s, with a slope of %g", word, weight, m.Labels[j], slope)
			}
		}
	}
}

func TestASumIsSolvedWithoutItsOwnWords(t *testing.T) {
	m := mustEncode(t, vectors.InMemory(sampleWords(t, 6000)), wordeq.Options{Axes: []basis.Axis{gender}}).Model
	e, err := wordeq.NewEncoder(m, wordeq.SolvedAs(m))
	must(t, err)
	defer func() { must(t, e.Close()) }()
	row := func(word string) int { return slices.Index(m.Words, word) }

	sum, _, err := e.Sum(t.Context(), "sum", []int{row("Paris"), row("France"), row("Italy")}, []float32{1, -1, 1})
	must(t, err)
	terms := sum.EquationAt(0).Terms
	if terms[0].Label != "Rome" || strings.Contains(sum.EquationAt(0).String(), "Paris") {
		t.Errorf("got %v", sum.EquationAt(0))
	}
	sum, _, err = e.Sum(t.Context(), "nothing", []int{row("king"), row("king")}, []float32{1, -1})
	if must(t, err); len(sum.Codes.Data) > 0 {
		t.Errorf("got %v", sum.EquationAt(0))
	}
	if _, _, err := e.Sum(t.Context(), "", []int{-1}, []float32{1}); err == nil {
		t.Error("row -1 was taken")
	}
}

// Noise in many more dimensions makes every atom too far for the usual α, as in a table of tokens.
func TestAnAlphaIsChosenWhereTheUsualOneLeavesWordsEmpty(t *testing.T) {
	words, rng := sampleWords(t, 1000), rand.New(rand.NewPCG(13, 1))
	noisy := words
	noisy.Vectors.Rows, noisy.Vectors.Cols, noisy.Vectors.Data = 0, 900, nil
	for i := range words.Words {
		row := slices.Clone(words.Vectors.Row(i))
		for spread := floats.Norm(float64s(row), 2) / 14; len(row) < 900; {
			row = append(row, float32(spread*rng.NormFloat64()))
		}
		noisy.Vectors.Append(row)
	}
	given := wordeq.Options{}
	given.Alpha = wordeq.DefaultAlpha
	usual, chosen := mustEncode(t, vectors.InMemory(noisy), given), mustEncode(t, vectors.InMemory(noisy), wordeq.Options{})
	if usual.Meta.Alpha != wordeq.DefaultAlpha || usual.Empty < 300 || strings.Contains(usual.notices, "α is") {
		t.Errorf("with α given, got %+v and notices %q", usual.Report, usual.notices)
	}
	if chosen.Empty > 30 || !strings.Contains(chosen.notices, "α is 0.") {
		t.Errorf("got α = %g, %+v and notices %q", chosen.Meta.Alpha, chosen.Report, chosen.notices)
	}
	if again := mustEncode(t, vectors.InMemory(noisy), wordeq.Options{Basis: chosen.Basis()}); again.Meta.Alpha != chosen.Meta.Alpha {
		t.Errorf("its basis gave α = %g, not %g", again.Meta.Alpha, chosen.Meta.Alpha)
	}
}
