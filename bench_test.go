package wordeq_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/sample"
	"github.com/wordeq/wordeq/vectors"
)

// realVectors opens the 30,000 English vectors in the folder that WORDEQ_DATA names.
func realVectors(tb testing.TB) *vectors.Reader {
	tb.Helper()
	folder := os.Getenv("WORDEQ_DATA")
	if folder == "" {
		tb.Skip("WORDEQ_DATA does not name a folder with vectors/en-30k.vec.gz")
	}
	source, err := vectors.Open(tb.Context(), filepath.Join(folder, "vectors", "en-30k.vec.gz"), vectors.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = source.Close() })
	return source
}

func BenchmarkEncode(b *testing.B) {
	var report wordeq.Report
	for b.Loop() {
		var err error
		if _, report, err = wordeq.Encode(b.Context(), realVectors(b), wordeq.Options{}); err != nil {
			b.Fatal(err)
		}
	}
	for stage, seconds := range report.Seconds {
		b.ReportMetric(seconds, stage+"-s")
	}
}

// BenchmarkOneVector encodes words one at a time on the English model that WORDEQ_MODEL names.
func BenchmarkOneVector(b *testing.B) {
	if os.Getenv("WORDEQ_MODEL") == "" {
		b.Skip("WORDEQ_MODEL names no model")
	}
	m, loadErr := model.Load(os.Getenv("WORDEQ_MODEL"))
	words, err := sample.Load(5000)
	if err = errors.Join(loadErr, err); err != nil {
		b.Fatal(err)
	}
	encoder, err := wordeq.NewEncoder(m, wordeq.Options{})
	if err == nil {
		_, err = encoder.Equation(b.Context(), "", words.Vectors.Row(0)) // which lays the atoms out
	}
	for i := 0; err == nil && b.Loop(); i = (i + 37) % len(words.Words) {
		_, err = encoder.Equation(b.Context(), words.Words[i], words.Vectors.Row(i))
	}
	if err != nil {
		b.Fatal(err)
	}
}
