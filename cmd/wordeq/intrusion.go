package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/model"

	"github.com/urfave/cli/v2"

	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/internal/files"
)

func intrusionCommand() *cli.Command {
	const about = "A question shows the four words highest on a dimension, and an intruder from its lower half.\n" +
		"The more often people find the intruder, the more readable the dimensions are."
	return &cli.Command{
		Name:        "intrusion",
		Usage:       "test whether people can read the dimensions",
		Description: examples(about, "wordeq intrusion make en.npz -o questions.csv", "wordeq intrusion score questions.csv answers/*.csv"),
		Subcommands: []*cli.Command{{
			Name:      "make",
			Usage:     "write questions with their key, and a form that asks them",
			ArgsUsage: "SOURCE -o QUESTIONS.csv",
			Description: examples(about+"\nSOURCE is a model or vectors. Keep the CSV, and give people QUESTIONS.form.html.",
				"wordeq intrusion make en.npz -o hinted.csv --hints -n 50"),
			Flags: slices.Concat([]cli.Flag{
				outputFlag("the questions and their key"),
				switchFlag("hints", "show each dimension's label"),
				&cli.IntFlag{Name: "count", Aliases: []string{"n"}, Value: 100, Usage: "ask `N` questions", Action: upTo("count", many)},
				&cli.Uint64Flag{Name: "seed", Value: 1, Usage: "draw dimensions and intruders by seed `N`"},
			}, spaceFlags()),
			Action: withConsole(makeQuestions),
		}, {
			Name:      "score",
			Usage:     "grade people's answers, or those of an automatic proxy",
			ArgsUsage: "QUESTIONS.csv [ANSWERS.csv...]",
			Description: examples("ANSWERS.csv is what the form saves: a question's number and the chosen word on each line.\n"+
				"With --proxy, a second embedding answers instead. That is no evidence of what people see.",
				"wordeq intrusion score questions.csv answers/*.csv",
				"wordeq intrusion score questions.csv --proxy glove.6B.300d.txt"),
			Flags:  append([]cli.Flag{&cli.StringFlag{Name: "proxy", Usage: "let the model or vectors in `FILE` answer"}}, spaceFlags()...),
			Action: withConsole(gradeAnswers),
		}},
	}
}

func makeQuestions(c *cli.Context, ui *console) error {
	if c.NArg() != 1 {
		return usagef(c, "make takes one model or file of vectors, not %d", c.NArg())
	}
	_, path, err := prepare(c, ui)
	if err != nil {
		return err
	}
	if strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".htm") {
		return usagef(c, "-o names the CSV file, and the form is written beside it")
	}
	form := strings.TrimSuffix(path, filepath.Ext(path)) + ".form.html"
	if err := files.CheckOutput(form, inputPaths(c)...); err != nil {
		return err
	}
	space, m, err := openSpace(c, ui, c.Args().First())
	if err != nil {
		return err
	}
	if c.Bool("hints") && (m == nil || m.Kind() == model.Learned || m.Kind() == model.Forest || rebuilt(c)) {
		return usagef(c, "--hints needs dimensions that are words, as in the sparse space of a model from encode")
	}
	questions, err := eval.Questions(c.Context, space, c.Int("count"), c.Uint64("seed"), c.Bool("hints"))
	if err != nil {
		return err
	}
	if len(questions) < c.Int("count") {
		ui.notice(fmt.Sprintf("only %d dimensions give a question", len(questions)))
	}
	// One write inside the other, so that a failure leaves no form with another's key.
	if err := files.Write(c.Context, path, func(w io.Writer) error {
		if err := eval.WriteQuestions(w, questions); err != nil {
			return err
		}
		return files.Write(c.Context, form, func(w io.Writer) error { return eval.WriteForm(w, questions) })
	}); err != nil {
		return err
	}
	return ui.result(map[string]any{"questions": len(questions), "hints": c.Bool("hints"), "key": path, "form": form},
		fmt.Sprintf("%s: %d questions with their key; give people %s", path, len(questions), form))
}

func gradeAnswers(c *cli.Context, ui *console) error {
	proxy := c.IsSet("proxy")
	if c.NArg() == 0 || proxy == (c.NArg() > 1) {
		return usagef(c, "score takes the questions, and either files of answers or --proxy")
	}
	if _, err := jobOptions(c, ui); err != nil {
		return err
	}
	questions, err := eval.ReadQuestions(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	answers, err := collectAnswers(c, ui, questions)
	if err != nil {
		return err
	}
	g, measure := eval.Mark(questions, answers), "accuracy"
	if proxy {
		measure = "proxy accuracy"
	}
	return ui.result(struct {
		Proxy bool `json:"proxy"`
		eval.Grade
	}{proxy, g}, fmt.Sprintf("%s %.3f, 95%% interval %.3f to %.3f (%d answers to %d of %d questions; chance is %.1f)",
		measure, g.Accuracy, g.Interval[0], g.Interval[1], g.Answers, g.Covered, g.Total, 1.0/eval.Choices))
}

func collectAnswers(c *cli.Context, ui *console, questions []eval.Question) (answers []eval.Answer, err error) {
	if c.IsSet("proxy") {
		judge, _, err := openSpace(c, ui, c.String("proxy"))
		if err != nil {
			return nil, err
		}
		return eval.Proxy(judge, questions)
	}
	// A pattern such as *.csv may bring the key, and a sheet that is also named.
	var read []fs.FileInfo
	for _, path := range c.Args().Tail() {
		if info, err := os.Stat(path); err == nil {
			if slices.ContainsFunc(read, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
				ui.notice(path + " is named twice, and counts once")
				continue
			}
			read = append(read, info)
		}
		more, err := eval.ReadAnswers(c.Context, path, questions, columnChoices(c)...)
		if errors.Is(err, eval.ErrKey) || errors.Is(err, eval.ErrNoAnswers) {
			ui.notice(err.Error() + ", so it is left out")
		} else if err != nil {
			return nil, err
		}
		answers = append(answers, more...)
	}
	if len(answers) == 0 {
		return nil, errors.New("no sheet has an answer")
	}
	return answers, nil
}
