package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst rearranges a command line as COMMAND FLAGS -- OPERANDS, because urfave/cli
// stops reading flags at the first operand.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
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
			return nil, usageError{arg + " needs a value", ""}
		default:
			flags, i = append(flags, arg, args[i+1]), i+1
		}
	}
	if len(operands) == 0 || operands[0] == "help" {
		return args, nil
	}
	command := app.Command(operands[0])
	if command == nil {
		return nil, usageError{fmt.Sprintf("there is no command %q", operands[0]), ""}
	}
	named := 1 // how many operands name the command
	if len(operands) > 1 && command.Command(operands[1]) != nil {
		named = 2
	}
	if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return append(operands[:named], "--help"), nil
	}
	if named == 1 && command.Subcommands != nil {
		var names []string
		for _, sub := range command.Subcommands {
			names = append(names, sub.Name)
		}
		return nil, usageError{command.Name + " is followed by one of " + strings.Join(names, ", "), command.Name}
	}
	return slices.Concat(operands[:named], flags, []string{"--"}, operands[named:]), nil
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
