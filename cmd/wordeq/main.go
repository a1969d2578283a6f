// Command wordeq turns dense word embeddings into equations of words.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/internal/spelling"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	// With this, a write to a closed pipe fails, and does not end the program and its job.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	app := newApp()
	args, err := flagsFirst(app, os.Args[1:])
	if err == nil {
		err = app.RunContext(ctx, append([]string{app.Name}, args...))
	}
	os.Exit(exitCode(err))
}

func newApp() *cli.App {
	return appOf(demoCommand(), encodeCommand(), basisCommand(), sweepCommand(), showCommand(), dimCommand(), similarCommand(), explainCommand(), compareCommand(), editCommand(), serveCommand(), evalCommand(), intrusionCommand(), learnCommand(), forestCommand(), solveCommand(), convertCommand(), infoCommand(), completionCommand(), workerCommand())
}

func appOf(commands ...*cli.Command) *cli.App {
	app := &cli.App{
		Name:      "wordeq",
		Version:   version(),
		Usage:     "word embeddings as equations that people can read",
		UsageText: "wordeq COMMAND [flags] [operands]",
		Description: examples("Each word becomes a short sum of other words and pieces of grammar.",
			"wordeq demo",
			"wordeq encode vectors.vec.gz -o en.npz",
			"wordeq show en.npz carbon Churchill"),
		Commands:       commands,
		ExitErrHandler: func(*cli.Context, error) {},
		OnUsageError:   func(_ *cli.Context, err error, _ bool) error { return usageError{err.Error(), ""} },
	}
	complete(app.Commands, "")
	return app
}

// complete gives commands what they all have. The name of their group, if any, ends in a space.
func complete(commands []*cli.Command, group string) {
	for _, command := range commands {
		command.HideHelpCommand = true // so that a word or a file may be called help
		command.OnUsageError = func(c *cli.Context, err error, _ bool) error { return usagef(c, "%v", err) }
		if command.Subcommands != nil {
			command.UsageText = "wordeq " + command.Name + " COMMAND [operands] [flags]"
			complete(command.Subcommands, command.Name+" ")
			continue
		}
		command.Flags = append(command.Flags, switchFlag("json", "print the result as JSON"))
		command.UsageText = strings.TrimSpace("wordeq "+group+command.Name+" "+command.ArgsUsage) + " [flags]"
	}
}

func examples(description string, commands ...string) string {
	return description + "\n\nExamples:\n  " + strings.Join(commands, "\n  ")
}

// usageError is a mistake in the command line, as opposed to a failure of the job.
type usageError struct{ text, command string }

func (e usageError) Error() string {
	return fmt.Sprintf("%s (see %s --help)", e.text, strings.TrimSpace("wordeq "+e.command))
}

func usagef(c *cli.Context, format string, args ...any) error {
	return usageError{fmt.Sprintf(format, args...), strings.TrimPrefix(c.Command.HelpName, "wordeq ")}
}

// exitCode prints an error, on one line.
func exitCode(err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; nothing was written")
	}
	complain(err.Error() + adviceFor(err))
	_, misused := errors.AsType[usageError](err)
	_, noSuchHelp := errors.AsType[cli.ExitCoder](err)
	if misused || noSuchHelp {
		return 2
	}
	return 1
}

func complain(text string) { fmt.Fprintln(os.Stderr, "wordeq:", spelling.Printable(text)) }
