//go:build cuda

package gpu_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/wordeq/wordeq/gpu"
	"github.com/wordeq/wordeq/internal/lassotest"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

// plant makes the signals sums of these atoms. The last atom becomes the first signal, and is barred.
func plant(p *lassotest.Problem, support []int32) {
	rng, last := rand.New(rand.NewPCG(1, 2)), p.Atoms.Rows-1
	clear(p.Signals.Data)
	for i := range p.Signals.Rows {
		p.Barred[i] = []int32{int32(last)}
		for _, j := range support {
			weight := 0.5 + rng.Float32()
			if p.Penalty == lasso.L1 && rng.IntN(2) == 0 {
				weight = -weight
			}
			for k, value := range p.Atoms.Row(int(j)) {
				p.Signals.Row(i)[k] += weight * value
			}
		}
	}
	copy(p.Atoms.Row(last), p.Signals.Row(0))
}

// The card alone must find the planted atoms. They are neighbours, of which a stripe of octets would
// give only one in eight. The sizes reach both ways to nominate, several tiles of columns and of
// candidates, and a refit that is too large for shared memory.
func TestPursuitAtOddSizes(t *testing.T) {
	for _, c := range []struct {
		signals, atoms, width, terms int
		penalty                      lasso.Penalty
	}{
		{1, 2, 1, 1, lasso.L1},
		{3, 41, 67, 5, lasso.NonNegative},
		{3, 1203, 129, 7, lasso.L1},
		{2, 1203, 257, 16, lasso.NonNegative},
		{2, 1801, 300, 36, lasso.L1},
		{1, 150, 260, 110, lasso.L1},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			p, support := randomProblem(c.signals, c.atoms, c.width, lasso.Params{Terms: c.terms, Penalty: c.penalty}), simd.Sequence(c.terms)
			plant(&p, support)
			got := p.SolveBare(t, gpu.Backend{})
			p.CheckFit(t, got)
			if !slices.Equal(got.Codes.Indices, slices.Repeat(support, c.signals)) {
				t.Errorf("got atoms %v", got.Codes.Indices)
			}
		})
	}
}

// Every stripe nominates a copy of one atom, which half precision cannot tell from a near copy.
func TestPursuitLeavesCopiesToTheCoder(t *testing.T) {
	p := randomProblem(5, 1400, 16, lasso.Params{Terms: 7})
	p.Barred = nil
	rng := rand.New(rand.NewPCG(1, 1))
	for j := range p.Atoms.Rows {
		clear(p.Atoms.Row(j))
		p.Atoms.Row(j)[rng.IntN(7)] = 1
	}
	clear(p.Signals.Row(0))
	clear(p.Signals.Row(2)[1:])
	if gaps := p.SolveBare(t, gpu.Backend{}).Gaps; gaps[0] != 0 || gaps[1] != lasso.Unresolved {
		t.Errorf("the card reports gaps %v", gaps)
	}
	got := p.Solve(t, gpu.Backend{})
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
