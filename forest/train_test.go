package forest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// topics counts a corpus whose lines each keep to one of 6 topics, named by a word's first letter.
func topics(t testing.TB) *Counts {
	rng := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for line := range 600 {
		for range 12 {
			fmt.Fprintf(&text, "%c%d ", 'a'+line%6, rng.IntN(25))
		}
		text.WriteString("\n")
	}
	return mustCount(t, text.String(), DefaultCounting)
}

func small(method string) Settings {
	s := DefaultSettings(method)
	s.Forest = lasso.Forest{-1, 0, 1, 0, -1, 4, 5, 4}
	return s
}

func mustTrain(t testing.TB, counts *Counts, s Settings, o Options) (*model.Model, []float64) {
	t.Helper()
	o.Backend = cpu.Backend{}
	m, objectives, err := Train(t.Context(), counts, s, o)
	must(t, err)
	must(t, m.Check())
	return m, objectives
}

func TestThePapersTree(t *testing.T) {
	f, err := Shape(2, defaultBranching)
	if must(t, err); !slices.Equal(f[:16], lasso.Forest{-1, 0, 1, 1, 0, 4, 4, 0, 7, 7, 0, 10, 10, -1, 13, 14}) || len(f) != 26 || labels(f)[19] != "tree2.2.2" {
		t.Errorf("got %v, named %v", f, labels(f))
	}
	if _, err := Shape(4, []int{1 << 30, 1 << 30}); err == nil {
		t.Error("a huge forest passed")
	}
}

func TestTopicsAreFoundAndNoNodeHasAZeroParent(t *testing.T) {
	counts := topics(t)
	for _, method := range Methods {
		s := small(method)
		s.Alpha = 0.5
		m, _ := mustTrain(t, counts, s, Options{})
		codes, zeros := linear.Expand(m.Codes), 0
		for i := range codes.Rows {
			simd.Normalize(codes.Row(i))
			for node, parent := range s.Forest {
				if code := codes.Row(i); code[node] == 0 {
					zeros++
				} else if parent != lasso.None && code[parent] == 0 {
					t.Fatalf("%s: %s has the code %v", method, m.Words[i], code)
				}
			}
		}
		if zeros == 0 {
			t.Errorf("%s: no node is zero, so nothing was tested", method)
		}
		for i, word := range m.Words {
			nearest, best := "", -1.0
			for k, other := range m.Words {
				if cosine := simd.Dot(codes.Row(i), codes.Row(k)); k != i && cosine > best {
					nearest, best = other, cosine
				}
			}
			if nearest[0] != word[0] {
				t.Errorf("%s: %s is nearest to %s", method, word, nearest)
			}
		}
	}
}

// With next to no penalty, the least objective is the sum of the other squared singular values.
func TestTheObjectiveNearsEckartAndYoungs(t *testing.T) {
	counts := topics(t)
	x := linear.Expand(pmi(counts.Pairs, defaultSmoothing))
	wide := mat.NewDense(x.Rows, x.Cols, nil)
	wide.Apply(func(i, j int, _ float64) float64 { return float64(x.Row(i)[j]) }, wide)
	var svd mat.SVD
	svd.Factorize(wide, mat.SVDNone)
	least, whole := 0.0, simd.Dot(x.Data, x.Data)/float64(x.Rows)
	for _, value := range svd.Values(nil)[8:] {
		least += value * value / float64(x.Rows)
	}
	for method, slack := range map[string]float64{Batch: 0.001, Stochastic: 0.03} {
		s := small(method)
		s.Alpha, s.Rounds = 0.001, 20
		if _, objectives := mustTrain(t, counts, s, Options{}); !(math.Abs(objectives[19]-least) < slack*whole) {
			t.Errorf("%s took the objective from %g to %g, and the least is %g", method, whole, objectives[19], least)
		}
	}
}

func TestAnInterruptedRunResumesToTheSameModelOnAnyCores(t *testing.T) {
	counts := topics(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, method := range Methods {
		s := small(method)
		s.Rounds = 4
		runtime.GOMAXPROCS(1)
		want, wantObjectives := mustTrain(t, counts, s, Options{})
		runtime.GOMAXPROCS(5)
		for stop := 1; stop < s.Rounds; stop++ {
			ctx, cancel := context.WithCancel(t.Context())
			o := Options{Backend: cpu.Backend{}, Checkpoint: Checkpoint{Path: filepath.Join(t.TempDir(), "saved"), Every: 1 << 60}}
			var rounds []int
			o.Round = func(round int, _ float64) {
				if rounds = append(rounds, round); round == stop {
					cancel()
				}
			}
			_, _, err := Train(ctx, counts, s, o)
			if stopped, ok := errors.AsType[*InterruptedError](err); !ok || stopped.Rounds != stop {
				t.Fatalf("%s: got %v", method, err)
			}
			other := s
			other.Seed++
			if _, _, err := Train(t.Context(), counts, other, o); err == nil || !strings.Contains(err.Error(), "other settings") {
				t.Errorf("%s: another run took the checkpoint: %v", method, err)
			}
			got, objectives := mustTrain(t, counts, s, o)
			if !reflect.DeepEqual(got, want) || !slices.Equal(objectives, wantObjectives) || !slices.Equal(rounds, []int{1, 2, 3, 4}) {
				t.Errorf("%s, stopped after round %d: the rounds %v gave %v, want %v", method, stop, rounds, objectives, wantObjectives)
			}
			cancel()
		}
	}
}

func TestAParentThatCancelsToZeroStaysNonzero(t *testing.T) {
	codes := Settings{Forest: lasso.Forest{-1, 0, 1, 0}}.finish(matrix.Dense{Rows: 1, Cols: 4, Data: []float32{0, 0, 2, 0}})
	if !slices.Equal(codes.Indices, []int32{0, 1, 2}) {
		t.Errorf("got %v", codes)
	}
}

func TestAtomsGoUnderTheParentThatSharesTheirWords(t *testing.T) {
	codes := matrix.Dense{Rows: 2, Cols: 4, Data: []float32{2, 0, 0, -1, 0, 1, 2, 0}}
	if atoms := regroup(lasso.Forest{-1, 0, -1, 2}, affinities(codes)); !slices.Equal(atoms, []int32{0, 3, 2, 1}) {
		t.Errorf("got %v", atoms)
	}
}
