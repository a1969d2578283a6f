package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/features"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/spelling"
)

var classifyCommand = command{
	usage:   "classify SOURCE --train FILE --test FILE",
	summary: "train a classifier of texts, test it, and print it as an equation",
	about: `SOURCE is a model or a file of vectors.
A FILE is CSV or TSV, or has a label, a space and a text on each line. The classifier is a
logistic regression, with its penalty chosen on a fifth of the training texts.
For a readable model or topics the defaults are features, where a word counts as its own atom, and tfidf.
For any other SOURCE they are its stored codes or vectors, and the mean.`,
	examples: `
wordeq eval classify en.npz --train train_5500.label --test TREC_10.label
wordeq eval classify en.npz --with topics.npz --train a.csv --test b.csv
wordeq eval classify en.npz --train a.csv --test b.csv --explain "A dull, dreary film."`,
	request: &classifyRequest{Count: defaultCount},
}

type classifyRequest struct {
	Source input `use:"operand"`
	Train  input `use:"required" help:"learn from the labelled texts of FILE"`
	Test   input `use:"required" help:"measure accuracy on those of FILE"`
	textOptions
	Space string `choices:"features sparse rebuilt" help:"take a model's words in the space NAME"`
	withOption
	Pool         string `choices:"tfidf mean sum" help:"join the words of a text by NAME"`
	Explain      string `as:"TEXT" help:"classify TEXT, and show the terms behind the result"`
	Count        int    `short:"n" help:"print the N largest terms; JSON has them all"`
	spaceOptions `without:"space"`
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
	how := r.textReading(s, r.Column)
	how.Train, err = eval.OpenTexts(s.ctx, r.Train.path, how)
	if err != nil {
		return err
	}
	test, err := eval.OpenTexts(s.ctx, r.Test.path, how)
	if err != nil {
		return err
	}
	table, pool, err := r.openTable(s)
	if err != nil {
		return err
	}
	classifier, err := eval.TrainOn(s.ctx, table, how.Train,
		eval.TrainOptions{Sum: pool == features.Sum, TFIDF: pool == features.TFIDF, Progress: observe.Stage(s.progress, "train")})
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

// openTable returns what the source gives each word, and how the words of a text are joined.
func (r *classifyRequest) openTable(s *session) (table *features.Table, pool features.Pool, err error) {
	r.spaceOptions.Space, pool = r.Space, features.Pool(r.Pool)
	space, m, err := r.openSpace(s, r.Source)
	if err != nil {
		return nil, pool, err
	}
	if m != nil && r.Space == "features" && (m.Kind().HasForms() || s.given("space") || s.given("with")) {
		if table, err = r.tableOf(s, m); err == nil {
			table = table.Restrict(cmp.Or(r.Restrict, len(table.Words)))
		}
		return table, pool, err
	}
	if !s.given("pool") {
		pool = features.Mean
	}
	return space.Table(), pool, s.refuse("is for a model's features, not for its codes or for vectors", "with")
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
		rows = append(rows, []string{signed(reason.Adds), string(reason.Label), "from " + spelling.Join(reason.Words, mostWords, "%s", " ")})
		rest -= reason.Adds
	}
	if others := len(e.Reasons) - terms; others > 0 {
		rows = append(rows, []string{signed(rest), fmt.Sprintf("(%d other terms)", others)})
	}
	title := fmt.Sprintf("The text is %s: ln P(%[1]s)/P(%s) = %.2f, a probability of %.2f", e.Class, e.Against, e.LogOdds, 1/(1+math.Exp(-e.LogOdds)))
	return append([]string{title}, aligned(append(rows, []string{signed(e.Intercept), "(intercept)"}), 0)...)
}
