package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

const sourceHelp = "SOURCE is a model or a file of vectors. Words match whatever their letter case."

var evalCommand = command{
	usage:   "eval COMMAND",
	summary: "score a model or vectors on analogies, similarity, classifying texts or guessing words",
	about:   sourceHelp,
	examples: `
wordeq eval analogy en.npz questions-words.txt
wordeq eval similarity en.npz wordsim353.tsv
wordeq eval classify en.npz --train train.csv --test test.csv
wordeq eval guess en.npz glove.6B.100d.txt`,
	commands: []command{{
		usage:   "analogy SOURCE SET...",
		summary: `answer "a is to b as c is to what?" by 3CosAdd`,
		about:   sourceHelp + "\nA SET has four words a line. Only questions whose words SOURCE has are counted.",
		examples: `
wordeq eval analogy en.npz questions-words.txt --space rebuilt
wordeq eval analogy en.vec questions-words.txt --centre --restrict 30000`,
		request: &scoreRequest{},
	}, {
		usage:    "similarity SOURCE SET...",
		summary:  "correlate cosines with people's scores, by Spearman's ρ",
		about:    sourceHelp + "\nA SET has two words and a score a line. Only pairs whose words SOURCE has are counted.",
		examples: "wordeq eval similarity en.npz wordsim353.tsv SimLex-999.txt",
		request:  &scoreRequest{},
	}, classifyCommand, guessCommand},
}

type scoreRequest struct {
	Source input `use:"operand"`
	Sets   paths `use:"operand"`
	spaceOptions
}

func (r *scoreRequest) run(s *session) error {
	sets, err := openSets(s, r.Sets, r.Column)
	if err != nil {
		return err
	}
	for _, set := range sets {
		if set.Kind != s.command.name() {
			return fmt.Errorf("%s is a set for wordeq eval %s", set.Name, set.Kind)
		}
	}
	space, m, err := r.openSpace(s, r.Source)
	if err != nil {
		return err
	}
	rows := [][]string{{"set", "covered", "accuracy", "grammatical", "semantic"}}
	if s.command.name() == eval.Similarity {
		rows[0] = []string{"set", "covered", "spearman"}
	}
	scores := make([]eval.Score, len(sets))
	for i, set := range sets {
		score, err := set.Score(s.ctx, space, func(share float64) { s.progress("score", (float64(i)+share)/float64(len(sets))) })
		if err != nil {
			return err
		}
		row := []string{score.Set, fmt.Sprintf("%d of %d", score.Covered, score.Total), figure(new(score.Value())), figure(score.Grammatical), figure(score.Semantic)}
		scores[i], rows = score, append(rows, row[:len(rows[0])])
	}
	noteCodesScored(s, m)
	return s.result(scores, aligned(rows, 0)...)
}

func openSets(s *session, paths paths, columns columns) (sets []*eval.Set, err error) {
	for _, path := range paths {
		set, err := eval.Open(s.ctx, path, columns...)
		if err != nil {
			return nil, err
		}
		for _, line := range set.Headings { // a first item with a fault looks like one
			s.notice(fmt.Sprintf("%s: %.60q is taken for a heading", path, line))
		}
		sets = append(sets, set)
	}
	return sets, nil
}

// noteCodesScored gives a notice if a model, which may be nil, was scored by default in a space where it does badly.
func noteCodesScored(s *session, m *model.Model) (noted bool) {
	noted = m != nil && (m.Kind().HasForms() || m.Kind() == model.Explained) && !s.given("space")
	if noted {
		s.notice("these are the scores of the codes, in which related words seldom share a term; " +
			s.flag("space", "rebuilt") + " scores the vectors that they stand for")
	}
	return noted
}

type spaceOption struct {
	Space string `choices:"sparse rebuilt" help:"take a model's words in the space NAME"`
}

func (r spaceOption) space() model.Space {
	return model.Space(max(slices.Index(model.Spaces, r.Space), 0))
}

func (r spaceOption) spaceOf(m *model.Model) (*eval.Space, error) {
	if r.space() == model.Rebuilt {
		return eval.Rebuilt(m)
	}
	return eval.Sparse(m), nil
}

// spaceOptions say how to score a model or vectors.
type spaceOptions struct {
	spaceOption
	Centre   bool `short:"center" help:"centre vectors and scale them to unit length, as encode does"`
	Restrict int  `help:"use only the N most frequent words, so that spaces compare on one vocabulary (default all)"`
	readOptions
	threadsOption
}

// openSpace opens a model or, with a nil model, vectors.
func (r spaceOptions) openSpace(s *session, f input) (space *eval.Space, m *model.Model, err error) {
	reader, m, err := s.openEither(f, r.reading(s), "centre", "words", "tensor")
	switch err = cmp.Or(err, needWords(f, m)); {
	case err != nil:
	case m != nil:
		space, err = r.spaceOf(m)
	default:
		space, err = r.readSpace(s, reader)
	}
	if err != nil {
		return nil, nil, err
	}
	if space.Reordered() {
		s.notice(nameOf(f) + ": the words do not seem to be in order of frequency, so they go by their English ranks, or else by length")
	}
	return space.Restrict(cmp.Or(r.Restrict, math.MaxInt32)), m, nil
}

// readSpace stops early if the first words are the most frequent, and --restrict wants no more.
func (r spaceOptions) readSpace(s *session, source vectors.Source) (*eval.Space, error) {
	queue, progress := stream.New(source), observe.Stage(s.progress, "read")
	words, values, err := queue.Peek(s.ctx, max(cmp.Or(r.Restrict, math.MaxInt), basis.OrderSample, wordeq.DefaultTop), progress)
	if err == nil && r.Restrict > 0 && !basis.ByFrequency(words) {
		words, values, err = queue.Peek(s.ctx, math.MaxInt, progress)
	}
	if err != nil {
		return nil, err
	}
	rows := linear.Stack(values)
	if r.Centre {
		return eval.Centred(words, rows, wordeq.DefaultTop, s.notice)
	}
	return eval.Dense(words, rows), nil
}
