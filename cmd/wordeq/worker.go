package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/worker"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

// serveWorker makes this the Python package's child process, which takes the commands' requests as JSON.
func serveWorker(line *cli.Context) error {
	if !slices.Equal(line.Args().Slice(), []string{worker.Version}) {
		return errors.New("this program and the Python package are from different versions of wordeq")
	}
	// A terminal's Ctrl-C reaches this process too, but it is for Python to act on.
	signal.Reset(os.Interrupt)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGPIPE)
	out := os.Stdout
	os.Stdout = os.Stderr // so that no job prints into the pipe

	threads := runtime.GOMAXPROCS(0)
	worker.Serve(line.Context, os.Stdin, out, func(ctx context.Context, job *worker.Job) *worker.Failure {
		defer runtime.GOMAXPROCS(threads)
		return runJob(ctx, job)
	})
	return nil
}

func runJob(ctx context.Context, job *worker.Job) *worker.Failure {
	commands := slices.Concat(program.commands, pythonCommands)
	i := slices.IndexFunc(commands, func(c command) bool { return c.name() == job.Command })
	if i < 0 {
		return &worker.Failure{Exception: "NotImplementedError", Text: "this program has no " + job.Command}
	}
	s := newSession(commands[i])
	s.python = job
	if err := s.options.setFromPython(job.Options); err != nil {
		return &worker.Failure{Exception: "TypeError", Text: err.Error()}
	}
	if err := s.run(ctx); err != nil {
		return &worker.Failure{Exception: exceptionFor(err), Text: spelling.Printable(err.Error())}
	}
	return nil
}

func (all options) setFromPython(values map[string]json.RawMessage) error {
	var names []string
	for _, o := range all {
		names = append(names, o.pythonName())
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		i := slices.Index(names, name)
		if i < 0 {
			return fmt.Errorf("there is no parameter `%s`%s", name, spelling.Try(spelling.Suggest(names, name)))
		}
		if err := all[i].setJSON(values[name]); err != nil {
			return fmt.Errorf("`%s` %w", name, err)
		}
	}
	return nil
}

func exceptionFor(err error) string {
	switch {
	case isType[*model.UnknownWordError](err), isType[*search.UnknownLabelError](err):
		return "KeyError"
	case errors.Is(err, fs.ErrNotExist):
		return "FileNotFoundError"
	case errors.Is(err, fs.ErrPermission):
		return "PermissionError"
	case isType[syscall.Errno](err):
		return "OSError"
	}
	return "ValueError"
}

// isStandardInput knows it by any name, such as /dev/stdin. In a worker it is the pipe from Python.
func isStandardInput(path string) bool {
	info, err := files.Stat(path)
	own, ownErr := os.Stdin.Stat()
	return err == nil && ownErr == nil && os.SameFile(info, own)
}
