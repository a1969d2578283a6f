package lassotest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/lasso"
)

// A language model's activations share a few huge dimensions. Each shape adds to a Gaussian atom a
// part that is about size times as long. In GPT-2's residuals at position 0, size is 140.
var hugeShapes = []struct {
	name string
	add  func(rng *rand.Rand, atom []float32, size float64)
}{
	{"one dimension", func(_ *rand.Rand, atom []float32, size float64) { atom[3] += float32(size) }},
	{"three dimensions", func(rng *rand.Rand, atom []float32, size float64) {
		for k := range 3 {
			atom[k] += float32(size * (0.6 + 0.2*rng.NormFloat64()))
		}
	}},
	{"a rotated direction", func(rng *rand.Rand, atom []float32, size float64) {
		size *= (1 + 0.2*rng.NormFloat64()) * math.Sqrt(2/float64(len(atom)))
		for k := range atom {
			atom[k] += float32(size * math.Sin(float64(k*k)))
		}
	}},
	{"an offset", func(_ *rand.Rand, atom []float32, size float64) {
		for k := range atom {
			atom[k] += float32(size / math.Sqrt(float64(len(atom))))
		}
	}},
}

// eachHugeProblem runs a test on atoms of each shape and size. Signal i is a sum of the atoms planted(i).
func (s suite) eachHugeProblem(t *testing.T, signals int, sizes []float64, test func(*testing.T, Problem)) {
	for seed, shape := range hugeShapes {
		for n, size := range sizes {
			p, rng := s.random(uint64(seed), signals, 400, 128, 0), rand.New(rand.NewPCG(uint64(seed), 7))
			p.Penalty = lasso.Penalty((seed + n) % 2)
			for j := range p.Atoms.Rows {
				shape.add(rng, p.Atoms.Row(j), size)
			}
			for i := range signals {
				sum := make([]float64, p.Atoms.Cols)
				for k, j := range planted(i) {
					weight := 1 - 0.2*float64(k)
					if p.Penalty == lasso.L1 && k == i%4 {
						weight = -weight
					}
					floats.AddScaled(sum, weight, wide(p.Atoms.Row(int(j))))
				}
				copy(p.Signals.Row(i), narrow(sum))
			}
			t.Run(fmt.Sprint(shape.name, " at ", size), func(t *testing.T) { test(t, p) })
		}
	}
}

func planted(i int) []int32 { return []int32{int32(i), int32(150 + 7*i), int32(399 - i)} }

// The sizes are too much for 8 bits, then for 16, and then for cosines in float32.
func (s suite) hugeDimensionsHideNoTerm(t *testing.T) {
	s.eachHugeProblem(t, 4, []float64{15, 140, 3000}, func(t *testing.T, p Problem) {
		p.Terms = 8
		result := p.Solve(t, s.backend)
		p.CheckFit(t, result)
		for i := range p.Signals.Rows {
			if atoms, _ := result.Codes.Row(i); !slices.Equal(atoms, planted(i)) {
				t.Errorf("row %d has atoms %v, want %v", i, atoms, planted(i))
			}
		}
	})
}

// Each signal has a barred atom that would be exact.
func (s suite) oneTermIsTheNearestAtom(t *testing.T) {
	s.eachHugeProblem(t, 4, []float64{15, 140, 3000}, func(t *testing.T, p Problem) {
		p.Terms, p.Penalty = 1, lasso.L1
		least := make([]float64, p.Signals.Rows)
		for i := range least {
			least[i] = p.forwardSelection(i)
		}
		var copies []int32
		for i := range least {
			copies = append(copies, int32(p.Atoms.Rows))
			p.Atoms.Append(p.Signals.Row(i))
		}
		p.Barred = slices.Repeat([][]int32{copies}, len(least))
		result := p.Solve(t, s.backend)
		p.CheckFit(t, result)
		for i, want := range least {
			if got := p.Examine(result.Codes, i).Error; !(got <= 1.01*want) {
				t.Errorf("row %d has error %g, and the nearest atom leaves %g", i, got, want)
			}
		}
	})
}

// Full precision is slow, so a backend must not ask for it without need, even where atoms are repeated.
func (s suite) ordinaryAtomsNeedNoMorePrecision(t *testing.T) {
	for _, penalty := range []lasso.Penalty{lasso.L1, lasso.NonNegative} {
		p := s.budget(14, 8, 600, 100, 10)
		p.Penalty = penalty
		copy(p.Atoms.Data[400*p.Atoms.Cols:], p.Atoms.Data)
		p.CheckFit(t, p.SolveBare(t, s.backend))
	}
}

// FISTA crawls on such atoms, so the test cuts it short. Either it or the float64 finish must certify each code.
func (s suite) lassoOnHugeDimensions(t *testing.T) {
	s.eachHugeProblem(t, 1, []float64{15, 140}, func(t *testing.T, p Problem) {
		for j := range p.Atoms.Rows {
			scale(p.Atoms.Row(j), float32(1/floats.Norm(wide(p.Atoms.Row(j)), 2)))
		}
		p.Alpha, p.MaxSteps = 0.01*floats.Norm(wide(p.Signals.Data), 2), 300
		p.Certify(t, p.Solve(t, s.backend))
	})
}
