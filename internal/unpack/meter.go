package unpack

import (
	"context"
	"io"
	"sync/atomic"
)

// meter counts the bytes of a reader, and stops it with a context.
type meter struct {
	ctx  context.Context
	r    io.Reader
	size int64
	done atomic.Int64 // a decompressor may read ahead on a goroutine of its own
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.r.Read(p)
	m.done.Add(int64(n))
	return n, err
}
