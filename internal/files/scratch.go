package files

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Scratch is a temporary file. Except on Windows it loses its name while still empty, so not even a
// kill leaves its content behind.
type Scratch struct {
	file   *os.File
	buffer *bufio.Writer
	folder string
	size   int64
}

// NewScratch makes a file in a folder; "" means the system's, which TMPDIR sets.
func NewScratch(folder string) (*Scratch, error) {
	f := &Scratch{folder: cmp.Or(folder, os.TempDir()+" (TMPDIR)")}
	file, err := os.CreateTemp(folder, ".wordeq-*")
	if err != nil {
		return nil, f.explain(err)
	}
	_ = os.Remove(file.Name()) // Windows refuses until Close
	f.file, f.buffer = file, bufio.NewWriterSize(file, 1<<18)
	return f, nil
}

func (f *Scratch) Write(p []byte) (int, error) {
	n, err := f.buffer.Write(p)
	f.size += int64(n)
	return n, f.explain(err)
}

// Content returns all that has been written.
func (f *Scratch) Content() (*io.SectionReader, error) {
	return io.NewSectionReader(f.file, 0, f.size), f.explain(f.buffer.Flush())
}

// Close frees the space.
func (f *Scratch) Close() error {
	err := f.file.Close()
	_ = os.Remove(f.file.Name())
	return err
}

func (f *Scratch) explain(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write a temporary file in %s: %w", f.folder, pathErr.Err)
	}
	return err
}
