package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/vectors"
)

// The roles that columns have in any list or set.
var columnRoles = strings.Fields("word id count rank tag score rating section label text question answer dimension")

func columnFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Name: "column", Usage: "give a column of a list or set its role, as `ROLE=N` or ROLE=HEADER, such as score=4",
		Action: func(c *cli.Context, choices []string) error {
			for _, choice := range choices {
				if role, column, _ := strings.Cut(choice, "="); column == "" || !slices.Contains(columnRoles, role) {
					return usagef(c, "--column takes a role and a column, as in score=4, not %q; the roles are %s", choice, strings.Join(columnRoles, ", "))
				}
			}
			return nil
		},
	}
}

func columnChoices(c *cli.Context) []string { return c.StringSlice("column") }

func ambiguityAdvice(e *textfile.AmbiguousError) string {
	flags := strings.NewReplacer("--column label=", "--label-column ", "--column text=", "--text-column ")
	return flags.Replace("choose with --column " + strings.Join(e.Choices(), " or --column "))
}

// noticeOn returns a function for notices about a file.
func (ui *console) noticeOn(path string) func(string) {
	return func(text string) { ui.notice(path + ": " + text) }
}

// readList returns the list in the file that a flag names, or an empty one without that flag.
func readList(c *cli.Context, ui *console, flag string) ([]string, error) {
	if !c.IsSet(flag) {
		return nil, nil
	}
	return textfile.ReadList(c.Context, c.String(flag), ui.noticeOn(c.String(flag)), columnChoices(c)...)
}

// applyLists gives options the words of --only and --basis-words, and returns the source to go on with.
func applyLists(c *cli.Context, ui *console, source vectors.Source, options ...*wordeq.Options) (_ vectors.Source, done func(), err error) {
	only, err := readList(c, ui, "only")
	if err != nil {
		return nil, nil, err
	}
	atoms, err := readList(c, ui, "basis-words")
	if err != nil {
		return nil, nil, err
	}
	for _, o := range options {
		o.Only, o.BasisWords = only, atoms
	}
	return source, func() {}, nil
}
