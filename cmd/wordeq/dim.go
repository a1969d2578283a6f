package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

func dimCommand() *cli.Command {
	return &cli.Command{
		Name:      "dim",
		Usage:     "list the words highest and lowest on a dimension",
		ArgsUsage: "MODEL.npz LABEL...",
		Description: examples("A label is any term of an equation: a basis word, a form, an axis, an atom or a node.\n"+
			"With --only, every listed word is ranked, zeros included, unless -n asks for the two ends.",
			"wordeq dim en.npz hydrogen",
			"wordeq dim en.npz PLURAL-NOUN PAST-TENSE -n 20",
			"wordeq dim en.npz GENDER --only occupations.txt"),
		Flags:  []cli.Flag{countFlag("at each end"), onlyFlag(), columnFlag()},
		Action: withConsole(dim),
	}
}

func dim(c *cli.Context, ui *console) error {
	if c.NArg() < 2 {
		return usagef(c, "dim takes a model and at least one label")
	}
	m, err := loadWords(c.Args().First())
	if err != nil {
		return err
	}
	space, n, among := search.New(m), c.Int("count"), len(m.Words)
	find := func(label string) (search.Dimension, error) { return space.Dimension(label, n) }
	rankAll := c.IsSet("only") && !c.IsSet("count")
	if c.IsSet("only") {
		rows, err := listedRows(c, ui, m)
		if err != nil {
			return err
		}
		among = len(rows)
		if rankAll {
			n = among
		}
		find = func(label string) (search.Dimension, error) { return space.Rank(label, rows, n) }
	}
	dimensions, unknown := findAll(c.Args().Tail(), ui, find)
	noun := "words"
	if m.Kind() == model.Explained {
		noun = "rows"
	}
	var lines []string
	for _, d := range dimensions {
		if axis := ownAxisLike(m, string(d.Label)); axis != "" {
			ui.notice(fmt.Sprintf("this is the word %q; the axis is %s", d.Label, axis))
		}
		lines = append(lines, fmt.Sprintf("%s: positive in %d and negative in %d of %d %s", d.Label, d.Positive, d.Negative, among, noun))
		switch {
		case rankAll:
			lines = append(lines, ranked(d.Ranking)...)
		case m.Kind() == model.Explained: // whose names may be sentences
			ends := slices.Concat(d.Highest, d.Lowest)
			slices.Reverse(ends[len(d.Highest):])
			lines = append(lines, ranked(ends)...)
		default:
			lines = append(lines, listed("highest", d.Highest, weighted)...)
			lines = append(lines, listed("lowest", d.Lowest, weighted)...)
		}
	}
	return cmp.Or(ui.result(dimensions, lines...), unknown)
}

// ownAxisLike returns the user's axis that differs from a word atom only in case, or "". Axes are
// stored in capitals, so the user may well have given it that very name.
func ownAxisLike(m *model.Model, label string) string {
	for _, axis := range m.Labels[:m.Meta.Axes] {
		if axis != label && strings.EqualFold(axis, label) && basis.Describe(axis) == "" && slices.Contains(m.Labels, label) {
			return axis
		}
	}
	return ""
}

// listedRows returns the rows of the words that --only lists, each once, and tells of those that the model lacks.
func listedRows(c *cli.Context, ui *console, m *model.Model) (rows []int, err error) {
	const mostNamed = 10
	words, err := readList(c, ui, "only")
	if err != nil {
		return nil, err
	}
	var absent []string
	taken := map[int]bool{}
	for i, row := range m.Indexes(words) {
		if row < 0 {
			absent = append(absent, words[i])
		} else if !taken[row] {
			taken[row] = true
			rows = append(rows, row)
		}
	}
	named := strings.Join(absent[:min(len(absent), mostNamed)], ", ")
	if len(absent) > mostNamed {
		named += ", ..."
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("the model has none of the words in %s: %s", c.String("only"), named)
	}
	if len(absent) > 0 {
		ui.notice(fmt.Sprintf("the model lacks %d of the listed words: %s", len(absent), named))
	}
	return rows, nil
}

func ranked(uses []search.Use) (lines []string) {
	for _, use := range uses {
		lines = append(lines, fmt.Sprintf("  %6.3f  %s", use.Weight, use.Word))
	}
	return lines
}

func weighted(u search.Use) string { return fmt.Sprintf("%s %.2g", u.Word, u.Weight) }

// listed words items under a title, and gives no line for none.
func listed[T any](title string, items []T, word func(T) string) []string {
	if len(items) == 0 {
		return nil
	}
	parts := []string{"  " + title + ":"}
	for _, item := range items {
		parts = append(parts, word(item)+",")
	}
	parts[len(items)] = strings.TrimSuffix(parts[len(items)], ",")
	return wrap(parts)
}
