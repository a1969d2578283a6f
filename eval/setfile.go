package eval

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

var (
	setFormat = textfile.Format{
		Row: "the four words of an analogy, or two words and a score",
		Roles: map[string]*regexp.Regexp{
			"id":      textfile.IDHeader,
			"word":    textfile.Header(`(word|w|term|col|column|question)? ([a-d]|[ab]['*12]|[ab] (star|prime))|(word|w|term|col|column|question) [1-4]|expected|answer|target`),
			"score":   textfile.Header(`((human|mean|average|gold|similarity|sim) )?(score|rating|similarity|relatedness)|sim|mean|average|gold|human( \(?mean\)?)?|sim(lex|verb) \d*`),
			"section": textfile.Header(`section|category|type|relation`),
		},
		Names: 3,
		Aside: regexp.MustCompile(`^"?(#([\s#,;|"]|$)|:([\s,;|"]|\pL\pL))`), // a comment, or the name of a section
	}
	partOfSpeech = textfile.Header(`[anvrj]|noun|verb|adj|adv`)
	digits       = regexp.MustCompile(`^[0-9]*$`)
	lastWord     = textfile.Header(`expected|answer|target`)
)

// Open reads a set of either kind: four words a line under headings such as ": family", or two
// words and a score. Choices such as "score=4" and "word=2" give columns their roles.
func Open(ctx context.Context, path string, choices ...string) (*Set, error) {
	return textfile.Read(ctx, path, func(text string) (*Set, error) {
		text = strings.ReplaceAll(asUTF8(text), "\u00a0", " ") // as in text that was copied from a page
		return textfile.Parse(text, setFormat, choices, func(t *textfile.Table) (*Set, error) {
			set := &Set{Name: path}
			return set, set.read(t)
		})
	})
}

// setColumns returns the columns of the words, in order, and that of the score, which is -1 in an analogy.
func setColumns(t *textfile.Table) (words []int, score int, err error) {
	words, scores := t.Find("word", t.Text), t.Find("score", t.Numbers)
	if t.Named("score") == nil && len(words) > 1 {
		// Row numbers are no score, but one that follows the words directly may look like them.
		scores = slices.DeleteFunc(scores, func(column int) bool { return column != words[1]+1 && t.Counting(column) })
		if len(scores) > 1 && scores[0] < words[0] && t.Share(scores[0], digits.MatchString) == 1 && t.Variety(scores[0]) == 1 {
			scores = scores[1:] // ids, or what a filter left of the row numbers
		}
		if t.Named("word") == nil && len(words) > 2 && t.Share(words[2], partOfSpeech.MatchString) == 1 && slices.Contains(scores, words[2]+1) {
			return words[:2], words[2] + 1, nil // SimLex and SimVerb
		}
	}
	if len(words) >= 4 && (len(scores) == 0 || t.Named("score") == nil && (t.Named("word") != nil || scores[len(scores)-1] < words[0])) {
		words, err = t.Words(words, 4)
		if t.Header.Width() > 0 {
			slices.SortStableFunc(words, func(a, b int) int { return strings.Compare(place(t.Header.Cell(a)), place(t.Header.Cell(b))) })
		}
		return words, -1, err
	}
	if len(words) > 2 && words[0]+1 == words[1] && words[1]+1 < words[2] {
		words = words[:2] // later text is a note
	}
	score, err = t.One("score", scores)
	if err == nil {
		words, err = t.Words(words, 2)
	} else if t.Separator == ',' && len(scores) == 2 && t.Share(scores[0], digits.MatchString)+t.Share(scores[1], digits.MatchString) == 2 {
		err = fmt.Errorf("%w, unless that is one score with a decimal comma, which needs quotes or a point", err)
	}
	return words, score, err
}

// place sorts the headers of an analogy's words. Unknown ones stay as they are.
func place(header string) string {
	if lastWord.MatchString(header) || !setFormat.Roles["word"].MatchString(header) {
		return "~"
	}
	return fold(header)
}

func (set *Set) read(t *textfile.Table) error {
	words, score, err := setColumns(t)
	if err != nil {
		return err
	}
	set.Kind, t.Row = Similarity, "two words and a score"
	if score < 0 {
		set.Kind, t.Row = Analogy, "four words"
	}
	sectionColumn, _ := t.One("section", t.Named("section"))
	section, numbers := 0, map[string]int{}
	err = t.Each(func(r textfile.Row) error {
		for len(t.Asides) > 0 && t.Asides[0].Line < r.Line {
			name, isSection := strings.CutPrefix(strings.Trim(t.Asides[0].Text, `"`), ":")
			t.Asides = t.Asides[1:]
			if !isSection || score >= 0 {
				continue
			}
			if section == 0 && len(set.items) == 1 { // a title of four words
				set.Headings = []string{strings.Join(set.items[0].words, " ")}
				set.items = nil
			}
			section = set.sectionNumber(numbers, strings.Trim(name, " \t,;|\""))
		}
		var it item
		for _, column := range words {
			it.words = append(it.words, r.Cell(column))
		}
		var scored bool
		it.score, scored = textfile.Number(r.Cell(score))
		switch {
		case slices.Contains(it.words, "") || score >= 0 && !scored:
			if strings.HasPrefix(r.Text, "#") {
				return nil
			}
			return textfile.ErrRow
		case t.Separator == ',' && score == t.Width-1 && textfile.IsNumber(r.Cell(score)+","+r.Cell(score+1)) && r.Cell(score+1) != "":
			return errors.New("the score seems to have a decimal comma; write it as in 7.35")
		case score < 0 && sectionColumn >= 0:
			section = set.sectionNumber(numbers, r.Cell(sectionColumn))
		}
		it.section = section
		set.items = append(set.items, it)
		return nil
	})
	for _, r := range t.Headings {
		set.Headings = append(set.Headings, r.Text)
	}
	return err
}

// sectionNumber returns the number of a section, which may be new.
func (set *Set) sectionNumber(numbers map[string]int, name string) int {
	if numbers[fold(name)] == 0 {
		set.sections = append(set.sections, name)
		numbers[fold(name)] = len(set.sections)
	}
	return numbers[fold(name)]
}
