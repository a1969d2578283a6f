package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/worker"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

// workerCommand is the Python package's child process. It runs the other commands, so that their
// flags, defaults, checks and advice hold in Python too.
func workerCommand() *cli.Command {
	return &cli.Command{Name: "worker", Hidden: true, ArgsUsage: "VERSION", Action: serveWorker}
}

func serveWorker(c *cli.Context) error {
	if c.Args().First() != worker.Version {
		return errors.New("this program and the Python package are from different versions of wordeq")
	}
	// A terminal's Ctrl-C reaches this process too, but it is for Python to act on.
	signal.Reset(os.Interrupt)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGPIPE)

	// No command may touch the pipes, as the path "-" would.
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	in, out := os.Stdin, os.Stdout
	os.Stdin, os.Stdout = nothing, os.Stderr

	threads := runtime.GOMAXPROCS(0)
	worker.Serve(c.Context, in, out, func(ctx context.Context, job *worker.Job) *worker.Failure {
		defer runtime.GOMAXPROCS(threads)
		return runJob(ctx, job)
	})
	return nil
}

// python is where a console's output goes in a worker.
type python struct {
	*worker.Job
	parameters
}

type pythonKey struct{}

// pythonOf returns nil outside a worker.
func pythonOf(c *cli.Context) *python {
	p, _ := c.Context.Value(pythonKey{}).(*python)
	return p
}

func (p *python) notice(text string) { p.Notice(p.reword(text)) }

func runJob(ctx context.Context, job *worker.Job) *worker.Failure {
	newCommand, known := pythonCommands[job.Command]
	if !known {
		return &worker.Failure{Exception: "NotImplementedError", Text: "this program has no " + job.Command}
	}
	command := newCommand()
	p := &python{job, parameters(command.Flags)}
	flags, err := p.arguments(job)
	if err != nil {
		return &worker.Failure{Exception: "TypeError", Text: err.Error()}
	}
	if job.Folder != "" {
		err = os.Chdir(job.Folder)
	}
	if err == nil {
		args := slices.Concat([]string{"wordeq", command.Name}, flags, []string{"--"}, job.Operands)
		err = appOf(command).RunContext(context.WithValue(ctx, pythonKey{}, p), args)
	}
	if err == nil {
		return nil
	}
	text := err.Error()
	if usage, ok := errors.AsType[usageError](err); ok {
		text = usage.text
	}
	return &worker.Failure{Exception: exceptionFor(err), Text: p.reword(fmt.Sprint(text, adviceFor(err)))}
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
	case errors.Is(err, context.Canceled):
		return "ChildProcessError"
	}
	return "ValueError"
}

func isType[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
