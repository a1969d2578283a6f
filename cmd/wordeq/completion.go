package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// cobra's own script for bash needs the package bash-completion, which macOS lacks.
const bashCompletion = `_wordeq() {
  COMPREPLY=($(wordeq __completeNoDesc "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | grep -v '^:'))
}
complete -o default -F _wordeq wordeq`

var completionParser = &cobra.Command{
	Use:   "completion bash|zsh|fish",
	Short: "print a script that completes commands and flags in a shell",
	Example: `  Put the line for your shell in its start-up file:
  eval "$(wordeq completion bash)"
  eval "$(wordeq completion zsh)"
  wordeq completion fish | source`,
	RunE: func(parser *cobra.Command, operands []string) error {
		switch strings.Join(operands, " ") {
		case "bash":
			_, err := fmt.Println(bashCompletion)
			return err
		case "zsh":
			fmt.Println("(( $+functions[compdef] )) || { autoload -U compinit && compinit }")
			return parser.Root().GenZshCompletion(os.Stdout)
		case "fish":
			return parser.Root().GenFishCompletion(os.Stdout, true)
		}
		return usagef("completion takes one of bash, zsh and fish")
	},
}
