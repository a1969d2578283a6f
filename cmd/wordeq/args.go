package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst rearranges a command line as the command's path and then FLAGS -- OPERANDS, because
// urfave/cli stops reading flags at the first operand.
func flagsFirst(app *cli.App, args []string) (path, rest []string, err error) {
	var flags, operands []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case !takesValue(app.Commands, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case i+1 == len(args):
			err = usagef("%s needs a value", arg)
		default:
			flags, i = append(flags, arg, args[i+1]), i+1
		}
	}
	path, command := []string{app.Name}, &cli.Command{Subcommands: app.Commands}
	for len(operands) > 0 && command.Command(operands[0]) != nil {
		path, command, operands = append(path, operands[0]), command.Command(operands[0]), operands[1:]
	}
	switch {
	case len(path) == 1 && (len(operands) == 0 || operands[0] == "help"):
		return path, args, err
	case len(path) == 1:
		return path, nil, usagef("there is no command %q", operands[0])
	case slices.Contains(flags, "--help") || slices.Contains(flags, "-h"):
		return path, []string{"--help"}, nil
	case command.Subcommands != nil:
		return path, nil, usagef("%s is followed by one of %s", command.Name, strings.Join(namesOf(command.Subcommands), ", "))
	}
	return path, slices.Concat(flags, []string{"--"}, operands), err
}

func namesOf(commands []*cli.Command) (names []string) {
	for _, command := range commands {
		names = append(names, command.Name)
	}
	return names
}

func takesValue(commands []*cli.Command, name string) bool {
	for _, command := range commands {
		for _, flag := range command.Flags {
			if slices.Contains(flag.Names(), name) {
				return flag.(cli.DocGenerationFlag).TakesValue()
			}
		}
		if takesValue(command.Subcommands, name) {
			return true
		}
	}
	return false
}
