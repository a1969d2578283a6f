// Package files finds inputs, writes outputs whole or not at all, and makes temporary files.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Write replaces a file with what write produces. On any error, or if ctx ends first, the old
// file stays as it was.
func Write(ctx context.Context, path string, write func(io.Writer) error) error {
	err := checkExisting(path)
	if err == nil {
		err = replace(target(path), func(w io.Writer) error {
			return cmp.Or(write(stoppable{ctx, w}), ctx.Err())
		})
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path is that of the temporary file
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// checkExisting refuses what a rename would replace all the same.
func checkExisting(path string) error {
	switch info, err := os.Stat(path); {
	case path == Stdin:
		return errors.New("the output must be a file, so that it can be written whole or not at all")
	case err != nil:
		return nil
	case !info.Mode().IsRegular():
		return errors.New("it is a folder or a device, not a file")
	case info.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	return nil
}

func target(path string) string {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		return linked
	}
	return path
}

// stoppable looks at its context every few milliseconds.
type stoppable struct {
	ctx context.Context
	w   io.Writer
}

func (s stoppable) Write(p []byte) (written int, err error) {
	for part := range slices.Chunk(p, 1<<22) {
		n, err := s.w.Write(part)
		if written += n; err != nil || s.ctx.Err() != nil {
			return written, cmp.Or(err, s.ctx.Err())
		}
	}
	return written, nil
}

// ScratchBeside returns a temporary file for parts of an output, on the disk that must have room for it.
func ScratchBeside(path string) (*Scratch, error) {
	return NewScratch(filepath.Dir(target(path)))
}

// CheckOutput finds out, before any work, whether Write will fail or destroy one of the inputs.
func CheckOutput(path string, inputs ...string) error {
	if existing, err := os.Stat(path); err == nil {
		for _, input := range inputs {
			if info, err := Stat(input); err == nil && os.SameFile(existing, info) {
				return fmt.Errorf("cannot write %s: it is also an input", path)
			}
		}
	}
	rehearsal := errors.New("only a rehearsal")
	err := Write(context.Background(), path, func(w io.Writer) error {
		_, err := w.Write([]byte{0})
		return cmp.Or(err, rehearsal)
	})
	if errors.Is(err, rehearsal) {
		return nil
	}
	return err
}
