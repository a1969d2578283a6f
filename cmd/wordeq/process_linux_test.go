package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/model"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// workplace is a folder with an old output, which is also where temporary files go.
type workplace struct {
	*testing.T
	folder string
	stderr bytes.Buffer
}

func newWorkplace(t *testing.T) *workplace {
	w := &workplace{T: t, folder: t.TempDir()}
	must(t, os.WriteFile(filepath.Join(w.folder, "out.vec"), []byte("old"), 0o600))
	return w
}

// command runs wordeq ARGS -o out.vec under the limits of a shell's ulimit.
func (w *workplace) command(limits, args string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", fmt.Sprintf("ulimit %s; exec wordeq %s -o out.vec --threads 2", limits, args))
	cmd.Dir, cmd.Stderr, cmd.Env = w.folder, &w.stderr, append(os.Environ(), "TMPDIR="+w.folder)
	return cmd
}

// expect requires the exit status and message, and that the folder is as it was.
func (w *workplace) expect(err error, status int, message string) {
	w.Helper()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != status || !strings.Contains(w.stderr.String(), message) {
		w.Errorf("got %v and %.300q, want %q", err, w.stderr.String(), message)
	}
	old, _ := os.ReadFile(filepath.Join(w.folder, "out.vec"))
	if files, _ := os.ReadDir(w.folder); string(old) != "old" || len(files) != 1 {
		w.Errorf("the output holds %.20q, in a folder with %v", old, files)
	}
}

// removeEmptyFiles allows for a kill in the instant before a new temporary file loses its name.
func (w *workplace) removeEmptyFiles() {
	paths, _ := filepath.Glob(filepath.Join(w.folder, ".wordeq-*"))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() == 0 {
			must(w.T, os.Remove(path))
		}
	}
}

// manyRows is 4 MB of text, in no order of frequency.
func manyRows() (text []byte) {
	for i := range 50_000 {
		text = fmt.Appendf(text, "w%06d %d %d%s\n", i, i%7, i%11, strings.Repeat(" 0.25", 14))
	}
	return text
}

var jobs = []string{"convert -", "encode - --no-grammar --top 100 --size 5 --backend cpu"}

func TestASignalLeavesTheOldFileAndNoLitter(t *testing.T) {
	rows := manyRows()
	for _, job := range jobs {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
			w := newWorkplace(t)
			cmd := w.command("-c 0", job)
			stdin, err := cmd.StdinPipe()
			must(t, err, cmd.Start())
			_, err = stdin.Write(rows) // it returns once the job is under way, and then the pipe falls silent
			must(t, err, cmd.Process.Signal(signal))
			if signal == syscall.SIGKILL {
				err := cmd.Wait()
				w.removeEmptyFiles()
				w.expect(err, -1, "")
			} else {
				w.expect(cmd.Wait(), 1, "interrupted; nothing was written")
			}
		}
	}
}

// A limit on the size of files fails a write as a full disk does. The smaller one stops the
// temporary parts, and the larger one the output itself.
func TestAFullDiskLeavesTheOldFileAndNoLitter(t *testing.T) {
	rows := manyRows()
	for _, c := range []struct{ job, limit, message string }{
		{jobs[0], "-f 100", "cannot write a temporary file"},
		{jobs[1], "-f 100", "cannot write a temporary file"},
		{jobs[1] + " --limit 4000", "-f 200", "cannot write out.vec: file too large"},
	} {
		w := newWorkplace(t)
		cmd := w.command(c.limit, c.job)
		cmd.Stdin = bytes.NewReader(rows)
		w.expect(cmd.Run(), 1, c.message)
	}
}

// unending repeats its text for ever.
type unending string

func (u unending) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(u), max(len(p)/len(u), 1))), nil
}

