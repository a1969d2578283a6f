//go:build cuda

package gpu_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wordeq/wordeq/cpu"
	"github.com/wordeq/wordeq/gpu"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/lasso/lassotest"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

var (
	problemFolder = flag.String("problem", "", "the `folder` with the benchmark's atoms.npy and signals.npy")
	mostRows      = flag.Int("rows", 1_000_000, "the signals of the largest job, which repeat if the file has fewer")
)

// BenchmarkSolve times jobs from host memory to host memory, on a backend that has run once.
// A sweep's rate counts a signal at each α.
func BenchmarkSolve(b *testing.B) {
	if *problemFolder == "" {
		b.Skip("-problem names no folder")
	}
	read := func(name string) matrix.Dense {
		m, err := vectors.ReadArray(b.Context(), filepath.Join(*problemFolder, name))
		if err != nil {
			b.Fatal(err)
		}
		return m
	}
	atoms, signals := read("atoms.npy"), read("signals.npy")
	signals.Append(slices.Repeat(signals.Data, *mostRows/signals.Rows))
	forest := lassotest.RandomForest(rand.New(rand.NewPCG(1, 1)), atoms.Rows, 13)

	for _, backend := range []lasso.Backend{gpu.Backend{}, cpu.Backend{}} {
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
				coder, err := lasso.NewCoder(backend, atoms)
				if err != nil {
					b.Fatal(err)
				}
				defer func() { _ = coder.Close() }()
				sweep := func() {
					batch := lasso.Batch{Signals: signals.Slice(0, job.rows)}
					for _, job.params.Alpha = range job.alphas {
						result, err := coder.Solve(b.Context(), batch, job.params)
						if err != nil || !(slices.Max(result.Gaps) <= lasso.DefaultTolerance) {
							b.Fatalf("a code did not converge, or error %v", err)
						}
						batch.Start = result.Codes
					}
				}
				if backend.Name() == "cuda" {
					sweep() // cuBLAS loads its kernels, and the lanes take their memory
				}
				for b.Loop() {
					sweep()
				}
				b.ReportMetric(float64(b.N*job.rows*len(job.alphas))/b.Elapsed().Seconds(), "signals/s")
			})
		}
	}
}
