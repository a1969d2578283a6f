package vectors_test

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

// contents is all that reading a file gave.
type contents struct {
	vectors.Info
	words   []string
	values  []float32
	notices string
}

func (c contents) row(i int) []float32 { return c.values[i*c.Width:][:c.Width] }

func read(t testing.TB, path string, o vectors.Options) (c contents, err error) {
	o.Notice = func(text string) { c.notices += text + "\n" }
	r, err := vectors.Open(t.Context(), path, o)
	if err != nil {
		return c, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	for c.Info = r.Info(); ; {
		chunk, err := r.Next(t.Context())
		if errors.Is(err, io.EOF) {
			return c, nil
		} else if err != nil {
			return c, err
		}
		c.words, c.values = append(c.words, chunk.Words...), append(c.values, chunk.Vectors.Data...)
	}
}

func mustRead(t testing.TB, path string, o vectors.Options) contents {
	t.Helper()
	c, err := read(t, path, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// expect takes the words joined by bars.
func (c contents) expect(t testing.TB, words string, values ...float32) {
	t.Helper()
	if got := strings.Join(c.words, "|"); got != words || !slices.Equal(c.values, values) {
		t.Errorf("got %q and %v, want %q and %v", got, c.values, words, values)
	}
}

func expectError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

// refuse requires a file with this content to fail, with its name and these parts in the error.
func refuse(t testing.TB, content string, parts ...string) {
	t.Helper()
	path := store(t, content)
	_, err := read(t, path, vectors.Options{})
	expectError(t, err, append(parts, path)...)
}

// store makes a file whose name tells nothing of its format.
func store(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// pack returns the little-endian bytes of some values.
func pack(values ...any) string {
	var packed []byte
	for _, value := range values {
		packed, _ = binary.Append(packed, binary.LittleEndian, value)
	}
	return string(packed)
}

func floats(values ...float32) string { return pack(values) }

// The matrix of the files in testdata, which scripts/make_fixtures.py wrote.
var fixture = []float32{1, -2, 0.5, 0, 96, -1.0 / (1 << 20)}
