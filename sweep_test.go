package wordeq_test

import (
	"math"
	"reflect"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

func TestASweepAgreesWithSeparateEncodings(t *testing.T) {
	words := sampleWords(t, 900)
	methods := map[string]wordeq.Options{
		"readable": {Size: 150}, "refit": {Paper: true, Size: 150, Params: lasso.Params{Refit: true}}, "cover": {Size: 150, Select: basis.Cover},
	}
	plan := wordeq.Plan{Alphas: []float64{0.15, 0.5, 0.3, 0.5}, Each: func(p wordeq.Point, m *model.Model) error {
		o := methods[p.Method]
		o.Alpha = p.Alpha
		want := mustEncode(t, vectors.InMemory(words), o)
		if !(math.Abs(p.Error-want.MeanError) < 1e-3 && math.Abs(p.Terms/want.MeanTerms-1) < 0.01) || p.Unconverged != 0 || m.Check() != nil {
			t.Errorf("got %+v, want %+v", p, want.Report)
		}
		rescaled := 0.0
		for i := range m.Words {
			v := floats.SubTo(make([]float64, 300), float64s(words.Vectors.Row(i)), float64s(m.Mean))
			floats.Scale(1/floats.Norm(v, 2), v)
			columns, values := m.Codes.Row(i)
			for k, j := range columns {
				floats.AddScaled(v, -float64(values[k]), float64s(m.Atoms.Row(int(j))))
			}
			rescaled += floats.Dot(v, v) / float64(len(m.Words))
		}
		if !(math.Abs(rescaled-p.RescaledError) < 1e-5) {
			t.Errorf("%s at %g: the rescaled error is %g, not %g", p.Method, p.Alpha, rescaled, p.RescaledError)
		}
		return nil
	}}
	for name, o := range methods {
		plan.Methods = append(plan.Methods, wordeq.Method{Name: name, Options: o})
	}
	if points, err := wordeq.Sweep(t.Context(), vectors.InMemory(words), plan); err != nil || len(points) != 9 {
		t.Errorf("got %d points and error %v", len(points), err)
	}
}

func TestASweepLearnsAsLearnDoesOnUnnamedRows(t *testing.T) {
	words := pick(sampleWords(t, 6000), span(0, 6000))
	for i := range words.Words {
		words.Words[i] = strconv.Itoa(i)
	}
	o := wordeq.Options{Top: 200, Size: 20}
	want, _, err := wordeq.Learn(t.Context(), numbered{vectors.InMemory(words)}, o)
	must(t, err)
	var got *model.Model
	_, err = wordeq.Sweep(t.Context(), numbered{vectors.InMemory(words)}, wordeq.Plan{
		Alphas: []float64{wordeq.DefaultAlpha}, Methods: []wordeq.Method{{Learned: true, Options: o}},
		Each: func(_ wordeq.Point, m *model.Model) error {
			got = m
			return nil
		},
	})
	if must(t, err); !reflect.DeepEqual(got, want) {
		t.Error("the models differ")
	}
}
