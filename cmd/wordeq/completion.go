package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

var completionParser = &cli.Command{
	Name: "completion", UsageText: "wordeq completion bash|zsh|fish", Action: completion,
	Usage: "print a script that completes commands and flags in a shell",
	Description: `Put the line for your shell in its start-up file:
  eval "$(wordeq completion bash)"
  eval "$(wordeq completion zsh)"
  wordeq completion fish | source`,
}

func completion(c *cli.Context) (err error) {
	var script string
	switch strings.Join(c.Args().Slice(), " ") {
	case "bash":
		script = bashCompletion(c.App)
	case "zsh":
		script = "(( $+functions[compdef] )) || { autoload -U compinit && compinit }\n" +
			"autoload -U bashcompinit && bashcompinit\n" + bashCompletion(c.App)
	case "fish":
		script, err = c.App.ToFishCompletion()
		script = strings.ReplaceAll(script, " -f -l ", " -l ") // so that a flag's value may be a file
	default:
		return usagef("completion takes one of bash, zsh and fish")
	}
	fmt.Print(script)
	return err
}

// bashCompletion lists every name in the script. urfave/cli's own runs the line being typed, and
// after a -- that would start the job.
func bashCompletion(app *cli.App) string {
	var cases strings.Builder
	var walk func(path string, flags []cli.Flag, commands []*cli.Command)
	walk = func(path string, flags []cli.Flag, commands []*cli.Command) {
		var flagNames []string
		for _, flag := range flags {
			flagNames = append(flagNames, "--"+flag.Names()[0])
		}
		for _, command := range commands {
			if command.Name != "help" {
				walk(path+command.Name+" ", command.Flags, command.Subcommands)
			}
		}
		fmt.Fprintf(&cases, "    '%s'*) flags='%s' commands='%s' depth=%d ;;\n",
			path, strings.Join(flagNames, " "), strings.Join(namesOf(commands), " "), 1+strings.Count(path, " "))
	}
	walk("", app.Flags, app.VisibleCommands())
	return `_wordeq() {
  local typed=${COMP_WORDS[COMP_CWORD]} flags commands depth
  case "${COMP_WORDS[1]} ${COMP_WORDS[2]} " in
` + cases.String() + `  esac
  COMPREPLY=()
  if [[ $typed == -* ]]; then
    COMPREPLY=($(compgen -W "$flags" -- "$typed"))
  elif ((COMP_CWORD == depth)); then
    COMPREPLY=($(compgen -W "$commands" -- "$typed"))
  fi
}
complete -o default -F _wordeq wordeq
`
}
