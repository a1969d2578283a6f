package eval

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/internal/textfile"
)

var (
	setFormat = textfile.Format{
		Row: "the four words of an analogy, or two words and a score",
		Roles: map[string]*regexp.Regexp{
			"id":      textfile.IDHeader,
			"word":    textfile.Header(`(word|w|term|col|column|question)? ([a-d]|[ab]['*12]|[ab] (star|prime))|(word|w|term|col|column|question) [1-4]|expected|answer|target`),
			"score":   textfile.Header(`((human|mean|average|avg|gold|similarity|sim) )?(score|rating|similarity|relatedness)|sim|mean|average|gold|human( \(?mean\)?)?|sim(lex|verb) \d*`),
			"rating":  textfile.Header(`(annotator|rater|judge|subject|participant|rating) \d+`),
			"section": textfile.Header(`section|category|type|relation`),
		},
		Names: 3,
		Aside: regexp.MustCompile(`^"?(#([\s#,;|"]|$|\D*$)|:([\s,;|"]|\pL\pL))`), // a comment, or the name of a section
	}
	partOfSpeech = textfile.Header(`[anvrj]|noun|verb|adj|adv`)
	lastWord     = textfile.Header(`expected|answer|target`)
)

// Open reads a set of either kind: four words a line under headings such as ": family", or two
// words and a score. Choices such as "score=4" and "word=2" give columns their roles.
func Open(ctx context.Context, path string, choices ...string) (*Set, error) {
	return textfile.Read(ctx, path, func(text string) (*Set, error) {
		text = strings.ReplaceAll(spelling.AsUTF8(text), "\u00a0", " ") // as in text that was copied from a page
		return textfile.Parse(text, setFormat, choices, func(t *textfile.Table) (*Set, error) {
			set := &Set{Name: path}
			return set, set.read(t)
		})
	})
}

// setColumns returns the columns of the words, in order, and those whose mean is the score. An analogy has none.
func setColumns(t *textfile.Table) (words, scores []int, err error) {
	words, scores = t.Find("word", t.Text), t.Find("score", t.Numbers)
	if t.Named("score") == nil && len(words) > 1 {
		// Ids are no score, but one that follows the words directly may look like them.
		scores = slices.DeleteFunc(scores, func(column int) bool {
			isFilteredIndex := column == 0 && len(scores) > 1 && t.Share(0, textfile.IsDigits) == 1 && t.Variety(0) == 1
			return isFilteredIndex || column != words[1]+1 && t.HoldsIDs(column)
		})
		if t.Named("word") == nil && len(words) > 2 && t.Share(words[2], partOfSpeech.MatchString) == 1 && slices.Contains(scores, words[2]+1) {
			return words[:2], []int{words[2] + 1}, nil // SimLex and SimVerb
		}
	}
	switch {
	case t.Named("score") == nil && t.Named("rating") != nil:
		scores = t.Named("rating")
	case len(words) >= 4 && (len(scores) == 0 || t.Named("score") == nil && (t.Named("word") != nil || scores[len(scores)-1] < words[0])):
		words, err = t.Words(words, 4)
		slices.SortStableFunc(words, func(a, b int) int { return strings.Compare(place(t.Header.Cell(a)), place(t.Header.Cell(b))) })
		return words, nil, err
	case len(scores) > 2 && len(words) > 1:
		return nil, nil, fmt.Errorf("%w; rating takes the mean of its columns",
			textfile.Ambiguous(t.Reading("score", scores[0]), t.Reading("score", scores[1]), t.Reading("rating", scores...)))
	default:
		if _, err := t.One("score", scores); err != nil && len(words) > 1 {
			if t.Separator == ',' && len(scores) == 2 && t.Share(scores[0], textfile.IsDigits)+t.Share(scores[1], textfile.IsDigits) == 2 {
				err = fmt.Errorf("%w, unless that is one score with a decimal comma, which needs quotes or a point", err)
			}
			return nil, nil, err
		}
	}
	if len(words) > 2 && words[0]+1 == words[1] && words[1]+1 < words[2] {
		words = words[:2] // later text is a note
	}
	words, err = t.Words(words, 2)
	return words, scores, err
}

// place sorts the headers of an analogy's words. Unknown ones stay as they are.
func place(header string) string {
	if lastWord.MatchString(header) || !setFormat.Roles["word"].MatchString(header) {
		return "~"
	}
	return spelling.Fold(header)
}

func (set *Set) read(t *textfile.Table) error {
	words, scores, err := setColumns(t)
	if err != nil {
		return err
	}
	set.Kind, t.Row = Analogy, "four words"
	if scores != nil {
		set.Kind, t.Row = Similarity, "two words and a score"
		// HyperLex ends in any number of ratings. Between commas, a score with no point may have a decimal comma.
		hasPoint := func(cell string) bool { return strings.Contains(cell, ".") }
		t.Ragged = t.Ragged || t.Header.Cells != nil && scores[0] < t.Width-1 && (t.Separator != ',' || t.Share(scores[0], hasPoint) > 0)
	}
	for _, r := range t.Headings {
		set.Headings = append(set.Headings, r.Text)
	}
	sectionColumn, _ := t.One("section", t.Named("section"))
	section, numbers := "", map[string]int{}
	return t.Each(func(r textfile.Row) error {
		for ; len(t.Asides) > 0 && t.Asides[0].Line < r.Line; t.Asides = t.Asides[1:] {
			if name, isSection := strings.CutPrefix(strings.Trim(t.Asides[0].Text, `"`), ":"); isSection {
				section = strings.Trim(name, " \t,;|\"")
			}
		}
		var it item
		for _, column := range words {
			it.words = append(it.words, r.Cell(column))
		}
		it.score = meanRating(r, scores)
		if slices.Contains(it.words, "") || scores != nil && math.IsNaN(it.score) {
			return textfile.ErrRow
		}
		if name := cmp.Or(r.Cell(sectionColumn), section); scores == nil && name != "" {
			if numbers[spelling.Fold(name)] == 0 {
				set.sections = append(set.sections, name)
				numbers[spelling.Fold(name)] = len(set.sections)
			}
			it.section = numbers[spelling.Fold(name)]
		}
		set.items = append(set.items, it)
		return nil
	})
}

// meanRating leaves out blank cells. It is NaN if all are blank or one is no number, and 0 with no columns.
func meanRating(r textfile.Row, columns []int) (mean float64) {
	filled := slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return r.Cell(column) == "" })
	for _, column := range filled {
		x, ok := textfile.Number(r.Cell(column))
		if !ok {
			return math.NaN()
		}
		mean += x
	}
	if columns == nil {
		return 0
	}
	return mean / float64(len(filled))
}
