package textfile_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/textfile"
)

func TestAListPastTheLimitIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "words")
	if err := os.WriteFile(path, []byte("king\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, 600_000_000); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := textfile.Read(t.Context(), path, func(string) (int, error) { return 0, nil })
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), "limited to") || used > 1<<22 {
		t.Errorf("got %v after %d bytes", err, used)
	}
}
