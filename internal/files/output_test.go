//go:build unix

package files_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/files"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "out")
	must(t, os.WriteFile(path, []byte("old"), 0o640), os.Chmod(path, 0o640))
	return path
}

func expectAlone(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if must(t, err); string(got) != want || len(files) != 1 {
		t.Errorf("the file holds %.20q, in a folder with %v", got, files)
	}
}

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

func TestWriteGoesThroughALinkAndKeepsTheMode(t *testing.T) {
	path, link := oldFile(t), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(path, link), files.CheckOutput(link))
	expectAlone(t, path, "old")
	must(t, files.Write(t.Context(), link, writeNew))
	expectAlone(t, path, "new")
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o640 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestAFailedOrStoppedWriteChangesNothing(t *testing.T) {
	path, failure := oldFile(t), errors.New("failure")
	if err := files.Write(t.Context(), path, func(w io.Writer) error { return errors.Join(writeNew(w), failure) }); !errors.Is(err, failure) {
		t.Errorf("got error %v", err)
	}
	expectAlone(t, path, "old")

	ctx, cancel := context.WithCancel(t.Context())
	err := files.Write(ctx, path, func(w io.Writer) error {
		cancel()
		if n, err := w.Write(make([]byte, 1<<24)); n == 1<<24 || err == nil {
			t.Errorf("a large write went on to %d bytes", n)
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v", err)
	}
	expectAlone(t, path, "old")
}

func TestCheckRefusesBeforeTheWork(t *testing.T) {
	path, readOnly, folder := oldFile(t), oldFile(t), t.TempDir()
	soft, hard := filepath.Join(folder, "soft"), filepath.Join(folder, "hard")
	must(t, os.Symlink(path, soft), os.Link(path, hard), os.Chmod(readOnly, 0o444))
	for _, c := range []struct{ output, input, want string }{
		{path, path, "also an input"}, {soft, path, "also an input"}, {path, hard, "also an input"},
		{path, path + "/member.txt", "also an input"},
		{folder, path, "a folder"}, {os.DevNull, path, "a device"}, {"-", path, "must be a file"},
		{readOnly, path, "read-only"}, {filepath.Join(folder, "absent", "out"), path, "no such file"},
	} {
		if err := files.CheckOutput(c.output, c.input); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got error %v", c, err)
		}
	}
	expectAlone(t, path, "old")
}
