//go:build cuda

package gpu_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/gpu"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/lasso/lassotest"
	"github.com/wordeq/wordeq/matrix"
)

// pursueAlone requires the card alone to fit each code, about as well as the CPU does.
func pursueAlone(t *testing.T, p lassotest.Problem) {
	t.Helper()
	got, want := p.Solve(t, gpu.Backend{}), p.Solve(t, cpu.Backend{})
	p.CheckFit(t, got)
	for i := range p.Signals.Rows {
		if atoms, _ := got.Codes.Row(i); len(atoms) > p.Terms {
			t.Fatalf("row %d has %d terms", i, len(atoms))
		}
	}
	ours, theirs := floats.Sum(got.Errors), floats.Sum(want.Errors)
	if !(ours <= 1.1*theirs+1e-9) {
		t.Errorf("the errors add up to %g, and to %g on the CPU", ours, theirs)
	}
}

// The sizes reach both ways to nominate, several tiles of columns and of candidates, and a refit
// that is too large for shared memory.
func TestPursuitAtOddSizes(t *testing.T) {
	for _, size := range [][4]int{{1, 1, 1, 3}, {9, 7, 3, 5}, {9, 401, 31, 7}, {6, 1203, 129, 16}, {3, 2501, 150, 40}, {1, 333, 300, 120}} {
		for _, penalty := range []lasso.Penalty{lasso.L1, lasso.NonNegative} {
			t.Run(fmt.Sprint(size, penalty), func(t *testing.T) {
				pursueAlone(t, randomProblem(size[0], size[1], size[2], lasso.Params{Terms: size[3], Penalty: penalty}))
			})
		}
	}
}

// A round takes one atom of an octet, and these would all be in the first.
func TestPursuitFindsNeighbouringAtoms(t *testing.T) {
	p := randomProblem(1, 1600, 100, lasso.Params{Terms: 7})
	p.Barred, p.Signals = nil, matrix.NewDense(1, p.Atoms.Cols)
	want := []int32{0, 1, 2, 3, 4, 5, 6}
	for _, j := range want {
		for k, value := range p.Atoms.Row(int(j)) {
			p.Signals.Data[k] += value * float32(math.Pow(-0.8, float64(j)))
		}
	}
	if got := p.SolveBare(t, gpu.Backend{}).Codes.Indices; !slices.Equal(got, want) {
		t.Errorf("got atoms %v, want %v", got, want)
	}
}

// Every stripe nominates the same atom, so a round adds one term. The other signals need no more rounds.
func TestPursuitGoesOnWhileACodeGrows(t *testing.T) {
	p := randomProblem(5, 1400, 16, lasso.Params{Terms: 7})
	p.Barred = nil
	rng := rand.New(rand.NewPCG(1, 1))
	for j := range p.Atoms.Rows {
		clear(p.Atoms.Row(j))
		p.Atoms.Row(j)[rng.IntN(7)] = 1
	}
	clear(p.Signals.Row(0))
	clear(p.Signals.Row(2)[1:])
	got := p.SolveBare(t, gpu.Backend{})
	p.CheckFit(t, got)
	if want := []int64{0, 7, 8, 15, 22}; !slices.Equal(got.Codes.Ends, want) {
		t.Errorf("the codes end at %v, want %v", got.Codes.Ends, want)
	}
}

// The card has room for the codes, and for the candidates, of only a few signals at a time.
func TestPursuitInLittleMemory(t *testing.T) {
	for _, terms := range []int{7, 36} {
		t.Run(fmt.Sprint(terms), func(t *testing.T) {
			p := randomProblem(16, 80, 50, lasso.Params{Terms: terms})
			want := p.Solve(t, gpu.Backend{})
			emulate(t, "SHARED", 8<<10) // which leaves room for 32 terms a signal
			emulate(t, "FREE", 400_000)
			if got := p.SolveBare(t, gpu.Backend{}); !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}
