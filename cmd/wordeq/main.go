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

	"github.com/spf13/cobra"

	"github.com/wordeq/wordeq/internal/spelling"
)

var program = command{
	usage:   "wordeq",
	summary: "word embeddings as equations that people can read",
	about:   "Each word becomes a short sum of other words and pieces of grammar.",
	examples: `
wordeq demo
wordeq encode vectors.vec.gz -o en.npz
wordeq show en.npz carbon Churchill`,
	commands: []command{
		demoCommand, encodeCommand, basisCommand, sweepCommand, showCommand, dimCommand, similarCommand,
		explainCommand, compareCommand, editCommand, serveCommand, evalCommand, intrusionCommand,
		learnCommand, forestCommand, solveCommand, convertCommand, infoCommand,
	},
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	// With this, a write to a closed pipe fails, and does not end the program and its job.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	cobra.EnableCommandSorting = false
	root := program.parser()
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	root.PersistentFlags().Bool("json", false, "print the result as JSON")
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return usageError{err} })
	root.AddCommand(completionParser, &cobra.Command{Use: "worker VERSION", Hidden: true, RunE: serveWorker})
	os.Exit(exitCode(root.ExecuteContextC(ctx)))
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

// parser returns the command as cobra runs it.
func (c command) parser() *cobra.Command {
	parser := &cobra.Command{
		Use: c.usage, Short: c.summary, Long: strings.ToUpper(c.summary[:1]) + c.summary[1:] + ".\n\n" + c.about,
		Example: "  " + strings.ReplaceAll(strings.TrimSpace(c.examples), "\n", "\n  "), Args: cobra.ArbitraryArgs,
	}
	if c.request == nil {
		for _, member := range c.commands {
			parser.AddCommand(member.parser())
		}
		parser.RunE, parser.FParseErrWhitelist.UnknownFlags = c.noSuchCommand, true
		return parser
	}
	s := newSession(c)
	s.options.addFlags(parser.Flags())
	parser.RunE = func(_ *cobra.Command, operands []string) error {
		if !s.options.setOperands(operands) {
			return s.errTakes()
		}
		s.json, _ = parser.Flags().GetBool("json") // the root defines it
		return s.run(parser.Context())
	}
	return parser
}

func (c command) noSuchCommand(parser *cobra.Command, operands []string) error {
	if parser.HasParent() {
		var names []string
		for _, member := range c.commands {
			names = append(names, member.name())
		}
		return usagef("%s is followed by one of %s", c.name(), strings.Join(names, ", "))
	}
	if len(operands) > 0 {
		return usagef("there is no command %q", operands[0])
	}
	return parser.Help()
}

// usageError is a mistake in a request, as opposed to a failure of its job.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitCode prints an error, on one line.
func exitCode(parser *cobra.Command, err error) int {
	switch {
	case err == nil:
		return 0
	case isType[usageError](err):
		complain(fmt.Sprintf("%v (see %s --help)", err, parser.CommandPath()))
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
