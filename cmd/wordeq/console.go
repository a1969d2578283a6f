package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cmd/wordeq/internal/worker"
	"github.com/wordeq/wordeq/internal/spelling"
)

// console writes results to standard output, and notices and progress to standard error.
type console struct {
	json   bool
	start  time.Time
	python *worker.Job // if not nil, it gets all of that instead

	mu    sync.Mutex
	bar   *progressbar.ProgressBar
	stage string
}

var showProgress = term.IsTerminal(int(os.Stderr.Fd()))

var stageTitles = map[string]string{
	"read": "Reading", "basis": "Choosing the basis", "solve": "Solving", "convert": "Converting",
	"learn": "Learning atoms", "count": "Counting pairs", "train": "Training", "score": "Scoring",
}

func (ui *console) progress(stage string, share float64) {
	const ticks = 1000
	if ui.python != nil {
		ui.python.Progress(stageTitles[stage], share)
		return
	}
	if !showProgress {
		return
	}
	ui.mu.Lock()
	defer ui.mu.Unlock()
	if stage != ui.stage {
		ui.dropBar()
		ui.stage, ui.bar = stage, progressbar.NewOptions(ticks, progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription(stageTitles[stage]), progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionSetRenderBlankState(true))
	}
	_ = ui.bar.Set(min(int(share*ticks), ticks-1)) // a full bar could not be cleared
}

func (ui *console) dropBar() {
	if ui.bar != nil {
		_ = ui.bar.Clear()
	}
	ui.bar, ui.stage = nil, ""
}

func (ui *console) clear() {
	ui.mu.Lock()
	defer ui.mu.Unlock()
	ui.dropBar()
}

func (ui *console) notice(text string) {
	if ui.python != nil {
		ui.python.Notice(spelling.Printable(text))
		return
	}
	ui.clear()
	complain(text)
}

// result prints a value as JSON, or else its lines of text.
func (ui *console) result(value any, lines ...string) error {
	if ui.python != nil {
		return ui.python.Result(value, lines)
	}
	var text bytes.Buffer
	if err := ui.format(&text, "", value, lines); err != nil {
		return err
	}
	return unlessUnread(ui.print(&text))
}

// format adds a value to text as JSON, whose later lines start with indent, or else adds its lines.
func (ui *console) format(text *bytes.Buffer, indent string, value any, lines []string) error {
	if ui.json {
		encoder := json.NewEncoder(text)
		encoder.SetIndent(indent, "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	for _, line := range lines {
		text.WriteString(spelling.Printable(line) + "\n")
	}
	return nil
}

// print empties text onto standard output. It returns EPIPE once the reader has had enough, as head does.
func (ui *console) print(text *bytes.Buffer) error {
	if text.Len() > 0 {
		ui.clear()
	}
	defer text.Reset()
	_, err := text.WriteTo(os.Stdout)
	return err
}

// unlessUnread drops the error of writing to a reader that has had enough.
func unlessUnread(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}

// save runs the last stage of a job, and completes its times.
func (ui *console) save(seconds wordeq.Seconds, write func() error) error {
	start := time.Now()
	err := write()
	seconds.Since("write", start)
	seconds.Since("total", ui.start)
	return err
}

// report prints the result of a job that wrote codes.
func (ui *console) report(noun, path string, r wordeq.Report) error {
	r.Seconds.Since("total", ui.start)
	return ui.result(r, fmt.Sprintf("%s: %d %s, %.1f terms each, squared error %.3g, %d unconverged (%s, %.2f s)",
		path, r.Words, noun, r.MeanTerms, r.MeanError, r.Unconverged, r.Backend, r.Seconds["total"]))
}
