package explain_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/vectors"
)

func TestAtomsThatAreOnlyDeclaredTakeLittleMemory(t *testing.T) {
	row := string(npy.Bytes([]float32{1, 2, 3, 4, 5, 6, 7, 8}))
	tensors := `{"w":{"dtype":"F32","shape":[100000000,8],"data_offsets":[0,3200000000]}}`
	for name, content := range map[string]string{
		"npy":         string(npy.Header{Type: npy.Float32, Shape: []int{100_000_000, 8}}.Bytes()) + strings.Repeat(row, 50_000),
		"safetensors": string(npy.Bytes([]int64{int64(len(tensors))})) + tensors + strings.Repeat(row, 50_000),
		"binary":      "100000000 8\n" + strings.Repeat("a "+row, 50_000),
		"text":        "9000000000000000000 2\na 1 0\nb 0 1\nc 1",
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		source, err := vectors.Open(t.Context(), path, vectors.Options{})
		if err == nil {
			_, err = explain.ReadAtoms(t.Context(), source)
			_ = source.Close()
		}
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), name+": ") || used > 400<<20 {
			t.Errorf("%s: got %v after %d bytes", name, err, used)
		}
	}
}
