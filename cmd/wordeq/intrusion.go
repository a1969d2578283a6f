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

	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/model"
)

const intrusionHelp = `A question shows the four words highest on a dimension, and an intruder from its lower half.
The more often people find the intruder, the more readable the dimensions are.`

var intrusionCommand = command{
	usage:   "intrusion COMMAND",
	summary: "test whether people can read the dimensions",
	about:   intrusionHelp,
	examples: `
wordeq intrusion make en.npz -o questions.csv
wordeq intrusion score questions.csv answers/*.csv`,
	commands: []command{{
		usage:    "make SOURCE -o QUESTIONS.csv",
		summary:  "write questions with their key, and a form that asks them",
		about:    intrusionHelp + "\nSOURCE is a model or vectors. Keep the CSV, and give people QUESTIONS.form.html.",
		examples: "wordeq intrusion make en.npz -o hinted.csv --hints -n 50",
		request:  &questionsRequest{Count: 100, Seed: 1},
	}, {
		usage:   "score QUESTIONS.csv [ANSWERS.csv...]",
		summary: "grade people's answers, or those of an automatic proxy",
		about: `ANSWERS.csv is what the form saves: a question's number and the chosen word on each line.
With --proxy, a second embedding answers instead. That is no evidence of what people see.`,
		examples: `
wordeq intrusion score questions.csv answers/*.csv
wordeq intrusion score questions.csv --proxy glove.6B.300d.txt`,
		request: &gradeRequest{},
	}},
}

type questionsRequest struct {
	Source input  `use:"operand"`
	Output output `use:"required" short:"o" help:"write the questions and their key to FILE, which must not exist"`
	Hints  bool   `help:"show each dimension's label"`
	Count  int    `short:"n" help:"ask N questions"`
	Seed   uint64 `help:"draw dimensions and intruders by seed N"`
	spaceOptions
}

func (r *questionsRequest) run(s *session) error {
	path := r.Output.path
	if strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".htm") {
		return usagef("-o names the CSV file, and the form is written beside it")
	}
	form := strings.TrimSuffix(path, filepath.Ext(path)) + ".form.html"
	for _, path := range []string{path, form} {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			return fmt.Errorf("%s exists, and answers to its questions could not be graded by new ones; choose another -o, or remove it", path)
		}
	}
	space, m, err := r.openSpace(s, r.Source)
	if err != nil {
		return err
	}
	if r.Hints && (m == nil || m.Kind() == model.Learned || m.Kind() == model.Forest || r.space() == model.Rebuilt) {
		return usagef("--hints needs dimensions that are words, as in the sparse space of a model from encode")
	}
	questions, err := eval.Questions(s.ctx, space, r.Count, r.Seed, r.Hints)
	if err != nil {
		return err
	}
	if len(questions) < r.Count {
		s.notice(fmt.Sprintf("only %d dimensions give a question", len(questions)))
	}
	// One write inside the other, so that a failure leaves no form without its key.
	if err := files.Write(s.ctx, path, func(w io.Writer) error {
		if err := eval.WriteQuestions(w, questions); err != nil {
			return err
		}
		return files.Write(s.ctx, form, func(w io.Writer) error { return eval.WriteForm(w, questions) })
	}); err != nil {
		return err
	}
	return s.result(map[string]any{"questions": len(questions), "hints": r.Hints, "key": path, "form": form},
		fmt.Sprintf("%s: %d questions with their key; give people %s", path, len(questions), form))
}

type gradeRequest struct {
	Questions input `use:"operand"`
	Answers   paths `use:"optional operand"`
	Proxy     input `help:"let the model or vectors in FILE answer"`
	spaceOptions
}

func (r *gradeRequest) run(s *session) error {
	proxy := s.given("proxy")
	if proxy == s.given("answers") {
		return usagef("score takes the questions, and either files of answers or --proxy")
	}
	questions, err := eval.ReadQuestions(s.ctx, r.Questions.path)
	if err != nil {
		return err
	}
	collect, measure := r.readSheets, "accuracy"
	if proxy {
		collect, measure = r.askProxy, "proxy accuracy"
	}
	answers, err := collect(s, questions)
	if err != nil {
		return err
	}
	g := eval.Mark(questions, answers)
	return s.result(struct {
		Proxy bool `json:"proxy"`
		eval.Grade
	}{proxy, g}, fmt.Sprintf("%s %.3f, 95%% interval %.3f to %.3f (%d answers to %d of %d questions; chance is %.1f)",
		measure, g.Accuracy, g.Interval[0], g.Interval[1], g.Answers, g.Covered, g.Total, 1.0/eval.Choices))
}

func (r *gradeRequest) askProxy(s *session, questions []eval.Question) ([]eval.Answer, error) {
	judge, _, err := r.openSpace(s, r.Proxy)
	if err != nil {
		return nil, err
	}
	return eval.Proxy(judge, questions)
}

func (r *gradeRequest) readSheets(s *session, questions []eval.Question) (answers []eval.Answer, err error) {
	// A pattern such as *.csv may bring the key, and a sheet that is also named.
	var read []fs.FileInfo
	for _, path := range r.Answers {
		if info, err := os.Stat(path); err == nil {
			if slices.ContainsFunc(read, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
				s.notice(path + " is named twice, and counts once")
				continue
			}
			read = append(read, info)
		}
		more, err := eval.ReadAnswers(s.ctx, path, questions, r.Column...)
		if errors.Is(err, eval.ErrKey) || errors.Is(err, eval.ErrNoAnswers) {
			s.notice(err.Error() + ", so it is left out")
		} else if err != nil {
			return nil, err
		}
		last := eval.LastAnswers(more)
		if len(last) < len(more) {
			s.notice(fmt.Sprintf("%s: answers left out because their question is answered again: %d; give each person a sheet of their own", path, len(more)-len(last)))
		}
		answers = append(answers, last...)
	}
	if len(answers) == 0 {
		return nil, errors.New("no sheet has an answer")
	}
	return answers, nil
}
