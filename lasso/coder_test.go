package lasso_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/lassotest"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// idle is a backend that solves nothing, which leaves all to the float64 finish.
type idle struct{}

func (idle) Name() string                            { return "idle" }
func (idle) Load(matrix.Dense) (lasso.Solver, error) { return idle{}, nil }
func (idle) Batching() lasso.Batching                { return lasso.Batching{Rows: 3, InFlight: 2} }
func (idle) Close() error                            { return nil }

func (idle) Solve(_ context.Context, task lasso.Task) (r lasso.Result, _ error) {
	for range task.Signals.Rows {
		r.Codes.EndRow()
		r.Gaps, r.Errors = append(r.Gaps, math.NaN()), append(r.Errors, math.NaN())
	}
	return r, nil
}

func randomProblem(seed uint64) lassotest.Problem {
	rng := rand.New(rand.NewPCG(seed, 0))
	width := 1 + rng.IntN(20)
	p := lassotest.Problem{Atoms: lassotest.Random(rng, 1+rng.IntN(80), width)}
	p.Signals, p.Alpha, p.Penalty = lassotest.Random(rng, 8, width), 0.02+0.3*rng.Float64(), lasso.Penalty(seed%2)
	p.Barred = lassotest.RandomBars(rng, p.Signals.Rows, p.Atoms.Rows, 3)
	// Coarse values make ties, repeated atoms and dependent sets.
	for i := 0; seed%3 == 0 && i < len(p.Atoms.Data); i++ {
		p.Atoms.Data[i] = float32(rng.IntN(3)-1) / 2
	}
	return p
}

func TestEveryCodeIsCertified(t *testing.T) {
	for _, backend := range []lasso.Backend{idle{}, cpu.Backend{}} {
		for seed := range uint64(300) {
			t.Run(fmt.Sprint(backend.Name(), " ", seed), func(t *testing.T) {
				p := randomProblem(seed)
				p.Certify(t, p.Solve(t, backend))
			})
		}
	}
}

func TestRefitIsLeastSquaresOnTheSupport(t *testing.T) {
	for _, backend := range []lasso.Backend{idle{}, cpu.Backend{}} {
		for seed := range uint64(100) {
			t.Run(fmt.Sprint(backend.Name(), " ", seed), func(t *testing.T) {
				p := randomProblem(seed)
				p.Refit, p.Floor = true, 0.05*float64(seed%5)
				p.CheckFit(t, p.Solve(t, backend))
			})
		}
	}
}

func TestTermsAreFewAndFittedByLeastSquares(t *testing.T) {
	for seed := range uint64(100) {
		p := randomProblem(seed)
		p.Terms = 1 + int(seed%7)
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { p.CheckFit(t, p.Solve(t, cpu.Backend{})) })
	}
}

