package wordeq_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/wordeq/wordeq"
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
