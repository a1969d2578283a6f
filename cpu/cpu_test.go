package cpu_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/simd/simdtest"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/lasso/lassotest"
)

func TestSuite(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) { lassotest.Run(t, cpu.Backend{}) })
}

func randomProblem(signals, atoms, width int, params lasso.Params) lassotest.Problem {
	rng := rand.New(rand.NewPCG(1, 1))
	return lassotest.Problem{
		Atoms: lassotest.Random(rng, atoms, width), Batch: lasso.Batch{Signals: lassotest.Random(rng, signals, width)}, Params: params,
	}
}

func TestACodeDoesNotDependOnItsBatch(t *testing.T) {
	for _, form := range []lasso.Form{lasso.WorkingSet, lasso.Dense} {
		p := randomProblem(300, 200, 40, lasso.Params{Alpha: 0.15, Form: form})
		together, signals := p.Solve(t, cpu.Backend{}), p.Signals
		var apart lasso.Result
		for i := range signals.Rows {
			p.Signals = signals.Slice(i, i+1)
			apart.Append(p.Solve(t, cpu.Backend{}))
		}
		if !reflect.DeepEqual(together, apart) {
			t.Errorf("%v: the codes differ", form)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, params := range []lasso.Params{{Alpha: 0.35}, {Alpha: 0.1}, {Alpha: 0.35, Form: lasso.Dense}} {
		b.Run(fmt.Sprint(params.Form, "/", params.Alpha), func(b *testing.B) {
			p := randomProblem(1024, 3000, 300, params)
			coder, err := lasso.NewCoder(cpu.Backend{}, p.Atoms)
			for err == nil && b.Loop() {
				_, err = coder.Solve(b.Context(), p.Batch, p.Params)
			}
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(b.N*p.Signals.Rows)/b.Elapsed().Seconds(), "signals/s")
		})
	}
}
