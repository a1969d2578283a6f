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

var program = command{
	usage:   "wordeq COMMAND",
	summary: "word embeddings as equations that people can read",
	about:   "Each word becomes a short sum of other words and pieces of grammar.",
	examples: `
wordeq demo
wordeq encode vectors.vec.gz -o en.npz
wordeq show en.npz carbon Churchill`,
	commands: []command{
		demoCommand, encodeCommand, basisCommand, sweepCommand, showCommand, dimCommand, similarCommand,
		explainCommand, compareCommand, editCommand, contrastCommand, diffCommand, serveCommand, evalCommand, intrusionCommand,
		learnCommand, forestCommand, solveCommand, convertCommand, infoCommand,
	},
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	// With this, a write to a closed pipe fails, and does not end the program and its job.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	root := program.parser("")
	app := &cli.App{
		Name: root.Name, Version: version(), Usage: root.Usage, UsageText: root.UsageText, Description: root.Description,
		Commands:     append(root.Subcommands, completionParser, &cli.Command{Name: "worker", Hidden: true, Action: serveWorker}),
		OnUsageError: root.OnUsageError, ExitErrHandler: func(*cli.Context, error) {},
	}
	path, rest, err := flagsFirst(app, os.Args[1:])
	if err == nil {
		err = app.RunContext(ctx, append(path, rest...))
	}
	os.Exit(exitCode(strings.Join(path, " "), err))
}

// command is a request with its help, or a group of commands.
type command struct {
	usage    string // the name, the operands and the required flags
	summary  string
	about    string
	examples string // one a line

	request  request // its fields hold the defaults
	commands []command
}

func (c command) name() string { return strings.Fields(c.usage)[0] }

// parser returns the command as urfave/cli runs it. The names of its groups end in a space.
func (c command) parser(groups string) *cli.Command {
	parser := &cli.Command{
		Name: c.name(), Usage: c.summary, UsageText: groups + c.usage + " [flags]",
		Description:     c.about + "\n\nExamples:\n  " + strings.ReplaceAll(strings.TrimSpace(c.examples), "\n", "\n  "),
		HideHelpCommand: true, // so that a word or a file may be called help
		OnUsageError:    func(_ *cli.Context, err error, _ bool) error { return usageError{err} },
	}
	for _, member := range c.commands {
		parser.Subcommands = append(parser.Subcommands, member.parser(groups+c.name()+" "))
	}
	if c.request == nil {
		return parser
	}
	s := newSession(c)
	parser.Flags = append(s.options.flags(), &cli.BoolFlag{Name: "json", Usage: "print the result as JSON", Destination: &s.json, DisableDefaultText: true})
	parser.Action = func(line *cli.Context) error {
		if !s.options.setOperands(line.Args().Slice()) {
			return s.errTakes()
		}
		return s.run(line.Context)
	}
	return parser
}

// usageError is a mistake in a request, as opposed to a failure of its job.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitCode prints an error, on one line.
func exitCode(command string, err error) int {
	switch {
	case err == nil:
		return 0
	case isType[usageError](err), isType[cli.ExitCoder](err): // the second is help on an unknown command
		complain(fmt.Sprintf("%v (see %s --help)", err, command))
		return 2
	case errors.Is(err, context.Canceled):
		err = errors.New("interrupted; nothing was written")
	}
	complain(err.Error())
	return 1
}

func complain(text string) { fmt.Fprintln(os.Stderr, "wordeq:", spelling.Printable(text)) }

func isType[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
