package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/internal/spelling"
)

var classifyCommand = command{
	usage:   "classify SOURCE --train FILE --test FILE",
	summary: "train a classifier of texts, test it, and print it as an equation",
	about: sourceHelp + `
A FILE is CSV or TSV, or has a label, a space and a text on each line. The classifier is a
logistic regression, with its penalty chosen on a fifth of the training texts.`,
	examples: `
wordeq eval classify en.npz --train train_5500.label --test TREC_10.label
wordeq eval classify en.npz --train a.csv --test b.csv --explain "A dull, dreary film."`,
	request: &classifyRequest{Count: defaultCount},
}

type classifyRequest struct {
	Source      input  `use:"operand"`
	Train       input  `use:"required" help:"learn from the labelled texts of FILE"`
	Test        input  `use:"required" help:"measure accuracy on those of FILE"`
	LabelColumn string `as:"COLUMN" help:"take labels from this COLUMN: a name, or a number from 1"`
	TextColumn  string `as:"COLUMN" help:"take texts from this COLUMN"`
	Pool        string `choices:"mean sum" help:"join the words of a text by NAME"`
	Explain     string `as:"TEXT" help:"classify TEXT, and show the terms behind the result"`
	Count       int    `short:"n" help:"print the N largest terms; JSON has them all"`
	spaceOptions
}

type classification struct {
	eval.Score
	KnownWords  float64           `json:"known_words"`
	Penalty     float64           `json:"penalty"`
	Trials      []eval.Trial      `json:"trials"`
	Equations   []eval.Rule       `json:"equations"`
	Explanation *eval.Explanation `json:"explanation,omitempty"`
}

func (r *classifyRequest) run(s *session) (err error) {
	how := eval.TextOptions{LabelColumn: r.LabelColumn, TextColumn: r.TextColumn, Choices: r.Column, Notice: s.notice}
	how.Train, err = eval.OpenTexts(s.ctx, r.Train.path, how)
	if err != nil {
		return err
	}
	test, err := eval.OpenTexts(s.ctx, r.Test.path, how)
	if err != nil {
		return err
	}
	space, _, err := r.openSpace(s, r.Source)
	if err != nil {
		return err
	}
	classifier, err := eval.Train(s.ctx, space, how.Train, eval.TrainOptions{Sum: r.Pool == "sum", Progress: s.progressOf("train")})
	if err != nil {
		return err
	}
	result := classification{Penalty: classifier.Penalty, Trials: classifier.Trials, Equations: classifier.Rules()}
	result.Score, result.KnownWords, err = classifier.Test(s.ctx, test)
	if err != nil {
		return err
	}
	if s.given("explain") {
		result.Explanation, err = classifier.Explain(s.ctx, r.Explain)
	}
	return cmp.Or(s.result([]classification{result}, result.lines(r.Count)...), err)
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
		lines = append(lines, spelling.Wrap(parts, lineWidth())...)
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
	return append([]string{title}, aligned(append(rows, []string{signed(e.Intercept), "(intercept)"}), 0)...)
}
