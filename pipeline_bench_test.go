//go:build unix

package wordeq_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

// idleBackend solves nothing. It has a card's batching, and gives every row seven terms.
type idleBackend struct{ atoms int }

func (idleBackend) Name() string             { return "idle" }
func (idleBackend) Batching() lasso.Batching { return lasso.Batching{Rows: 8192, InFlight: 3} }
func (idleBackend) Close() error             { return nil }

func (idleBackend) Load(atoms matrix.Dense) (lasso.Solver, error) {
	return idleBackend{atoms.Rows}, nil
}

func (b idleBackend) Solve(_ context.Context, task lasso.Task) (lasso.Result, error) {
	const terms = 7
	rows, stripe := task.Signals.Rows, b.atoms/terms
	r := lasso.Result{Codes: matrix.NewSparse(rows, b.atoms, terms*rows), Gaps: make([]float64, rows), Errors: make([]float64, rows)}
	for i := range rows {
		for k := range terms {
			r.Codes.Add(int32(k*stripe+i*(2*k+101)%stripe), 0.2)
		}
		r.Codes.EndRow()
		r.Errors[i] = 0.25
	}
	return r, nil
}

// BenchmarkPipeline is what the host spends on a word from file to model, apart from solving: the
// CPU time of the process, and the part of it that one goroutine at a time must do.
func BenchmarkPipeline(b *testing.B) {
	const rows = 1_000_000
	words, folder := sampleWords(b, 16_000), b.TempDir()
	for _, format := range []string{"npy", "bin"} {
		input := filepath.Join(folder, "vectors."+format)
		writeRepeated(b, input, words, rows)
		for _, method := range []string{"paper", "readable"} {
			b.Run(format+"/"+method, func(b *testing.B) {
				basis, _, err := wordeq.BuildBasis(b.Context(), vectors.InMemory(words), wordeq.Options{Paper: method == "paper"})
				var samples bytes.Buffer
				must(b, err, pprof.StartCPUProfile(&samples))
				start := cpuTime(b)
				for b.Loop() {
					source, err := vectors.Open(b.Context(), input, vectors.Options{})
					must(b, err)
					_, err = wordeq.EncodeFile(b.Context(), source, filepath.Join(folder, "m.npz"), wordeq.Options{Basis: basis, Backend: idleBackend{}})
					must(b, err, source.Close())
				}
				perWord := (cpuTime(b) - start).Seconds() * 1e6 / float64(rows*b.N)
				pprof.StopCPUProfile()
				if path := os.Getenv("WORDEQ_PROFILE"); path != "" {
					must(b, os.WriteFile(path, samples.Bytes(), 0o600))
				}
				b.ReportMetric(perWord, "cpu-µs/word")
				b.ReportMetric(perWord*serialShare(b, samples.Bytes()), "serial-µs/word")
			})
		}
		must(b, os.Remove(input))
	}
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// serialShare returns the share of a profile that is in neither a worker nor the runtime's own threads.
func serialShare(b *testing.B, samples []byte) float64 {
	p, err := profile.ParseData(samples)
	must(b, err)
	var serial, all int64
	for _, sample := range p.Sample {
		var stack []string
		for _, location := range sample.Location {
			for _, line := range location.Line {
				stack = append(stack, line.Function.Name)
			}
		}
		has := func(name string) bool {
			return slices.ContainsFunc(stack, func(function string) bool { return strings.Contains(function, name) })
		}
		all += sample.Value[0]
		if has("wordeq") && !has("errgroup.(*Group).Go.") && !has("parallel.Chunks") && !has("readAhead.func") {
			serial += sample.Value[0]
		}
	}
	return float64(serial) / float64(all)
}

// writeRepeated writes so many rows as .npy or word2vec binary. Words get a prefix when they come again.
func writeRepeated(b *testing.B, path string, words vectors.Chunk, rows int) {
	file, err := os.Create(path)
	must(b, err)
	w, named := bufio.NewWriter(file), strings.HasSuffix(path, ".bin")
	header := npy.HeaderOf[float32](rows, words.Vectors.Cols).Bytes()
	if named {
		header = fmt.Appendln(nil, rows, words.Vectors.Cols)
	}
	_, _ = w.Write(header) // Flush reports any error
	for i := range rows {
		round, row := i/len(words.Words), i%len(words.Words)
		if named && round > 0 {
			_, _ = w.Write([]byte{'q', 'a' + byte(round/26), 'a' + byte(round%26)})
		}
		if named {
			_, _ = w.WriteString(words.Words[row] + " ")
		}
		_, _ = w.Write(npy.Bytes(words.Vectors.Row(row)))
	}
	must(b, w.Flush(), file.Sync(), file.Close())
}
