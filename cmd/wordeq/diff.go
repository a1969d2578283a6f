package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/diff"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

var diffCommand = command{
	usage:   "diff A B",
	summary: "list the words that changed most between two embeddings, and how",
	about: `A and B are any vectors that encode takes, or models. Their widths and vocabularies may differ.
A word has its cosine with itself, and the topics that it gained (+) and lost (-) from A to B.
It is ranked against words of about its frequency, so that rare words do not fill the list.`,
	examples: `
wordeq diff distilbert distilbert-sst2
wordeq diff 1990.vec 2020.vec --only words.txt
wordeq diff before.npy after.npy --words vocabulary.txt --summary --json`,
	request: &diffRequest{Count: 20, Terms: diff.DefaultTerms},
}

type diffRequest struct {
	A       input `use:"operand" python:"before"`
	B       input `use:"operand" python:"after"`
	Count   int   `short:"n" python:"n" help:"list N words, and half as many topics; with --only, all its words"`
	Terms   int   `help:"give each word at most N topics"`
	Size    int   `help:"build N topics (default up to 1024)"`
	Summary bool  `overrides:"only" help:"give only the alignment, and the topics that moved most"`
	onlyOption
	readOptions
	AWords  file[*vectors.Names] `python:"before_words" help:"take FILE as --words, for A alone"`
	BWords  file[*vectors.Names] `python:"after_words" help:"take FILE as --words, for B alone"`
	ATensor string               `python:"before_tensor" help:"take NAME as --tensor, for A alone"`
	BTensor string               `python:"after_tensor" help:"take NAME as --tensor, for B alone"`
	backendOptions
}

func (r *diffRequest) run(s *session) error {
	o := diff.Options{Terms: r.Terms, Size: r.Size, Backend: s.backend, Notice: s.notice, Progress: s.progress}
	a, err := r.open(s, "a-", r.A, r.AWords, r.ATensor)
	if err != nil {
		return err
	}
	b, err := r.open(s, "b-", r.B, r.BWords, r.BTensor)
	if err != nil {
		return err
	}
	result, err := diff.Compare(s.ctx, a, b, o)
	if err != nil {
		return err
	}
	words, err := r.listed(s, result)
	if err != nil {
		return err
	}

	heading := fmt.Sprintf("%d words are shared. Once aligned, their mean cosine is %.4f; shuffled, it is %.3f.", result.Shared, result.Cosine, result.Shuffled)
	lines := []string{heading}
	topics := topicLines(result.Topics[:min(len(result.Topics), (r.Count+1)/2)])
	switch {
	case result.Changed == 0:
		lines = append(lines, "No word changed by more than rounding.")
	case r.Summary:
		lines = append(lines, topics...)
	case s.given("only"):
		lines = append(lines, changeLines(words)...)
	default:
		lines = append(append(lines, changeLines(words)...), topics...)
	}
	switch {
	case s.python != nil:
		return s.result(map[string]any{"words": words, "summary": result, "topics_text": strings.Join(topics[1:], "\n")}, lines...)
	case r.Summary:
		return s.result(result, lines...)
	case s.json:
		s.notice(heading)
	}
	return s.result(words, lines...)
}

// open reads one side, whose own options start with prefix.
func (r *diffRequest) open(s *session, prefix string, f input, words file[*vectors.Names], tensor string) (vectors.Source, error) {
	o := r.readOptions
	if o.Tensor = cmp.Or(tensor, o.Tensor); s.given(prefix + "words") {
		o.Words = words
	}
	reader, m, err := s.openEither(f, o.reading(s), "words", "tensor", prefix+"words", prefix+"tensor")
	switch err = cmp.Or(err, needWords(f, m)); {
	case errors.Is(err, vectors.ErrHasWords) && !s.given(prefix+"words"):
		return nil, fmt.Errorf("%s; in place of %s, use %s or %s", err.Error(), s.flag("words"), s.flag("a-words"), s.flag("b-words"))
	case errors.Is(err, vectors.ErrNoTensors) && !s.given(prefix+"tensor"):
		return nil, fmt.Errorf("%s; in place of %s, use %s or %s", err.Error(), s.flag("tensor"), s.flag("a-tensor"), s.flag("b-tensor"))
	case err != nil:
		return nil, s.adviseOn(err, prefix)
	case m != nil:
		return wordeq.Vectors(m, model.Rebuilt), nil
	}
	return reader, nil
}

func (r *diffRequest) listed(s *session, result *diff.Result) ([]diff.Change, error) {
	words := result.Words
	if s.given("only") {
		var absent []string
		if words, absent = result.Only(r.Only.content); len(words) == 0 {
			return nil, fmt.Errorf("none of the listed words is in both embeddings: %s", spelling.Few(absent, "%s"))
		} else if len(absent) > 0 {
			s.notice(fmt.Sprintf("%d of the listed words are not in both embeddings: %s", len(absent), spelling.Few(absent, "%s")))
		}
		if !s.given("count") {
			return words, nil
		}
	}
	return words[:min(len(words), r.Count)], nil
}

func changeLines(words []diff.Change) []string {
	rows := [][]string{{"word", "cosine", "topics gained (+) and lost (-)"}}
	for _, w := range words {
		var terms []string
		for _, t := range w.Terms {
			terms = append(terms, fmt.Sprintf("%+.2f %s", t.Weight, t.Label))
		}
		rows = append(rows, []string{string(w.Word), fmt.Sprintf("%6.3f", w.Cosine), cmp.Or(strings.Join(terms, "  "), "(none stands out)")})
	}
	return append([]string{""}, aligned(rows, 0)...)
}

func topicLines(topics []diff.Topic) []string {
	const examples = 3
	if len(topics) == 0 {
		return []string{"", "No topic stands out in any word's shift."}
	}
	some := func(words []model.Text) string {
		return strings.TrimSuffix(fmt.Sprintf("%d: %s", len(words), spelling.Join(words, examples, "%s", ", ")), ": ")
	}
	rows := [][]string{{"topic that moved most", "gained by", "lost by"}}
	for _, t := range topics {
		rows = append(rows, []string{string(t.Label), some(t.Gained), some(t.Lost)})
	}
	return append([]string{""}, aligned(rows, 0)...)
}