func TestBadProblemsAreRefused(t *testing.T) {
	nan := float32(math.NaN())
	for want, spoil := range map[string]func(*lassotest.Problem){
		"alpha must be a positive number, not 0":    func(p *lassotest.Problem) { p.Alpha = 0 },
		"alpha must be a positive number, not -1":   func(p *lassotest.Problem) { p.Alpha = -1 },
		"alpha must be a positive number, not NaN":  func(p *lassotest.Problem) { p.Alpha = math.NaN() },
		"alpha must be a positive number, not +Inf": func(p *lassotest.Problem) { p.Alpha = math.Inf(1) },
		"between 0 and 1, not NaN":                  func(p *lassotest.Problem) { p.Tolerance = math.NaN() },
		"the forest has 1 nodes for 2":              func(p *lassotest.Problem) { p.Penalty, p.Forest = lasso.Tree, lasso.Forest{-1} },
		"node 0 has parent 1":                       func(p *lassotest.Problem) { p.Penalty, p.Forest = lasso.Tree, lasso.Forest{1, -1} },
		"a forest go together":                      func(p *lassotest.Problem) { p.Penalty = lasso.Tree },
		"a positive number, not -2":                 func(p *lassotest.Problem) { p.Floor = -2 },
		"form 7 is unknown":                         func(p *lassotest.Problem) { p.Form = 7 },
		"3 columns but the atoms have 2":            func(p *lassotest.Problem) { p.Signals = matrix.NewDense(1, 3) },
		"row 7 of the signals":                      func(p *lassotest.Problem) { p.Signals.Row(7)[1] = nan },
		"row 1 of the atoms":                        func(p *lassotest.Problem) { p.Atoms.Row(1)[0] = nan },
		"there are no atoms":                        func(p *lassotest.Problem) { p.Atoms = matrix.Dense{Cols: 2} },
		"9 × 2 matrix holds 4 values":               func(p *lassotest.Problem) { p.Signals.Data = p.Signals.Data[:4] },
		"1 lists of barred atoms for 9":             func(p *lassotest.Problem) { p.Barred = [][]int32{{0}} },
		"not one of the 2 atoms":                    func(p *lassotest.Problem) { p.Barred = [][]int32{8: {1, 2}} },
		"starting codes are 1 × 0":                  func(p *lassotest.Problem) { p.Start.EndRow() },
		"row 0 is too large for float32": func(p *lassotest.Problem) {
			p.Atoms.Data[0], p.Signals.Data[0] = 1e-30, 1e30
		},
	} {
		p := lassotest.Problem{Atoms: matrix.NewDense(2, 2), Batch: lasso.Batch{Signals: matrix.NewDense(9, 2)}, Params: lasso.Params{Alpha: 1}}
		spoil(&p)
		coder, err := lasso.NewCoder(idle{}, p.Atoms)
		if err == nil {
			_, err = coder.Solve(t.Context(), p.Batch, p.Params)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}

// canned is a backend that does nothing but return the same certified codes.
type canned struct {
	idle
	result lasso.Result
}

func (c canned) Load(matrix.Dense) (lasso.Solver, error) { return c, nil }
func (c canned) Batching() lasso.Batching {
	return lasso.Batching{Rows: len(c.result.Gaps), InFlight: 1}
}
func (c canned) Solve(context.Context, lasso.Task) (lasso.Result, error) { return c.result, nil }

// cannedSolve returns a call that has only the Coder's own share of solving so many rows.
func cannedSolve(tb testing.TB, rows int) func() {
	rng := rand.New(rand.NewPCG(1, 1))
	backend := canned{result: lasso.Result{Gaps: make([]float64, rows), Errors: make([]float64, rows)}}
	for range rows {
		backend.result.Codes.AppendRow([]int32{0, 1, 2, 3, 4, 5, 6}, []float32{0.5, 0.3, 0.2, 0.2, 0.1, 0.1, 0.1})
	}
	batch := lasso.Batch{Signals: lassotest.Random(rng, rows, 300), Barred: lassotest.RandomBars(rng, rows, 50, 3)}
	coder, err := lasso.NewCoder(backend, lassotest.Random(rng, 50, 300))
	if err != nil {
		tb.Fatal(err)
	}
	return func() {
		if _, err := coder.Solve(tb.Context(), batch, lasso.Params{Alpha: 0.35, Refit: true, Floor: 0.1}); err != nil {
			tb.Fatal(err)
		}
	}
}

func TestTheCoderAllocatesNothingForARow(t *testing.T) {
	if few, many := testing.AllocsPerRun(3, cannedSolve(t, 100)), testing.AllocsPerRun(3, cannedSolve(t, 2000)); many > few {
		t.Errorf("%g allocations for 100 rows, and %g for 2,000", few, many)
	}
}

func BenchmarkCoder(b *testing.B) {
	const rows = 8192
	solve := cannedSolve(b, rows)
	for b.Loop() {
		solve()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
}

func ExampleCoder() {
	atoms := matrix.Dense{Rows: 2, Cols: 2, Data: []float32{1, 0, 0, 1}}
	coder, err := lasso.NewCoder(cpu.Backend{}, atoms)
	if err != nil {
		panic(err)
	}
	defer func() { _ = coder.Close() }()

	signals := matrix.Dense{Rows: 1, Cols: 2, Data: []float32{0.1, -1}}
	result, err := coder.Solve(context.Background(), lasso.Batch{Signals: signals}, lasso.Params{Alpha: 0.5})
	if err != nil {
		panic(err)
	}
	columns, values := result.Codes.Row(0)
	fmt.Printf("%d %.2f\n", columns, values)
	// Output: [1] [-0.75]
}
