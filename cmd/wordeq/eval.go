package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

const sourceHelp = "SOURCE is a model or a file of vectors. Words match whatever their letter case."

func evalCommand() *cli.Command {
	return &cli.Command{
		Name:  "eval",
		Usage: "score a model or vectors on analogies, similarity, classifying texts or guessing words",
		Description: examples(sourceHelp,
			"wordeq eval analogy en.npz questions-words.txt",
			"wordeq eval similarity en.npz wordsim353.tsv",
			"wordeq eval classify en.npz --train train.csv --test test.csv",
			"wordeq eval guess en.npz glove.6B.100d.txt"),
		Subcommands: []*cli.Command{{
			Name:      eval.Analogy,
			Usage:     "answer \"a is to b as c is to what?\" by 3CosAdd",
			ArgsUsage: "SOURCE SET...",
			Description: examples(sourceHelp+"\nA SET has four words a line. Only questions whose words SOURCE has are counted.",
				"wordeq eval analogy en.npz questions-words.txt --space rebuilt",
				"wordeq eval analogy en.vec questions-words.txt --centre --restrict 30000"),
			Flags:  spaceFlags(),
			Action: withConsole(scoreSets),
		}, {
			Name:      eval.Similarity,
			Usage:     "correlate cosines with people's scores, by Spearman's ρ",
			ArgsUsage: "SOURCE SET...",
			Description: examples(sourceHelp+"\nA SET has two words and a score a line. Only pairs whose words SOURCE has are counted.",
				"wordeq eval similarity en.npz wordsim353.tsv SimLex-999.txt"),
			Flags:  spaceFlags(),
			Action: withConsole(scoreSets),
		}, classifyCommand(), guessCommand()},
	}
}

func spaceFlags() []cli.Flag {
	return slices.Concat([]cli.Flag{
		choiceFlag("space", model.Spaces),
		switchFlag("centre", "centre vectors and scale them to unit length, as encode does"),
		&cli.IntFlag{Name: "restrict", Usage: "use only the `N` most frequent words, so that spaces compare on one vocabulary", DefaultText: "all", Action: upTo("restrict", many)},
	}, inputFlags(), []cli.Flag{threadsFlag()})
}

func rebuilt(c *cli.Context) bool { return c.String("space") == model.Rebuilt.String() }

func modelSpace(c *cli.Context, m *model.Model) (*eval.Space, error) {
	if rebuilt(c) {
		return eval.Rebuilt(m)
	}
	return eval.Sparse(m), nil
}

// openSpace opens a model or, with a nil model, vectors.
func openSpace(c *cli.Context, ui *console, path string) (space *eval.Space, m *model.Model, err error) {
	reader, err := vectors.Open(c.Context, path, inputOptions(c, ui.notice))
	switch {
	case errors.Is(err, vectors.ErrSparse):
		if c.Bool("centre") || c.IsSet("words") || c.IsSet("tensor") {
			return nil, nil, usagef(c, "--centre, --words and --tensor are for vectors, and %s is a model", path)
		}
		m, err = loadWords(path)
		if err == nil {
			first := *m
			first.Words = m.Words[:min(cmp.Or(c.Int("limit"), many), len(m.Words))]
			space, err = modelSpace(c, &first)
		}
	case err == nil:
		defer func() { _ = reader.Close() }()
		if c.IsSet("space") {
			return nil, nil, usagef(c, "--space is for a model, and %s holds vectors", path)
		}
		space, err = readSpace(c, ui, reader)
	}
	if err != nil {
		return nil, nil, err
	}
	if space.Reordered() {
		ui.notice(path + ": the words do not seem to be in order of frequency, so they go by their English ranks, or else by length")
	}
	return space.Restrict(cmp.Or(c.Int("restrict"), many)), m, nil
}

