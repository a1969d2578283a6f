package worker

import (
	"io"
	"io/fs"
	"sync"
)

// Python converts or copies a piece at a time, and one of this size stays in the cache.
const piece = 1 << 20

// fetcher reads a job's inputs from Python. While one is read in order, it asks for a window more
// than it needs, which then waits in the pipe. Otherwise the cores would wait for Python.
type fetcher struct {
	pipes  *pipes
	window int64

	mu         sync.Mutex
	path       string
	next, last int64 // the bytes of path in [next, last) are on their way
	closed     bool
}

// input is one of a fetcher's files.
type input struct {
	fetcher *fetcher
	path    string
	size    int64
}

func (in input) ReadAt(dst []byte, offset int64) (done int, err error) {
	f := in.fetcher
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return 0, fs.ErrClosed
	}
	inOrder := f.path == in.path && f.next == offset
	if !inOrder {
		f.discard()
		f.path = in.path
		f.next, f.last = offset, offset
	}
	for done < len(dst) {
		if f.next == f.last {
			f.ask(min(int64(len(dst)-done), piece))
		}
		n, err := io.ReadFull(f.pipes.in, dst[done:][:min(int64(len(dst)-done), f.last-f.next)])
		if err != nil {
			f.pipes.broken()
			return done, fs.ErrClosed
		}
		done += n
		f.next += int64(n)
		if room := f.window - (f.last - f.next); inOrder && room > f.window/4 {
			f.ask(min(room, in.size-f.last))
		}
	}
	return done, nil
}

func (f *fetcher) ask(size int64) {
	if size > 0 {
		f.pipes.send(message{Kind: "read", Path: f.path, Offset: f.last, Size: size})
		f.last += size
	}
}

func (f *fetcher) discard() {
	if _, err := f.pipes.in.Discard(int(f.last - f.next)); err != nil {
		f.pipes.broken()
	}
}

// close leaves the pipe empty, and keeps any stray reader from the next job's bytes.
func (f *fetcher) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.discard()
	f.closed = true
}
