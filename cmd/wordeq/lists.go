package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/internal/textfile"
)

// The roles that columns have in any list or set.
var columnRoles = strings.Fields("word id count rank tag score section label text question answer")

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
	flag := strings.NewReplacer("label=", "--label-column ", "text=", "--text-column ").Replace
	if first := flag(e.First.Choice); first != e.First.Choice {
		return fmt.Sprintf("choose with %s or %s", first, flag(e.Second.Choice))
	}
	return fmt.Sprintf("choose with --column %s or --column %s", e.First.Choice, e.Second.Choice)
}

// readList returns the list in the file that a flag names, or an empty one without that flag.
func readList(c *cli.Context, flag string) (textfile.List, error) {
	if !c.IsSet(flag) {
		return textfile.List{}, nil
	}
	return textfile.Read(c.Context, c.String(flag), func(text string) (textfile.List, error) {
		return textfile.ParseList(text, columnChoices(c)...)
	})
}

func listedWords(c *cli.Context, flag string) ([]string, error) {
	list, err := readList(c, flag)
	return list.Words(func(string) bool { return false }), err
}
