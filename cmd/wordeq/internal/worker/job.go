package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wordeq/wordeq/internal/standin"
)

const beat = 100 * time.Millisecond

// Failure is an error as Python raises it.
type Failure struct {
	Exception string `json:"exception"` // the name of a built-in one
	Text      string `json:"text"`
}

// Job is a request that is being run, with its inputs and outputs standing in for files.
type Job struct {
	Request
	ctx     context.Context
	pipes   *pipes
	fetcher fetcher
	files   standin.Files
	done    message

	mu       sync.Mutex
	progress message
	timer    *time.Timer // nil once the job has ended
}

func start(ctx context.Context, p *pipes, request Request, kept keptValues) *Job {
	j := &Job{Request: request, ctx: ctx, pipes: p, done: message{Kind: "done"}, progress: message{Kind: "progress"}}
	j.files = standin.Files{Inputs: map[string]*io.SectionReader{}, Outputs: map[string]io.Writer{}, Kept: map[string]*any{}}
	j.fetcher = fetcher{pipes: p, window: request.Window}
	for path, file := range request.Inputs {
		j.files.Inputs[path] = io.NewSectionReader(input{&j.fetcher, path, file.Size}, 0, file.Size)
		if file.Key != 0 {
			j.files.Kept[path] = kept.place(file.Key)
		}
	}
	for _, path := range request.Outputs {
		j.files.Outputs[path] = output{j, path}
	}
	standin.Use(j.files)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.timer = time.AfterFunc(beat, j.sendProgress)
	return j
}

func (j *Job) finish(failure *Failure) {
	j.fetcher.close()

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

// output is one of a job's files.
type output struct {
	*Job
	path string
}

func (o output) Write(content []byte) (int, error) {
	for part := range slices.Chunk(content, piece) {
		o.pipes.send(message{Kind: "write", Path: o.path}, part)
	}
	return len(content), o.ctx.Err()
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
