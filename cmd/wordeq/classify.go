package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/eval"
)

func classifyCommand() *cli.Command {
	return &cli.Command{
		Name:      "classify",
		Usage:     "train a classifier of texts, test it, and print it as an equation",
		ArgsUsage: "SOURCE --train FILE --test FILE",
		Description: examples(sourceHelp+"\nA FILE is CSV or TSV, or has a label, a space and a text on each line. The classifier is a\n"+
			"logistic regression, with its penalty chosen on a fifth of the training texts.",
			"wordeq eval classify en.npz --train train_5500.label --test TREC_10.label",
			`wordeq eval classify en.npz --train a.csv --test b.csv --explain "A dull, dreary film."`),
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "train", Usage: "learn from the labelled texts of `FILE`"},
			&cli.StringFlag{Name: "test", Usage: "measure accuracy on those of `FILE`"},
			&cli.StringFlag{Name: "label-column", Usage: "take labels from this `COLUMN`: a name, or a number from 1"},
			&cli.StringFlag{Name: "text-column", Usage: "take texts from this `COLUMN`"},
			choiceFlag("pool", []string{"mean", "sum"}),
			&cli.StringFlag{Name: "explain", Usage: "classify `TEXT`, and show the terms behind the result"},
			&cli.IntFlag{Name: "count", Aliases: []string{"n"}, Value: defaultCount, Usage: "print the `N` largest terms; JSON has them all", Action: upTo("count", many)},
		}, spaceFlags()),
		Action: withConsole(classify),
	}
}

type classification struct {
	eval.Score
	KnownWords  float64           `json:"known_words"`
	Penalty     float64           `json:"penalty"`
	Trials      []eval.Trial      `json:"trials"`
	Equations   []eval.Rule       `json:"equations"`
	Explanation *eval.Explanation `json:"explanation,omitempty"`
}

func classify(c *cli.Context, ui *console) (err error) {
	if c.NArg() != 1 || c.String("train") == "" || c.String("test") == "" {
		return usagef(c, "classify takes a model or vectors, --train FILE and --test FILE")
	}
	if _, err := jobOptions(c, ui); err != nil {
		return err
	}
	how := eval.TextOptions{LabelColumn: c.String("label-column"), TextColumn: c.String("text-column"), Choices: columnChoices(c), Notice: ui.notice}
	how.Train, err = eval.OpenTexts(c.Context, c.String("train"), how)
	if err != nil {
		return err
	}
	test, err := eval.OpenTexts(c.Context, c.String("test"), how)
	if err != nil {
		return err
	}
	space, _, err := openSpace(c, ui, c.Args().First())
	if err != nil {
		return err
	}
	classifier, err := eval.Train(c.Context, space, how.Train,
		eval.TrainOptions{Sum: c.String("pool") == "sum", Progress: func(share float64) { ui.progress("train", share) }})
	if err != nil {
		return err
	}
	result := classification{Penalty: classifier.Penalty, Trials: classifier.Trials, Equations: classifier.Rules()}
	result.Score, result.KnownWords, err = classifier.Test(c.Context, test)
	if err != nil {
		return err
	}
	if c.IsSet("explain") {
		result.Explanation, err = classifier.Explain(c.Context, c.String("explain"))
	}
	return cmp.Or(ui.result([]classification{result}, result.lines(c.Int("count"))...), err)
}

func (r classification) lines(terms int) []string {
	lines := []string{fmt.Sprintf("%s: accuracy %.3f on %d texts, %d of them covered; %.0f%% of the words are known",
		r.Set, *r.Accuracy, r.Total, r.Covered, 100*r.KnownWords), ""}
	for _, rule := range r.Equations {
		parts := rule.Equation().Parts()
		if len(rule.Terms) > terms {
			parts = append(parts[:1+terms], "+ ...")
		} else {
			parts = append(parts, strings.NewReplacer("+", "+ ", "-", "- ").Replace(fmt.Sprintf("%+.2f", rule.Intercept)))
		}
		lines = append(lines, wrap(parts)...)
	}
	if r.Explanation != nil {
		lines = append(append(lines, ""), explanationLines(r.Explanation, terms)...)
	}
	return lines
}

func explanationLines(e *eval.Explanation, terms int) []string {
	const mostWords = 3
	signed := func(x float64) string { return fmt.Sprintf("%+7.2f", x) }
	var rows [][]string
	rest := e.LogOdds - e.Intercept
	for _, reason := range e.Reasons[:min(terms, len(e.Reasons))] {
		var words []string
		for _, word := range reason.Words[:min(mostWords, len(reason.Words))] {
			words = append(words, string(word))
		}
		rows, rest = append(rows, []string{signed(reason.Adds), string(reason.Label), "from " + strings.Join(words, " ")}), rest-reason.Adds
	}
	if others := len(e.Reasons) - terms; others > 0 {
		rows = append(rows, []string{signed(rest), fmt.Sprintf("(%d other terms)", others)})
	}
	title := fmt.Sprintf("The text is %s: ln P(%[1]s)/P(%s) = %.2f, a probability of %.2f", e.Class, e.Against, e.LogOdds, 1/(1+math.Exp(-e.LogOdds)))
	return append([]string{title}, aligned(append(rows, []string{signed(e.Intercept), "(intercept)"}))...)
}
