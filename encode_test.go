package wordeq_test

import (
	"errors"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/vectors"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func sampleWords(t testing.TB, n int) vectors.Chunk {
	t.Helper()
	words, err := sample.Load(n)
	if err != nil {
		t.Fatal(err)
	}
	return words
}

type encoding struct {
	*model.Model
	wordeq.Report
	notices string
}

func mustEncode(t *testing.T, source vectors.Source, o wordeq.Options) (e encoding) {
	t.Helper()
	o.Notice = func(text string) { e.notices += text + "\n" }
	var err error
	if e.Model, e.Report, err = wordeq.Encode(t.Context(), source, o); err != nil {
		t.Fatal(err)
	}
	return e
}

func float64s(v []float32) (w []float64) {
	for _, x := range v {
		w = append(w, float64(x))
	}
	return w
}

// From the raw vectors and the model alone, each code must meet the lasso's optimality conditions.
func TestModelsSolveThePapersProblem(t *testing.T) {
	const slack = 5e-3 // for the terms under 0.001 that are cleared
	words := sampleWords(t, 1200)
	for _, p := range []lasso.Params{{Alpha: 0.35}, {Alpha: 0.1}, {Alpha: 0.3, Penalty: lasso.NonNegative}, {Alpha: 0.4, Form: lasso.Dense}} {
		m := mustEncode(t, vectors.InMemory(words), wordeq.Options{Paper: true, Params: p, Size: 150}).Model
		for i := 0; i < len(m.Words); i += 5 {
			residual := floats.SubTo(make([]float64, 300), float64s(words.Vectors.Row(i)), float64s(m.Mean))
			floats.Scale(1/floats.Norm(residual, 2), residual)
			code, rebuilt := make([]float64, len(m.Labels)), make([]float64, 300)
			columns, values := m.Codes.Row(i)
			for k, j := range columns {
				code[j] = float64(values[k])
				floats.AddScaled(rebuilt, code[j], float64s(m.Atoms.Row(int(j))))
			}
			floats.AddScaled(residual, -1/float64(m.Scale[i]), rebuilt)
			if length, squared := floats.Norm(rebuilt, 2), floats.Dot(residual, residual); !(math.Abs(length-1) < 1e-5 && math.Abs(squared-float64(m.Error[i])) < 1e-4) {
				t.Fatalf("%+v: %s has length %g and error %g, stored as %g", p, m.Words[i], length, squared, m.Error[i])
			}
			for j, x := range code {
				c := floats.Dot(residual, float64s(m.Atoms.Row(j)))
				var holds bool
				switch {
				case j < m.Meta.Axes:
					holds = math.Abs(c) < 1.01e-3
				case m.Labels[j] == m.Words[i]:
					holds = x == 0
				case x == 0:
					holds = p.Penalty.Pull(c) < p.Alpha/2+slack
				default:
					holds = math.Abs(c-math.Copysign(p.Alpha/2, x)) < slack && p.Penalty.Pull(x) >= 0.001*float64(m.Scale[i])
				}
				if !holds {
					t.Fatalf("%+v: %s has %g of %s, and correlation %g", p, m.Words[i], x, m.Labels[j], c)
				}
			}
		}
	}
}

func TestAModelDependsOnNeitherThreadsNorAReusedBasis(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	words := sampleWords(t, 2000)
	want := mustEncode(t, vectors.InMemory(words), wordeq.Options{Size: 300}).Model
	runtime.GOMAXPROCS(5)
	for _, o := range []wordeq.Options{{Size: 300}, {Basis: want}} {
		if got := mustEncode(t, vectors.InMemory(words), o).Model; !reflect.DeepEqual(got, want) {
			t.Errorf("the models differ (basis reused: %v)", o.Basis != nil)
		}
	}
}

func TestAZeroVectorGetsAnEmptyCode(t *testing.T) {
	words := sampleWords(t, 600)
	clear(words.Vectors.Row(7))
	e := mustEncode(t, vectors.InMemory(words), wordeq.Options{Size: 100})
	if columns, _ := e.Codes.Row(7); len(columns) != 0 || e.Scale[7] != 1 || e.Unconverged != 0 || !strings.Contains(e.notices, "empty codes: 1") {
		t.Errorf("got columns %v, scale %g, %d unconverged and notices %q", columns, e.Scale[7], e.Unconverged, e.notices)
	}
}

func TestTooLargeAnAlphaNamesOneThatWorks(t *testing.T) {
	words, o := sampleWords(t, 1000), wordeq.Options{Paper: true, Size: 300, Params: lasso.Params{Alpha: 3}}
	var empty wordeq.EmptyCodesError
	o.Warn = func(warning error) { errors.As(warning, &empty) }
	if mustEncode(t, vectors.InMemory(words), o); empty.Share != 1 {
		t.Fatalf("got the warning %+v", empty)
	}
	o.Alpha = empty.Better
	if e := mustEncode(t, vectors.InMemory(words), o); e.Empty > 50 || e.MeanTerms < 3 || e.MeanTerms > 30 {
		t.Errorf("at α = %g, %d codes are empty and the mean has %g terms", o.Alpha, e.Empty, e.MeanTerms)
	}
}

// The figures are those of an independent NumPy implementation of the method.
func TestRealVectorsGiveTheReferenceFigures(t *testing.T) {
	r := mustEncode(t, realVectors(t), wordeq.Options{Paper: true}).Report
	if r.Words != 30_000 || r.Unconverged != 0 || math.Abs(r.MeanTerms-7.3) > 0.2 || math.Abs(r.MeanError-0.484) > 0.002 {
		t.Errorf("got %+v", r)
	}
}
