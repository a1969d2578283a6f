package wordeq_test

import (
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

func TestOneVectorGetsTheEquationOfItsBatch(t *testing.T) {
	words := sampleWords(t, 800)
	for _, p := range []lasso.Params{{Alpha: 0.2}, {Terms: 4}} {
		m := mustEncode(t, vectors.InMemory(words), wordeq.Options{Size: 200, Params: p}).Model
		e, err := wordeq.NewEncoder(m, wordeq.Options{Params: p})
		if err != nil {
			t.Fatal(err)
		}
		var callers sync.WaitGroup
		for i := 0; i < len(m.Words); i += 20 {
			callers.Go(func() {
				if got, err := e.Equation(t.Context(), m.Words[i], words.Vectors.Row(i)); err != nil || !reflect.DeepEqual(got, m.EquationAt(i)) {
					t.Errorf("got %v and error %v, want %v", got, err, m.EquationAt(i))
				}
			})
		}
		if batch, err := e.Encode(t.Context(), words.Words, words.Vectors); err != nil || !reflect.DeepEqual(batch, m) {
			t.Errorf("the batch gave another model, or the error %v", err)
		}
		callers.Wait()
		if _, err := e.Equation(t.Context(), "short", []float32{1}); err == nil || !strings.Contains(err.Error(), "1 numbers") {
			t.Errorf("got error %v", err)
		}
		if _, err := e.Equation(t.Context(), "bad", append(make([]float32, 299), float32(math.NaN()))); err == nil {
			t.Error("NaN got an equation")
		}
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	}
}

// An explained basis brings its budget, so the zero Options need no α.
func TestAnEncoderOnAnExplainedBasisNeedsNoOptions(t *testing.T) {
	words := sampleWords(t, 300)
	atoms, err := explain.ReadAtoms(t.Context(), vectors.InMemory(words))
	must(t, err)
	m, _, err := explain.Vectors(t.Context(), vectors.InMemory(words), atoms, explain.Options{})
	must(t, err)
	e, err := wordeq.NewEncoder(m, wordeq.Options{})
	must(t, err)
	defer func() { must(t, e.Close()) }()
	if got, err := e.Equation(t.Context(), words.Words[200], words.Vectors.Row(200)); err != nil || !reflect.DeepEqual(got, m.EquationAt(200)) {
		t.Errorf("got %v and error %v, want %v", got, err, m.EquationAt(200))
	}
}

func TestAPathFollowsAlphaOnABudgetToo(t *testing.T) {
	words := sampleWords(t, 800)
	budget := mustEncode(t, vectors.InMemory(words), wordeq.Options{Params: lasso.Params{Terms: 3}}).Model
	e, err := wordeq.NewEncoder(budget, wordeq.SolvedAs(budget))
	must(t, err)
	alphas := []float64{0.6, 0.1}
	path, err := e.Path(t.Context(), words.Words[700], words.Vectors.Row(700), alphas)
	must(t, err)
	for i, alpha := range alphas {
		want := mustEncode(t, vectors.InMemory(words), wordeq.Options{Params: lasso.Params{Alpha: alpha}, Only: words.Words[700:701]})
		if path[i].String() != want.EquationAt(0).String() {
			t.Errorf("at α = %g got %v, want %v", alpha, path[i], want.EquationAt(0))
		}
	}
}

func TestAnySelectionImpliesThePapersMethod(t *testing.T) {
	for _, selection := range []basis.Selection{basis.Paper, basis.Cover} {
		m, _, err := wordeq.BuildBasis(t.Context(), vectors.InMemory(sampleWords(t, 800)), wordeq.Options{Select: selection, Size: 50})
		if must(t, err); m.Kind() != model.Paper || m.Meta.Select != string(selection) {
			t.Errorf("%s gave a %s model, selected by %s", selection, m.Kind(), m.Meta.Select)
		}
	}
}