func TestInputPastALimitIsRefusedInLittleMemory(t *testing.T) {
	packed := func(values ...int32) string {
		text, _ := binary.Append(nil, binary.LittleEndian, values)
		return string(text)
	}
	fastText := func(width, words, buckets int32) string {
		return packed(793712314, 12, width, 5, 5, 5, 5, 1, 2, 2, buckets, 3, 6, 100, 0, 0, words, words, 0, 0, 0, -1, -1)
	}
	array := func(shape ...int) string { return string(npy.HeaderOf[float32](shape...).Bytes()) }
	for _, c := range []struct{ start, forever, message string }{
		{"", "w", "limit of 1048576 bytes"},
		{"a", " 0.5", "limit of 1048576 bytes"},
		{"a 1\n", "w", "limit of 1048576 bytes"},
		{"2 2000000000\n", "\x01", "limit of 16384"},
		{"2000000000 300\n", "\x01", "limit of 100000000"},
		{"3000000 8192\n", "\x01", "limit of 65536 bytes"},
		{fastText(300, 1<<30, 0), "w", "limit of 100000000"},
		{fastText(8192, 3_000_000, 2_000_000), "w", "limit of 65536 bytes"},
		{array(1<<31, 300), "\x00", "limit of 100000000"},
		{array(3, 1<<31), "\x00", "limit of 16384"},
		{npy.Magic + "\x02\x00" + packed(1<<31-1), " ", "limit of 65536"},
		{packed(0, 1) + "{", " ", "limit of 16777216"},

		// These sizes are allowed, but nothing is allocated on their word.
		{array(100_000_000, 16_384), "", "found 0 rows"},
		{"100000000 16384\na \x00\x00\x00\x00", "", "found 1 numbers"},
		{fastText(16_384, 1, 99_000_000) + "a\x00" + packed(0, 0) + "\x00\x00" + packed(99_000_001, 0, 16_384, 0), "", "found 0 rows"},
	} {
		w := newWorkplace(t)
		cmd := w.command("-d 262144", "convert -") // KB
		if cmd.Stdin = strings.NewReader(c.start); c.forever != "" {
			cmd.Stdin = io.MultiReader(cmd.Stdin, unending(c.forever))
		}
		w.expect(cmd.Run(), 1, c.message)
	}
}

func TestExplainOutlivesTheReaderOfItsList(t *testing.T) {
	w := newWorkplace(t)
	must(t, os.WriteFile(filepath.Join(w.folder, "atoms.vec"), []byte("a 1 0 0\nb 0 1 0\nc 0 0 1\n"), 0o600))
	for _, flags := range []string{"", "--json", "--json -o out.npz"} {
		r, closed, err := os.Pipe()
		must(t, err, r.Close())
		cmd := exec.CommandContext(t.Context(), "sh", "-c", "wordeq explain atoms.vec --atoms atoms.vec "+flags)
		cmd.Dir, cmd.Stdout = w.folder, closed
		must(t, cmd.Run(), closed.Close())
	}
	if m, err := model.Load(filepath.Join(w.folder, "out.npz")); err != nil || len(m.Words) != 3 {
		t.Errorf("got %v", err)
	}
}

func TestAClosedPipeLosesNoWork(t *testing.T) {
	for _, job := range []struct{ input, args string }{
		{string(manyRows()), "learn - --size 5 --rounds 2 --alpha 0.1 --backend cpu --limit 500"},
		{string(manyRows()), jobs[1]},
		{strings.Repeat("the cat sat on a mat\na dog ran to the cat\n", 20), "forest - --trees 1 --branching 2 --backend cpu"},
	} {
		r, closed, err := os.Pipe()
		must(t, err, r.Close())
		w := newWorkplace(t)
		cmd := w.command("-c 0", job.args)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(job.input), closed, closed
		must(t, cmd.Run(), closed.Close())
		if m, err := model.Load(filepath.Join(w.folder, "out.vec")); err != nil || len(m.Words) == 0 {
			t.Errorf("%s: %v", job.args, err)
		}
	}
}
