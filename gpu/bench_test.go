//go:build cuda

package gpu_test

// These benchmarks time jobs from host memory to host memory, on a backend that has run once.
// bench/gpu_report.py writes their files and runs them.

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/gpu"
	"github.com/wordeq/wordeq/internal/lassotest"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

var (
	problemFolder = flag.String("problem", "", "the `folder` with the benchmark's files")
	mostRows      = flag.Int("rows", 1_000_000, "the signals of the largest job, which repeat if the file has fewer")
	budget        = flag.Int("terms", 7, "the budget of BenchmarkTerms")
	modelFile     = flag.String("model", "readable.npz", "the model of BenchmarkEncode")

	backends = []lasso.Backend{gpu.Backend{}, cpu.Backend{}}
)

func read(b *testing.B, name string) matrix.Dense {
	if *problemFolder == "" {
		b.Skip("-problem names no folder")
	}
	m, err := vectors.ReadArray(b.Context(), filepath.Join(*problemFolder, name))
	if err != nil {
		b.Fatal(err)
	}
	return m
}

func repeatRows(m matrix.Dense) matrix.Dense {
	copies := *mostRows/m.Rows + 1
	m.Rows, m.Data = copies*m.Rows, slices.Repeat(m.Data, copies)
	return m.Slice(0, *mostRows)
}

func newCoder(b *testing.B, backend lasso.Backend, atoms matrix.Dense) *lasso.Coder {
	coder, err := lasso.NewCoder(backend, atoms)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = coder.Close() })
	return coder
}

func reportRate(b *testing.B, backend lasso.Backend, signals int, job func()) {
	if backend.Name() == "cuda" {
		job() // cuBLAS loads its kernels, and the lanes take their memory
	}
	for b.Loop() {
		job()
	}
	b.ReportMetric(float64(b.N*signals)/b.Elapsed().Seconds(), "signals/s")
}

// BenchmarkSolve runs lassos on atoms.npy and signals.npy. A sweep's rate counts a signal at each α.
func BenchmarkSolve(b *testing.B) {
	atoms, signals := read(b, "atoms.npy"), repeatRows(read(b, "signals.npy"))
	forest := lassotest.RandomForest(rand.New(rand.NewPCG(1, 1)), atoms.Rows, 13)
	for _, backend := range backends {
		for _, job := range []struct {
			name   string
			rows   int
			params lasso.Params
			alphas []float64
		}{
			{"0.35", *mostRows, lasso.Params{}, []float64{0.35}},
			{"0.1", *mostRows / 10, lasso.Params{}, []float64{0.1}},
			{"sweep", *mostRows / 10, lasso.Params{}, []float64{0.5, 0.4, 0.3, 0.2, 0.15, 0.1}},
			{"dense", *mostRows / 100, lasso.Params{Form: lasso.Dense}, []float64{0.35}},
			{"tree", *mostRows / 100, lasso.Params{Penalty: lasso.Tree, Forest: forest}, []float64{0.2}},
		} {
			b.Run(fmt.Sprint(backend.Name(), "/", job.name), func(b *testing.B) {
				coder := newCoder(b, backend, atoms)
				reportRate(b, backend, job.rows*len(job.alphas), func() {
					batch := lasso.Batch{Signals: signals.Slice(0, job.rows)}
					for _, job.params.Alpha = range job.alphas {
						result, err := coder.Solve(b.Context(), batch, job.params)
						if err != nil || !(slices.Max(result.Gaps) <= lasso.DefaultTolerance) {
							b.Fatalf("a code did not converge, or error %v", err)
						}
						batch.Start = result.Codes
					}
				})
			})
		}
	}
}

// BenchmarkTerms runs the pursuit on atoms.npy and signals.npy. It also times loading the atoms on a
// card that has started.
func BenchmarkTerms(b *testing.B) {
	atoms, batch := read(b, "atoms.npy"), lasso.Batch{Signals: repeatRows(read(b, "signals.npy"))}
	card := gpu.Backend{}.Start()
	defer func() { _ = card.Close() }()
	if err := card.Check(); err != nil {
		b.Fatal(err)
	}
	start := time.Now()
	coder := newCoder(b, card, atoms)
	loading := time.Since(start)
	reportRate(b, card, *mostRows, func() {
		if _, err := coder.Solve(b.Context(), batch, lasso.Params{Terms: *budget}); err != nil {
			b.Fatal(err)
		}
	})
	b.ReportMetric(loading.Seconds(), "s/load")
}

// BenchmarkEncode turns the raw vectors in vectors.npy into a model like that of -model, which was
// made from them. So it includes centring them, and finding their barred atoms.
func BenchmarkEncode(b *testing.B) {
	raw := repeatRows(read(b, "vectors.npy"))
	m, err := model.Load(filepath.Join(*problemFolder, *modelFile))
	if err != nil {
		b.Fatal(err)
	}
	words := slices.Repeat(m.Words, raw.Rows/len(m.Words)+1)[:raw.Rows]
	for _, backend := range backends {
		b.Run(backend.Name(), func(b *testing.B) {
			options := wordeq.SolvedAs(m)
			options.Backend = backend
			encoder, err := wordeq.NewEncoder(m, options)
			if err != nil {
				b.Fatal(err)
			}
			defer func() { _ = encoder.Close() }()
			reportRate(b, backend, raw.Rows, func() {
				if encoded, err := encoder.Encode(b.Context(), words, raw); err != nil || len(encoded.Words) != raw.Rows {
					b.Fatalf("a word is missing, or error %v", err)
				}
			})
		})
	}
}
