package files

import (
	"cmp"
	"io"

	"github.com/natefinch/atomic"
)

// renameio, which honours the umask on other systems, does not build here.
func replace(path string, write func(io.Writer) error) error {
	r, w := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := atomic.WriteFile(path, r)
		_ = r.CloseWithError(err)
		written <- err
	}()
	err := write(w)
	_ = w.CloseWithError(err)
	return cmp.Or(err, <-written)
}
