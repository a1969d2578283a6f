// Package output writes files whole or not at all.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces a file with what write produces. On any error the old file stays as it was.
func Write(path string, write func(io.Writer) error) error {
	target := path
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		target = linked
	}
	// A rename would put a plain file in the place of a device or a pipe.
	if info, err := os.Stat(target); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is a folder or a device, not a file", path)
	}
	err := replace(target, write)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path is that of the temporary file
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// Check finds out, before any work, whether Write will fail or destroy one of the inputs.
func Check(path string, inputs ...string) error {
	if existing, err := os.Stat(path); err == nil {
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(existing, info) {
				return fmt.Errorf("cannot write %s: it is also an input", path)
			}
		}
	}
	rehearsal := errors.New("only a rehearsal")
	err := Write(path, func(w io.Writer) error {
		_, err := w.Write([]byte{0})
		return cmp.Or(err, rehearsal)
	})
	if errors.Is(err, rehearsal) {
		return nil
	}
	return err
}
