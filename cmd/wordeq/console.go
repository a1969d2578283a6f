package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/spelling"
)

// console writes results to standard output, and notices and progress to standard error.
type console struct {
	json, showProgress bool
	start              time.Time
	python             *python // if not nil, it gets all of that instead

	mu    sync.Mutex
	bar   *progressbar.ProgressBar
	stage string
}

// withConsole makes an action that leaves no progress bar behind.
func withConsole(action func(*cli.Context, *console) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		ui := &console{json: c.Bool("json"), showProgress: term.IsTerminal(int(os.Stderr.Fd())), start: time.Now(), python: pythonOf(c)}
		defer ui.clear()
		return action(c, ui)
	}
}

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
	if !ui.showProgress {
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
		ui.python.notice(text)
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
	ui.clear()
	if ui.json {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return unlessUnread(encoder.Encode(value))
	}
	for _, line := range lines {
		if _, err := fmt.Println(spelling.Printable(line)); err != nil {
			return unlessUnread(err)
		}
	}
	return nil
}

// unlessUnread drops the error of writing to a reader that has had enough, as head does.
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

// summary words a report.
func summary(noun, path string, r wordeq.Report) string {
	return fmt.Sprintf("%s: %d %s, %.1f terms each, squared error %.3g, %d unconverged (%s, %.2f s)",
		path, r.Words, noun, r.MeanTerms, r.MeanError, r.Unconverged, r.Backend, r.Seconds["total"])
}
