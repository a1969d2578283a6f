package basis

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wordeq/wordeq/internal/simd"
)

// Each lazy pick must be the best of a full float64 pass, up to the table's 16 bits.
func TestSelectionIsGreedy(t *testing.T) {
	const words, width, picks = 333, 21, 60
	rng, vectors := rand.New(rand.NewPCG(1, 2)), simd.NewRows[float32](words, width)
	var atoms [][]float32
	var start []float32
	for i := range words {
		for k := range width {
			vectors.Row(i)[k] = float32(rng.NormFloat64() + 0.5)
		}
		simd.Normalize(vectors.Row(i))
		if start = append(start, 0.5+rng.Float32()/2); i%2 == 0 {
			atoms = append(atoms, vectors.Row(i))
		}
	}
	choose := func(budget int) []int {
		chosen, err := selectAtoms(t.Context(), newTable(atoms, vectors, budget), newSpread(start), picks, func(float64) {})
		if err != nil || len(chosen) != picks {
			t.Fatalf("got %d picks and error %v", len(chosen), err)
		}
		return chosen
	}
	chosen := choose(tableBudget)
	if !slices.Equal(choose(10_000), chosen) || !slices.Equal(choose(0), chosen) {
		t.Error("the picks depend on how much of the table is kept")
	}

	weights := slices.Clone(start)
	score := func(atom []float32) (sum float64) {
		for i, w := range weights {
			sum += math.Abs(simd.Dot(atom, vectors.Row(i))) * float64(w)
		}
		return sum
	}
	for step, pick := range chosen {
		for rival, atom := range atoms {
			if !slices.Contains(chosen[:step], rival) && score(atom) > score(atoms[pick])*(1+1e-4) {
				t.Fatalf("pick %d scores %g, but candidate %d scores %g", step, score(atoms[pick]), rival, score(atom))
			}
		}
		for i := range weights {
			weights[i] = min(weights[i], float32(1-math.Abs(simd.Dot(atoms[pick], vectors.Row(i)))))
		}
	}
}

func TestCoverIsGreedyFacilityLocation(t *testing.T) {
	const words, width, picks = 200, 21, 40
	rng, vectors := rand.New(rand.NewPCG(3, 4)), simd.NewRows[float32](words, width)
	atoms := make([][]float32, words)
	for i := range words {
		for k := range width {
			vectors.Row(i)[k] = float32(rng.NormFloat64() / 8)
		}
		atoms[i] = slices.Clone(vectors.Row(i))
		simd.Normalize(atoms[i])
	}
	chosen, err := selectAtoms(t.Context(), newTable(atoms, vectors, tableBudget), newCover(simd.Sequence(words), words), picks, func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	best := make([]float64, words)
	with := func(atom int) (gains []float64, total float64) {
		for i, gain := range best {
			if i != atom {
				gain = max(gain, math.Pow(max(math.Abs(simd.Dot(atoms[atom], vectors.Row(i)))-0.175, 0), 2))
			}
			gains, total = append(gains, gain), total+gain
		}
		return gains, total
	}
	for step, pick := range chosen {
		gains, total := with(pick)
		for rival := range atoms {
			if _, other := with(rival); other > total+2e-4 {
				t.Fatalf("pick %d reaches %g, but candidate %d reaches %g", step, total, rival, other)
			}
		}
		best = gains
	}
}
