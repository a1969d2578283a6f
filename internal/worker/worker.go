// Package worker is the child process's end of its pipes to the Python package.
//
// A message is a length of 8 bytes, little-endian, and then that many bytes. Python sends a
// [Request] as JSON, and listens until the job ends. The worker sends JSON with a kind:
//
//	read      Python answers with a message of size bytes of an input, from offset
//	write     the next message is more of an output
//	notice    a text
//	progress  a stage and its share; it comes on a steady beat, which lets Windows see Ctrl-C
//	done      the result, or an error; the job has ended
//
// So inputs flow only as fast as they are used, and are never whole in transit. Pipes cost a few
// percent more than shared memory would, but they need no room in /dev/shm and end with their
// processes. When its input ends, for whatever reason, the worker cancels its job and exits.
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
const Version = "1"

const (
	// A cancelled job gets this long to remove what it has half written.
	grace = 2 * time.Second
	// After this long without a job, the last one's memory goes back to the system.
	idle = time.Second
)

// Request asks for a command to be run.
type Request struct {
	Command  string // "" runs nothing, and gets no answer
	Operands []string
	Options  map[string]json.RawMessage // by their names in Python
	Folder   string                     // the new working directory, if it has changed

	Inputs  map[string]Input // stand-ins for files, by path
	Outputs []string         // likewise
	Forget  []int64          // keys that will not come again
}

// Input is a file that Python holds.
type Input struct {
	Size int64
	Key  int64 // if not 0, the content never changes, so what is loaded from it can be kept
}

// pipes is the two directions.
type pipes struct {
	writing sync.Mutex
	out     *bufio.Writer

	awaited chan []byte // where the next message belongs, if it answers a read
	filled  chan struct{}
}

// Serve runs job after job until in or ctx ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, run func(context.Context, *Job) *Failure) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { time.AfterFunc(grace, func() { os.Exit(1) }) })

	p := &pipes{out: bufio.NewWriter(out), awaited: make(chan []byte, 1), filled: make(chan struct{})}
	requests := make(chan Request)
	go func() {
		defer cancel()
		p.listen(in, requests)
	}()
	rest := time.AfterFunc(idle, debug.FreeOSMemory)
	kept := keptValues{}
	for {
		select {
		case <-ctx.Done():
			return
		case request := <-requests:
			rest.Stop()
			kept.forget(request.Forget)
			if request.Command != "" {
				job := start(ctx, p, request, kept)
				job.finish(run(ctx, job))
			}
			rest.Reset(idle)
		}
	}
}

// listen always waits on the input, so that its end is seen in the middle of a job.
func (p *pipes) listen(in io.Reader, requests chan<- Request) {
	in = bufio.NewReader(in)
	for {
		var size uint64
		if binary.Read(in, binary.LittleEndian, &size) != nil {
			return
		}
		select {
		case answer := <-p.awaited:
			if _, err := io.ReadFull(in, answer); err != nil || size != uint64(len(answer)) {
				return
			}
			p.filled <- struct{}{}
		default:
			var request Request
			text, err := io.ReadAll(io.LimitReader(in, int64(size)))
			if err != nil || json.Unmarshal(text, &request) != nil {
				return
			}
			requests <- request
		}
	}
}

// message is the JSON that goes to Python.
type message struct {
	Kind   string  `json:"kind"`
	Path   string  `json:"path,omitempty"`
	Offset int64   `json:"offset"`
	Size   int     `json:"size"`
	Text   string  `json:"text,omitempty"`
	Share  float64 `json:"share"`

	Value   json.RawMessage `json:"value,omitempty"`
	Failure *Failure        `json:"failure,omitempty"`
}

// send ignores errors, since the input ends whenever the output does.
func (p *pipes) send(m message, more ...[]byte) {
	text, _ := json.Marshal(m) // nothing in a message can fail
	p.writing.Lock()
	defer p.writing.Unlock()
	for _, part := range append([][]byte{text}, more...) {
		_ = binary.Write(p.out, binary.LittleEndian, uint64(len(part)))
		_, _ = p.out.Write(part)
	}
	if m.Kind != "write" { // nothing waits for one
		_ = p.out.Flush()
	}
}
