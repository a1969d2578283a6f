// Package unpack opens an input however it is wrapped: in gzip, bzip2, xz, zstd, zip or tar,
// or several of them. The path "-" is standard input, and ARCHIVE/MEMBER is a file in an archive.
package unpack

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/wordeq/wordeq/internal/files"
)

// Large reads pass the buffer by, so it need only hold what tells one format from another.
const bufferSize = 1 << 16

// File reads what is inside all the wrapping.
type File struct {
	*bufio.Reader
	Name   string   // for messages
	Layers []string // such as gz and tar, the outermost first

	meter   *meter
	plain   *io.SectionReader // what meter reads, if that is the content and can be read anywhere
	closers []io.Closer
}

// Open opens a file, a pipe or a member of an archive. Reading stops when ctx does.
func Open(ctx context.Context, path string) (*File, error) {
	f, file := &File{Name: "standard input"}, os.Stdin
	outer, member := files.SplitMember(path)
	if path != files.Stdin {
		var err error
		file, err = os.Open(outer)
		if err != nil {
			return nil, err
		}
		f.Name, f.closers = path, []io.Closer{file}
	}
	err := f.begin(ctx, file)
	if err == nil {
		err = f.unwrap(ctx, outer, member)
	}
	if err != nil {
		_ = f.Close()
		return nil, f.Named(err)
	}
	return f, nil
}

// Read opens a file for the time that read takes, and names it in any error.
func Read(ctx context.Context, path string, read func(*File) error) error {
	f, err := Open(ctx, path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	return f.Named(read(f))
}

// Named puts the file's name before an error, which may be nil.
func (f *File) Named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.Name, err)
}

// New is like Open, for content that is read in order, and that messages call by name.
func New(ctx context.Context, name string, content io.Reader) (*File, error) {
	f := &File{Name: name}
	f.measure(ctx, content, 0)
	return f, f.unwrap(ctx, name, "")
}

func (f *File) begin(ctx context.Context, file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return errors.New("this is a folder, not a file")
	}
	if start, err := file.Seek(0, io.SeekCurrent); err == nil && info.Mode().IsRegular() {
		plain := io.NewSectionReader(file, start, info.Size()-start)
		f.measure(ctx, plain, plain.Size())
		f.plain = plain
		return nil
	}
	// Nothing interrupts a read from a silent pipe, so another goroutine does the waiting.
	r, w := io.Pipe()
	go func() {
		_, err := io.Copy(w, file)
		_ = w.CloseWithError(err)
	}()
	context.AfterFunc(ctx, func() { _ = w.CloseWithError(ctx.Err()) })
	f.closers = append(f.closers, r)
	f.measure(ctx, r, 0)
	return nil
}

// measure goes on reading from r, whose size is 0 if unknown.
func (f *File) measure(ctx context.Context, r io.Reader, size int64) {
	f.meter = &meter{ctx: ctx, r: r, size: size}
	f.Reader, f.plain = bufio.NewReaderSize(f.meter, bufferSize), nil
}

// Head returns the first unread bytes: enough to tell formats apart, or else all that are left.
func (f *File) Head() []byte {
	head, _ := f.Peek(bufferSize) // a later Read meets the error again
	return head
}

// Share returns how much of the input has been read, from 0 to 1, or 0 for a pipe.
func (f *File) Share() float64 {
	if f.meter.size <= 0 {
		return 0
	}
	return min(float64(f.meter.done.Load())/float64(f.meter.size), 1)
}

// Rest returns the unread bytes of a file that is not wrapped or piped, to be read in any order,
// and nil for any other.
func (f *File) Rest() *io.SectionReader {
	if f.plain == nil {
		return nil
	}
	rest, _ := f.Section(f.plain.Size()) // which copies nothing, and so cannot fail
	return rest
}

// Section returns the next n bytes, or as many as there are, to be read in any order. Unless they
// lie in a plain file, they go to a temporary one. The File itself must not be read afterwards.
func (f *File) Section(n int64) (*io.SectionReader, error) {
	if f.plain != nil {
		start := f.meter.done.Load() - int64(f.Buffered())
		return io.NewSectionReader(f.plain, start, min(n, f.plain.Size()-start)), nil
	}
	copied, err := f.Scratch()
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(copied, io.LimitReader(f, n)); err != nil {
		return nil, err
	}
	if err := f.Verify(); err != nil {
		return nil, err
	}
	return copied.Content()
}

// Scratch returns a temporary file that lasts until the File is closed.
func (f *File) Scratch() (*files.Scratch, error) {
	temporary, err := files.NewScratch("")
	if err == nil {
		f.closers = append(f.closers, temporary)
	}
	return temporary, err
}

// Verify reads what is left of a wrapped file, since checksums are tested at the end.
func (f *File) Verify() error {
	if len(f.Layers) == 0 {
		return nil
	}
	_, err := io.Copy(io.Discard, f)
	return err
}

// Close closes the file, and removes any temporary copy.
func (f *File) Close() (err error) {
	for _, closer := range slices.Backward(f.closers) {
		err = closer.Close() // the last is the file's own; the others only repeat errors of reading
	}
	return err
}