// readSpace stops early if the first words are the most frequent, and --restrict wants no more.
func readSpace(c *cli.Context, ui *console, source vectors.Source) (*eval.Space, error) {
	var words []string
	var parts [][]float32
	wanted := max(cmp.Or(c.Int("restrict"), many), basis.OrderSample, wordeq.DefaultTop)
	for len(words) < wanted {
		chunk, err := source.Next(c.Context)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		words, parts = append(words, chunk.Words...), append(parts, chunk.Vectors.Data)
		if len(words) >= wanted && !basis.ByFrequency(words) {
			wanted = many
		}
		ui.progress("read", max(chunk.Share, float64(len(words))/float64(wanted)))
	}
	rows := matrix.Dense{Rows: len(words), Cols: source.Width(), Data: slices.Concat(parts...)}
	if c.Bool("centre") {
		return eval.Centred(words, rows, wordeq.DefaultTop, ui.notice)
	}
	return eval.Dense(words, rows), nil
}

func openSets(c *cli.Context, ui *console, paths []string) (sets []*eval.Set, err error) {
	for _, path := range paths {
		set, err := eval.Open(c.Context, path, columnChoices(c)...)
		if err != nil {
			return nil, err
		}
		for _, line := range set.Headings { // a first item with a fault looks like one
			ui.notice(fmt.Sprintf("%s: %.60q is taken for a heading", path, line))
		}
		sets = append(sets, set)
	}
	return sets, nil
}

func scoreSets(c *cli.Context, ui *console) error {
	if c.NArg() < 2 {
		return usagef(c, "name a model or vectors, and at least one set")
	}
	if _, err := jobOptions(c, ui); err != nil {
		return err
	}
	sets, err := openSets(c, ui, c.Args().Tail())
	if err != nil {
		return err
	}
	for _, set := range sets {
		if set.Kind != c.Command.Name {
			return fmt.Errorf("%s is a set for wordeq eval %s", set.Name, set.Kind)
		}
	}
	space, m, err := openSpace(c, ui, c.Args().First())
	if err != nil {
		return err
	}
	rows := [][]string{{"set", "covered", "accuracy", "grammatical", "semantic"}}
	if c.Command.Name == eval.Similarity {
		rows[0] = []string{"set", "covered", "spearman"}
	}
	scores := make([]eval.Score, len(sets))
	for i, set := range sets {
		s, err := set.Score(c.Context, space, func(share float64) { ui.progress("score", (float64(i)+share)/float64(len(sets))) })
		if err != nil {
			return err
		}
		row := []string{s.Set, fmt.Sprintf("%d of %d", s.Covered, s.Total), figure(new(s.Value())), figure(s.Grammatical), figure(s.Semantic)}
		scores[i], rows = s, append(rows, row[:len(rows[0])])
	}
	if scoresCodesUnasked(c, m) {
		ui.notice(codesNotice)
	}
	return ui.result(scores, aligned(rows)...)
}

const codesNotice = "these are the scores of the codes, in which related words seldom share a term; --space rebuilt scores the vectors that they stand for"

// scoresCodesUnasked reports whether a model, which may be nil, is scored in a space that does it no justice.
func scoresCodesUnasked(c *cli.Context, m *model.Model) bool {
	return m != nil && (m.Kind() == model.Readable || m.Kind() == model.Explained) && !c.IsSet("space")
}

func figure(x *float64) string {
	if x == nil {
		return "-"
	}
	return fmt.Sprintf("%.3f", *x)
}

// aligned lays out rows in columns.
func aligned(rows [][]string) []string { return columns(rows, 0) }

// columns is aligned with tabwriter's flags.
func columns(rows [][]string, flags uint) []string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', flags)
	for _, row := range rows {
		cells := make([]string, len(row))
		for k, cell := range row {
			cells[k] = spelling.Printable(cell)
		}
		_, _ = fmt.Fprintln(w, strings.Join(cells, "\t")) // a Builder never fails
	}
	_ = w.Flush()
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
}
