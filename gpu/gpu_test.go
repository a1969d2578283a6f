//go:build cuda

package gpu_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/gpu"
	"github.com/wordeq/wordeq/internal/lassotest"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

var forms = []lasso.Form{lasso.WorkingSet, lasso.Dense}

func TestSuite(t *testing.T) { lassotest.Run(t, gpu.Backend{}) }

func randomProblem(signals, atoms, width int, params lasso.Params) lassotest.Problem {
	rng := rand.New(rand.NewPCG(uint64(atoms), uint64(width)))
	p := lassotest.Problem{Atoms: lassotest.Random(rng, atoms, width), Params: params}
	p.Signals = lassotest.Random(rng, signals, width)
	p.Barred = lassotest.RandomBars(rng, signals, atoms, 3)
	return p
}

// agree requires the card alone to certify each code, at the CPU's objective.
func agree(t *testing.T, p lassotest.Problem) lasso.Result {
	t.Helper()
	got, want := p.SolveBare(t, gpu.Backend{}), p.Solve(t, cpu.Backend{})
	p.Certify(t, got)
	for i := range p.Signals.Rows {
		ours, theirs := p.Examine(got.Codes, i).Objective, p.Examine(want.Codes, i).Objective
		if !(math.Abs(ours-theirs) <= lasso.DefaultTolerance*theirs) {
			t.Fatalf("row %d has objective %g, and %g on the CPU", i, ours, theirs)
		}
	}
	return got
}

func lower[T any](t *testing.T, limit *T, to T) {
	usual := *limit
	*limit = to
	t.Cleanup(func() { *limit = usual })
}

func TestParityAtOddSizes(t *testing.T) {
	for _, form := range forms {
		for _, size := range [][3]int{{1, 1, 1}, {33, 7, 3}, {5, 257, 129}, {9, 401, 31}, {3, 40, 1031}, {2, 3001, 300}} {
			for _, penalty := range []lasso.Penalty{lasso.L1, lasso.NonNegative} {
				t.Run(fmt.Sprint(form, size, penalty), func(t *testing.T) {
					agree(t, randomProblem(size[0], size[1], size[2], lasso.Params{Alpha: 0.25, Form: form, Penalty: penalty}))
				})
			}
		}
	}
}

// The supports pass through every tier. The last outgrows any card's shared memory, and so do
// the starting codes that it gives.
func TestLargeSupports(t *testing.T) {
	for alpha, fewest := range map[float64]int{0.1: 64, 0.04: 160, 0.02: 256} {
		t.Run(fmt.Sprint(alpha), func(t *testing.T) {
			p := randomProblem(2, 380, 600, lasso.Params{Alpha: alpha})
			p.Start = agree(t, p).Codes
			if terms := len(p.Start.Data) / 2; terms <= fewest {
				t.Fatalf("the codes have only %d terms", terms)
			}
			p.Alpha *= 0.9
			agree(t, p)
		})
	}
}

// The last has more trees than a block has threads.
func TestTreesAgreeWithTheCPU(t *testing.T) {
	for _, size := range [][2]int{{52, 13}, {70, 1000}, {450, 3}} {
		forest := lassotest.RandomForest(rand.New(rand.NewPCG(1, 1)), size[0], size[1])
		agree(t, randomProblem(3, size[0], 60, lasso.Params{Alpha: 0.15, Penalty: lasso.Tree, Forest: forest}))
	}
}

func TestWithoutAGramMatrix(t *testing.T) {
	lower(t, gpu.GramShare, 0)
	agree(t, randomProblem(10, 150, 70, lasso.Params{Alpha: 0.1}))
}

func TestAGramMatrixInStrips(t *testing.T) {
	lower(t, gpu.GramStrip, 5000)
	agree(t, randomProblem(4, 150, 70, lasso.Params{Alpha: 0.2}))
}

func TestCopiesLargerThanThePinnedMemory(t *testing.T) {
	lower(t, gpu.StagingBytes, 1001)
	for _, form := range forms {
		agree(t, randomProblem(30, 50, 40, lasso.Params{Alpha: 0.3, Form: form}))
	}
	agree(t, randomProblem(2, 9, 300, lasso.Params{Alpha: 0.1})) // one atom is larger
}

func TestStartingCodesLargerThanTheirRoom(t *testing.T) {
	p := randomProblem(3, 600, 20, lasso.Params{Alpha: 0.5})
	p.Barred, p.Start.Cols = nil, p.Atoms.Rows
	for range p.Signals.Rows {
		for j := range int32(p.Atoms.Rows) {
			p.Start.Add(j, 0.001)
		}
		p.Start.EndRow()
	}
	agree(t, p)
}

// The first supports are refitted in shared memory, and the second, from the dense form, outside it.
func TestRefitOfLargeSupports(t *testing.T) {
	for _, alpha := range []float64{0.12, 0.02} {
		p := randomProblem(2, 380, 600, lasso.Params{Alpha: alpha, Refit: true, Floor: alpha / 4})
		p.CheckFit(t, p.SolveBare(t, gpu.Backend{}))
	}
}

func TestDependentAtomsAreLeftToTheCoder(t *testing.T) {
	p := lassotest.Problem{Atoms: lassotest.Rows([]float32{1, 0}, []float32{1, 0})}
	p.Signals, p.Params = lassotest.Rows([]float32{1, 1}), lasso.Params{Alpha: 0.5, Refit: true}
	got := p.SolveBare(t, gpu.Backend{})
	if x := got.Codes.Data; !math.IsNaN(got.Errors[0]) || len(x) != 2 || !(math.Abs(float64(x[0]+x[1])-0.75) < 0.01) {
		t.Errorf("got %v with error %g, want the lasso's code and NaN", x, got.Errors[0])
	}
}

func TestSignalsShareAListOfBarredAtoms(t *testing.T) {
	p := randomProblem(6, 60, 20, lasso.Params{Alpha: 0.3})
	list := simd.Sequence(55)
	p.Barred = [][]int32{list, list, list[:5], nil, list[5:10], list}
	agree(t, p)
}

// Only the first Load has the cards that were started. The test driver aborts if any leak.
func TestStartingAhead(t *testing.T) {
	p := randomProblem(5, 30, 10, lasso.Params{Alpha: 0.4})
	for loads := range 3 {
		started := gpu.Backend{}.Start()
		for range loads {
			p.Certify(t, p.Solve(t, started))
		}
		if err := started.Close(); err != nil {
			t.Fatal(err)
		}
	}
	absent := gpu.Backend{Devices: []int{99}}.Start()
	if _, err := absent.Load(p.Atoms); err == nil || absent.Check() == nil || absent.Close() != nil {
		t.Errorf("an absent card gave error %v", err)
	}
}

func TestTwoCardsShareAJob(t *testing.T) {
	backend := gpu.Backend{Devices: []int{1, 0}}
	if err := backend.Check(); err != nil {
		t.Skip(err)
	}
	t.Setenv("EMULATED_FREE", "500000") // for small batches
	p := randomProblem(200, 60, 20, lasso.Params{Alpha: 0.4})
	p.Certify(t, p.Solve(t, backend))
}
