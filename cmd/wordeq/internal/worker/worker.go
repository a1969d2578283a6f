// Package worker is the child process's end of its pipes to the Python package.
//
// A message is a length of 8 bytes, little-endian, and then that many bytes. Python sends a
// [Request] as JSON, and listens until the job ends. The worker sends JSON with a kind:
//
//	read      Python answers with size bare bytes of an input, from offset
//	write     the next message is more of an output
//	notice    a text
//	progress  a stage and its share
//	done      the result, or an error; the job has ended
//
// So inputs flow only as fast as they are used, and are never whole in transit. Unlike shared
// memory, pipes need no room in /dev/shm, and end with their processes.
//
// Progress comes on a steady beat. That lets Python see Ctrl-C on Windows, and the worker see that
// Python has gone: once a pipe fails, it cancels its job and exits.
package worker

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"os"
	"runtime/debug"
	"sync"
	"time"
)

// Version changes with the messages. The Python package has the same number.
const Version = "2"

const (
	// A cancelled job gets this long to remove what it has half written.
	grace = 2 * time.Second
	// After this long without a job, the last one's memory goes back to the system.
	idle = time.Second
)

// Request asks for a command to be run.
type Request struct {
	Command string                     // "" runs nothing, and gets no answer
	Options map[string]json.RawMessage // operands too, by their names in Python
	Key     int64                      // that of the model which the job makes, if any
	Forget  []int64                    // keys that will not come again
	Window  int64                      // how many bytes Python can send without waiting for them to be read
}

// Input is a file that Python holds. It comes as the value of an option.
type Input struct {
	Name string
	Size int64
	Key  int64 // if not 0, the content never changes, so what is loaded from it can be kept
}

// pipes is the two directions.
type pipes struct {
	in     *bufio.Reader
	broken context.CancelFunc

	writing sync.Mutex
	out     *bufio.Writer
}

// Serve runs job after job until a pipe or ctx ends. After ctx, it ends the process if need be,
// and a job gets no answer.
func Serve(ctx context.Context, in io.Reader, out io.Writer, run func(context.Context, *Job) *Failure) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { time.AfterFunc(grace, func() { os.Exit(1) }) })

	p := &pipes{in: bufio.NewReader(in), out: bufio.NewWriter(out), broken: cancel}
	kept := map[int64]any{} // what has been loaded from inputs, by their keys
	for ctx.Err() == nil {
		rest := time.AfterFunc(idle, debug.FreeOSMemory)
		request, err := p.receive()
		rest.Stop()
		if err != nil {
			return
		}
		for _, key := range request.Forget {
			if closer, ok := kept[key].(io.Closer); ok {
				_ = closer.Close()
			}
			delete(kept, key)
		}
		if request.Command != "" {
			job := start(ctx, p, request, kept)
			job.finish(run(ctx, job))
		}
	}
}

func (p *pipes) receive() (request Request, err error) {
	var size int64
	if err := binary.Read(p.in, binary.LittleEndian, &size); err != nil {
		return request, err
	}
	text, err := io.ReadAll(io.LimitReader(p.in, size))
	if err != nil {
		return request, err
	}
	return request, json.Unmarshal(text, &request)
}

// message is the JSON that goes to Python.
type message struct {
	Kind   string  `json:"kind"`
	Path   string  `json:"path,omitempty"`
	Offset int64   `json:"offset"`
	Size   int64   `json:"size"`
	Text   string  `json:"text,omitempty"`
	Share  float64 `json:"share"`

	Value   json.RawMessage `json:"value,omitempty"`
	Failure *Failure        `json:"failure,omitempty"`
}

func (p *pipes) send(m message, more ...[]byte) {
	text, _ := json.Marshal(m) // nothing in a message can fail
	p.writing.Lock()
	defer p.writing.Unlock()
	for _, part := range append([][]byte{text}, more...) {
		_ = binary.Write(p.out, binary.LittleEndian, int64(len(part))) // Flush reports any error
		_, _ = p.out.Write(part)
	}
	if m.Kind != "write" && p.out.Flush() != nil { // nothing waits for a write
		p.broken()
	}
}
