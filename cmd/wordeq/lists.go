package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/vectors"
)

// The roles that columns have in any list or set.
var columnRoles = strings.Fields("word id count rank tag score section label text question answer dimension")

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

// noticeOn returns a function for notices about a file.
func (ui *console) noticeOn(path string) func(string) {
	return func(text string) { ui.notice(path + ": " + text) }
}

// readList returns the list in the file that a flag names, or an empty one without that flag.
func readList(c *cli.Context, ui *console, flag string) (textfile.List, error) {
	if !c.IsSet(flag) {
		return textfile.List{}, nil
	}
	return textfile.Read(c.Context, c.String(flag), func(text string) (textfile.List, error) {
		list, err := textfile.ParseList(text, columnChoices(c)...)
		list.NoteHeader(ui.noticeOn(c.String(flag)))
		return list, err
	})
}

// applyLists gives options the words of --only and --basis-words, and returns the source to go on with.
// If a line such as "apollo 11" could be one word or two columns, the source waits on disk until all its words are known.
func applyLists(c *cli.Context, ui *console, source vectors.Source, options ...*wordeq.Options) (_ vectors.Source, done func(), err error) {
	only, err := readList(c, ui, "only")
	if err != nil {
		return nil, nil, err
	}
	atoms, err := readList(c, ui, "basis-words")
	if err != nil {
		return nil, nil, err
	}
	done = func() {}
	vocabulary := map[string]bool{}
	if len(only.Instead)+len(atoms.Instead) > 0 {
		queue := stream.New(source)
		spill, err := queue.Spill(c.Context, func(share float64) { ui.progress("read", share) })
		if err != nil {
			queue.Close()
			return nil, nil, err
		}
		for _, word := range spill.Words {
			vocabulary[word] = true
		}
		source, done = queue, queue.Close
	}
	for _, o := range options {
		o.Only, o.BasisWords = only.Words(vocabulary), atoms.Words(vocabulary)
	}
	return source, done, nil
}
