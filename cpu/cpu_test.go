package cpu_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/lassotest"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/simd/simdtest"
	"github.com/wordeq/wordeq/lasso"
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
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5)) // so that the last, short batch is shared
	for _, params := range []lasso.Params{{Alpha: 0.15}, {Alpha: 0.15, Form: lasso.Dense}, {Alpha: 0.4, Refit: true, Floor: 0.1}, {Terms: 6}} {
		p := randomProblem(300, 200, 40, params)
		together, signals := p.Solve(t, cpu.Backend{}), p.Signals
		var apart lasso.Result
		for i := range signals.Rows {
			p.Signals = signals.Slice(i, i+1)
			apart.Append(p.Solve(t, cpu.Backend{}))
		}
		if !reflect.DeepEqual(together, apart) {
			t.Errorf("%+v: the codes differ", params)
		}
	}
}

func TestTheLassoIsKeptFromBeforeTheRefit(t *testing.T) {
	p := randomProblem(300, 200, 40, lasso.Params{Alpha: 0.3})
	plain := p.Solve(t, cpu.Backend{})
	p.Refit, p.Floor = true, 0.1
	refitted := p.Solve(t, cpu.Backend{})
	p.KeepLasso = true
	both := p.Solve(t, cpu.Backend{})
	if !reflect.DeepEqual(both.Codes, refitted.Codes) || !reflect.DeepEqual(both.NextStart(), plain.Codes) {
		t.Error("the codes should be those of a solve with the refit, and the next start those of one without")
	}
	if !reflect.DeepEqual(refitted.NextStart(), refitted.Codes) {
		t.Error("unless the lasso is kept, the next start should be the codes")
	}
}

// So many atoms bring in the coarse product's peaks, the runners-up, and the reuse of a product.
func TestManyAtoms(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		for _, penalty := range []lasso.Penalty{lasso.L1, lasso.NonNegative} {
			p := randomProblem(30, 6000, 48, lasso.Params{Alpha: 0.35, Penalty: penalty})
			p.Certify(t, p.SolveBare(t, cpu.Backend{}))
			p.Terms = 8
			p.CheckFit(t, p.SolveBare(t, cpu.Backend{}))
		}
	})
}

// In bytes, nearly every value of this atom rounds down by a half. Its estimate then falls well
// under the threshold, though its pull is over.
func TestRoundingHidesNoAtom(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		atom := simdtest.HardToRound(0.499)
		simd.Normalize(atom)
		p := lassotest.Problem{Atoms: lassotest.Rows(atom), Params: lasso.Params{Alpha: 1.96}}
		p.Signals = p.Atoms
		p.Certify(t, p.SolveBare(t, cpu.Backend{}))
	})
}

// One table may grow with the atoms, and it is at most half their size.
func TestTheAtomsAreNotCopied(t *testing.T) {
	for _, params := range []lasso.Params{{Alpha: 0.35, Refit: true}, {Terms: 4}} {
		p := randomProblem(1, 4000, 500, params)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		p.Solve(t, cpu.Backend{})
		runtime.ReadMemStats(&after)
		if share := float64(after.TotalAlloc-before.TotalAlloc) / float64(4*len(p.Atoms.Data)); share > 0.75 {
			t.Errorf("%+v: allocated %.2f times the size of the atoms", params, share)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, params := range []lasso.Params{{Alpha: 0.35}, {Alpha: 0.1}, {Alpha: 0.35, Form: lasso.Dense}, {Terms: 7}} {
		b.Run(fmt.Sprintf("%v/α=%g/terms=%d", params.Form, params.Alpha, params.Terms), func(b *testing.B) {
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
