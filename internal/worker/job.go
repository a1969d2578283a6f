package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wordeq/wordeq/internal/standin"
)

const (
	beat = 100 * time.Millisecond
	// Python converts or copies a piece at a time, and one of this size stays in the cache.
	piece = 1 << 20
)

// Failure is an error as Python raises it.
type Failure struct {
	Exception string `json:"exception"` // the name of a built-in one
	Text      string `json:"text"`
}

// Job is a request that is being run, with its inputs and outputs standing in for files.
type Job struct {
	Request
	ctx   context.Context
	pipes *pipes
	files standin.Files
	done  message

	mu       sync.Mutex
	progress message
	timer    *time.Timer // nil once the job has ended

	reading sync.Mutex // one read at a time, and none after the end
	ended   bool
}

func start(ctx context.Context, p *pipes, request Request, kept keptValues) *Job {
	j := &Job{Request: request, ctx: ctx, pipes: p, done: message{Kind: "done"}, progress: message{Kind: "progress"}}
	j.files = standin.Files{Inputs: map[string]*io.SectionReader{}, Outputs: map[string]io.Writer{}, Kept: map[string]*any{}}
	for path, input := range request.Inputs {
		j.files.Inputs[path] = io.NewSectionReader(remote{j, path}, 0, input.Size)
		if input.Key != 0 {
			j.files.Kept[path] = kept.place(input.Key)
		}
	}
	for _, path := range request.Outputs {
		j.files.Outputs[path] = remote{j, path}
	}
	standin.Use(j.files)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.timer = time.AfterFunc(beat, j.sendProgress)
	return j
}

func (j *Job) finish(failure *Failure) {
	j.reading.Lock()
	j.ended = true
	j.reading.Unlock()

	j.mu.Lock()
	j.timer.Stop()
	j.timer = nil
	j.mu.Unlock()

	standin.Use(standin.Files{})
	j.done.Failure = failure
	j.pipes.send(j.done)
}

// AddInput makes content stand in for a file. It must come before the command starts.
func (j *Job) AddInput(path string, content []byte) {
	j.files.Inputs[path] = io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

// Notice becomes a warning.
func (j *Job) Notice(text string) { j.pipes.send(message{Kind: "notice", Text: text}) }

// Progress sets what the next beat says.
func (j *Job) Progress(title string, share float64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if share >= 0 { // JSON has no NaN
		j.progress.Text = title
		j.progress.Share = min(share, 1)
	}
}

func (j *Job) sendProgress() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.timer != nil {
		j.pipes.send(j.progress)
		j.timer.Reset(beat)
	}
}

// Result keeps what the command would print, with --json and without, for the end of the job.
func (j *Job) Result(value any, lines []string) (err error) {
	j.done.Text = strings.Join(lines, "\n")
	j.done.Value, err = json.Marshal(value)
	return err
}

// remote is one of a job's inputs or outputs.
type remote struct {
	*Job
	path string
}

func (r remote) ReadAt(dst []byte, offset int64) (int, error) {
	r.reading.Lock()
	defer r.reading.Unlock()
	if r.ended {
		return 0, fs.ErrClosed
	}
	for part := range slices.Chunk(dst, piece) {
		if err := r.ctx.Err(); err != nil {
			return 0, err
		}
		r.pipes.awaited <- part
		r.pipes.send(message{Kind: "read", Path: r.path, Offset: offset, Size: len(part)})
		select {
		case <-r.pipes.filled:
		case <-r.ctx.Done():
			return 0, r.ctx.Err()
		}
		offset += int64(len(part))
	}
	return len(dst), nil
}

func (r remote) Write(content []byte) (int, error) {
	for part := range slices.Chunk(content, piece) {
		r.pipes.send(message{Kind: "write", Path: r.path}, part)
	}
	return len(content), r.ctx.Err()
}

// keptValues is what has been loaded from inputs, by their keys.
type keptValues map[int64]*any

func (k keptValues) place(key int64) *any {
	if k[key] == nil {
		k[key] = new(any)
	}
	return k[key]
}

func (k keptValues) forget(keys []int64) {
	for _, key := range keys {
		if closer, ok := (*k.place(key)).(io.Closer); ok {
			_ = closer.Close()
		}
		delete(k, key)
	}
}
