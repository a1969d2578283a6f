package worker

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
)

const beat = 100 * time.Millisecond

// Failure is an error as Python raises it.
type Failure struct {
	Exception string `json:"exception"` // the name of a built-in one
	Text      string `json:"text"`
}

// Job is a request that is being run.
type Job struct {
	Request
	ctx     context.Context
	pipes   *pipes
	fetcher fetcher
	kept    map[int64]any
	done    message

	mu       sync.Mutex
	progress message
	timer    *time.Timer // nil once the job has ended
}

func start(ctx context.Context, p *pipes, request Request, kept map[int64]any) *Job {
	j := &Job{Request: request, ctx: ctx, pipes: p, kept: kept, done: message{Kind: "done"}, progress: message{Kind: "progress"}}
	j.fetcher = fetcher{pipes: p, window: request.Window}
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

	if j.done.Failure = failure; j.ctx.Err() == nil {
		j.pipes.send(j.done)
	}
}

// Open returns an input's content. It comes fastest in order.
func (j *Job) Open(in *Input) *io.SectionReader {
	return io.NewSectionReader(input{&j.fetcher, in.Name, in.Size}, 0, in.Size)
}

// Load calls load, but only once for an input that has a key. What is kept must not be changed or
// closed. The input may be nil, and then the job too.
func Load[T any](j *Job, in *Input, load func() (T, error)) (T, error) {
	if in == nil || in.Key == 0 {
		return load()
	}
	if value, found := j.kept[in.Key].(T); found {
		return value, nil
	}
	value, err := load()
	if err == nil {
		j.kept[in.Key] = value
	}
	return value, err
}

// Keep holds what the job has made, as if [Load] had read it from the output.
func (j *Job) Keep(value any) { j.kept[j.Key] = value }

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

// Send adds content to an output. If the pipe fails, the job is cancelled.
func (j *Job) Send(name string, content []byte) {
	for part := range slices.Chunk(content, piece) {
		j.pipes.send(message{Kind: "write", Path: name}, part)
	}
}

// Write adds to the output "file".
func (j *Job) Write(content []byte) (int, error) {
	j.Send("file", content)
	return len(content), j.ctx.Err()
}
