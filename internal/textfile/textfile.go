// Package textfile opens text as users store it: plain or gzipped, in UTF-8 or, with a
// byte-order mark, UTF-16. Bytes that are not valid UTF-8 pass through.
package textfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File reads the text of a file.
type File struct {
	io.Reader
	file *os.File
	size int64
}

// Open opens a file or a named pipe.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{file: file}
	if err := f.unwrap(); err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func (f *File) unwrap() error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return errFolder
	}
	buffered := bufio.NewReaderSize(f.file, 1<<16)
	f.Reader, f.size = buffered, info.Size()
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		if f.Reader, err = gzip.NewReader(buffered); err != nil {
			return fmt.Errorf("damaged gzip data: %w", err)
		}
	}
	f.Reader = transform.NewReader(f.Reader, unicode.BOMOverride(transform.Nop))
	return nil
}

var errFolder = errors.New("this is a folder, not a file")

// Share returns how much of the file has been read, from 0 to 1, or 0 for a pipe.
func (f *File) Share() float64 {
	offset, err := f.file.Seek(0, io.SeekCurrent)
	if err != nil || f.size == 0 {
		return 0
	}
	return float64(offset) / float64(f.size)
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }
