package main

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

const (
	defaultCount = 10
	mostReasons  = 5 // terms beside a neighbour
)

var similarCommand = command{
	usage:   "similar MODEL.npz WORD",
	summary: "list a word's neighbours, with the terms that they share",
	about: `Words are ranked by the cosine of their rebuilt vectors or, with --space sparse and in a
forest, of their codes. A shared term has the same sign in both equations.
With --vectors they are ranked as a search engine would, by their raw vectors, and each
has the terms that contribute most to its cosine. --query then takes the place of WORD.`,
	examples: `
wordeq similar en.npz carbon
wordeq similar en.npz "walking - walk + swim" -n 5 --json
wordeq similar sentences.npz --vectors sentences.npy --query query.npy`,
	request: &similarRequest{Count: defaultCount},
}

type similarRequest struct {
	Model modelFile `use:"operand"`
	Rows  []string  `use:"optional operand"`
	Count int       `short:"n" python:"n" help:"list N words"`
	Space string    `choices:"rebuilt sparse" help:"compare the words in the space NAME"`
	queryOptions
}

func (r *similarRequest) run(s *session) error {
	if r.count(s, r.Rows) != 1 {
		return usagef("similar takes one word, one sum in quotes, or %s", s.flag("query"))
	}
	if s.given("vectors") {
		return r.byRawVectors(s)
	}
	space := r.Model.Space
	if r.Space == "sparse" {
		space = search.NewSparse(space.Model)
	}
	q, err := space.Find(r.Rows[0])
	if err != nil {
		return err
	}
	neighbours := space.Nearest(q, r.Count)
	if len(neighbours) == 0 {
		s.notice(fmt.Sprintf("no word is near %q, which has %d terms", q.Word, len(q.Terms)))
	}
	return s.result(neighbours, neighbourLines(q.Word, neighbours)...)
}

func (r *similarRequest) byRawVectors(s *session) error {
	if len(r.Rows) > 0 && r.Vectors.path == "-" {
		return usagef("the vectors are read twice, so they cannot come from standard input")
	}
	silent := r.reading(s)
	silent.Notice = nil // the second reading gives the notices
	queries, err := r.findQueries(s, r.Model.Model, r.Rows, silent)
	if err != nil {
		return err
	}
	raw, err := r.openRaw(s, r.Vectors, r.reading(s), r.Model.Model)
	if err != nil {
		return err
	}
	matches, err := explain.Similar(s.ctx, r.Model.Model, raw, queries[0], r.Count, s.notice)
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
		if r.Model.Kind() == model.Explained {
			table[i].word = withNumber(match.Row, table[i].word)
		}
	}
	return s.result(matches, layOutNeighbours(table)...)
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
