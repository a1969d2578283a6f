package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

const (
	defaultCount = 10
	mostReasons  = 5 // terms beside a neighbour
)

func countFlag(where string) cli.Flag {
	return &cli.IntFlag{Name: "count", Aliases: []string{"n"}, Value: defaultCount, Usage: "list `N` words " + where, Action: upTo("count", many)}
}

func similarCommand() *cli.Command {
	return &cli.Command{
		Name:      "similar",
		Usage:     "list a word's neighbours, with the terms that they share",
		ArgsUsage: "MODEL.npz WORD",
		Description: examples("Words are ranked by the cosine of their rebuilt vectors or, with --space sparse and in a\n"+
			"forest, of their codes. A shared term has the same sign in both equations.\n"+
			"With --vectors they are ranked as a search engine would, by their raw vectors, and each\n"+
			"has the terms that contribute most to its cosine. --query then takes the place of WORD.",
			"wordeq similar en.npz carbon",
			`wordeq similar en.npz "walking - walk + swim" -n 5 --json`,
			"wordeq similar sentences.npz --vectors sentences.npy --query query.npy"),
		Flags:  append([]cli.Flag{countFlag("in all"), choiceFlag("space", []string{"rebuilt", "sparse"})}, queryFlags()...),
		Action: withConsole(similar),
	}
}

func checkSimilarUsage(c *cli.Context) error {
	for _, flag := range queryFlags() {
		if name := flag.Names()[0]; c.IsSet(name) && !c.IsSet("vectors") {
			return usagef(c, "--%s needs the raw vectors, as --vectors FILE", name)
		}
	}
	switch {
	case c.IsSet("vectors") && c.IsSet("space"):
		return usagef(c, "--space has no effect with --vectors")
	case c.IsSet("query") && c.NArg() != 1:
		return usagef(c, "with --query, similar takes a model and no word")
	case !c.IsSet("query") && c.NArg() != 2:
		return usagef(c, "similar takes a model and one word, or one sum in quotes")
	case !c.IsSet("query") && c.String("vectors") == "-":
		return usagef(c, "the vectors are read twice, so they cannot come from standard input")
	}
	return nil
}

func similar(c *cli.Context, ui *console) error {
	if err := checkSimilarUsage(c); err != nil {
		return err
	}
	space, err := loadSpace(c.Args().First())
	if err != nil {
		return err
	}
	if c.IsSet("vectors") {
		return similarRaw(c, ui, space.Model)
	}
	if c.String("space") == "sparse" {
		space = search.NewSparse(space.Model)
	}
	q, err := space.Find(c.Args().Get(1))
	if err != nil {
		return err
	}
	neighbours := space.Nearest(q, c.Int("count"))
	if len(neighbours) == 0 {
		ui.notice(fmt.Sprintf("no word is near %q, which has %d terms", q.Word, len(q.Terms)))
	}
	return ui.result(neighbours, neighbourLines(q.Word, neighbours)...)
}

func similarRaw(c *cli.Context, ui *console, m *model.Model) error {
	queries, err := findQueries(c, m, c.Args().Tail(), func(string) {}) // the second reading gives the notices
	if err != nil {
		return err
	}
	raw, done, err := openRaw(c, c.String("vectors"), ui.notice)
	if err != nil {
		return err
	}
	defer done()
	matches, err := explain.Similar(c.Context, m, raw, queries[0], c.Int("count"), ui.notice)
	if err != nil {
		return err
	}
	table := make([]neighbourLine, len(matches))
	for i, match := range matches {
		var parts []string
		for _, t := range match.Terms[:min(len(match.Terms), mostReasons)] {
			parts = append(parts, fmt.Sprintf("%s %.2f", t.Label, t.Contribution))
		}
		table[i] = neighbourLine{match.Cosine, string(match.Word), strings.Join(parts, ", ")}
		if m.Kind() == model.Explained && table[i].word != strconv.Itoa(match.Row) {
			table[i].word = fmt.Sprintf("#%d %s", match.Row, match.Word)
		}
	}
	return ui.result(matches, layOutNeighbours(table)...)
}

func neighbourLines(query string, neighbours []search.Neighbour) []string {
	table := make([]neighbourLine, len(neighbours))
	for i, n := range neighbours {
		var shared []string
		for _, t := range n.Shared[:min(len(n.Shared), mostReasons)] {
			if t.Weight < 0 {
				t.Label = "-" + t.Label
			}
			shared = append(shared, t.Label)
		}
		reasons := strings.Join(shared, ", ")
		switch {
		case n.Uses && n.UsedBy:
			reasons += "  (each is a term of the other)"
		case n.Uses:
			reasons += "  (has " + query + " as a term)"
		case n.UsedBy:
			reasons += "  (is a term of " + query + ")"
		}
		table[i] = neighbourLine{n.Cosine, string(n.Word), strings.TrimPrefix(reasons, "  ")}
	}
	return layOutNeighbours(table)
}

type neighbourLine struct {
	cosine        float32
	word, reasons string
}

// layOutNeighbours puts the reasons in a column, or under a name as long as a sentence.
func layOutNeighbours(table []neighbourLine) (lines []string) {
	const widest = 30
	length := func(n neighbourLine) int { return utf8.RuneCountInString(spelling.Printable(n.word)) }
	width := 0
	for _, n := range table {
		if length(n) <= widest {
			width = max(width, length(n))
		}
	}
	for _, n := range table {
		start := fmt.Sprintf("%.3f  %-*s", n.cosine, width, spelling.Printable(n.word))
		if length(n) > widest && n.reasons != "" {
			lines = append(lines, start)
			start = strings.Repeat(" ", len("0.000  "))
		}
		lines = append(lines, strings.TrimRight(start+"  "+n.reasons, " "))
	}
	return lines
}
