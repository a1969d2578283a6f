package eval

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/sheet"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/internal/textfile"
)

//go:embed form.html
var form string

// WriteForm writes a page that asks the questions and saves the answers. It holds no key.
func WriteForm(w io.Writer, questions []Question) error {
	page := template.Must(template.New("form").Funcs(template.FuncMap{"printable": spelling.Printable}).Parse(form))
	return page.Execute(w, questions)
}

// WriteQuestions writes the questions and their key as CSV.
func WriteQuestions(w io.Writer, questions []Question) error {
	rows := [][]string{strings.Fields("question word1 word2 word3 word4 word5 intruder dimension hint")}
	for _, q := range questions {
		rows = append(rows, slices.Concat([]string{strconv.Itoa(q.Number)}, q.Words,
			[]string{q.Intruder, spelling.Printable(q.Dimension), spelling.Printable(q.Hint)}))
	}
	return sheet.Write(w, rows)
}

var sheetFormat = textfile.Format{
	Row: "a question as wordeq intrusion make writes it",
	Roles: map[string]*regexp.Regexp{
		"question": textfile.Header(`question( (number|no\.?|id))?`), "answer": textfile.Header(`answer|choice|response`),
		"intruder": textfile.Header(`intruder`), "dimension": textfile.Header(`dimension`), "hint": textfile.Header(`hint`),
		"option": textfile.Header(`word [1-5]`),
	},
	Names: 2,
}

// The errors of ReadAnswers for a file that is no sheet to grade.
var (
	ErrKey       = errors.New("this is a key, not a sheet of answers")
	ErrNoAnswers = errors.New("no question is answered")
)

// ReadQuestions reads what WriteQuestions wrote, perhaps as a spreadsheet saved it again.
func ReadQuestions(ctx context.Context, path string) ([]Question, error) {
	return textfile.Read(ctx, path, func(text string) ([]Question, error) {
		return textfile.Parse(spelling.AsUTF8(text), sheetFormat, nil, readKey)
	})
}

func readKey(t *textfile.Table) (questions []Question, err error) {
	numbers := t.Find("question", func(column int) bool { return t.Numbers(column) && t.Text(column+1) })
	number, err := t.One("question", numbers[:min(len(numbers), 1)])
	if err != nil {
		return nil, err
	}
	// With no header, the columns stand as they were written.
	cells := func(r textfile.Row, role string, first, last int) (cells []string) {
		for _, column := range t.Find(role, func(column int) bool { return number+first <= column && column <= number+last }) {
			cells = append(cells, sheet.Text(r.Cell(column)))
		}
		return cells
	}
	seen := map[int]bool{}
	err = t.Each(func(r textfile.Row) error {
		cell := func(role string, place int) string { return cmp.Or(cells(r, role, place, place)...) }
		q := Question{questionNumber(r.Cell(number)), cells(r, "option", 1, Choices), cell("intruder", Choices+1), cell("dimension", Choices+2), cell("hint", Choices+3)}
		if q.Number == 0 || len(q.Words) != Choices || slices.Contains(q.Words, "") || !q.offers(q.Intruder) {
			return textfile.ErrRow
		} else if seen[q.Number] {
			return fmt.Errorf("question %d comes twice", q.Number)
		}
		questions, seen[q.Number] = append(questions, q), true
		return nil
	})
	return questions, err
}

func (q Question) offers(word string) bool {
	return slices.ContainsFunc(q.Words, func(other string) bool { return spelling.Fold(other) == spelling.Fold(word) })
}

// questionNumber is 0 for a cell that holds none.
func questionNumber(cell string) int {
	if x, ok := textfile.Number(cell); ok && x >= 1 && x <= math.MaxInt32 && x == math.Trunc(x) {
		return int(x)
	}
	return 0
}

// ReadAnswers reads a table of questions' numbers and the chosen words. A number with no word is
// a question that was skipped. Choices such as "answer=3" give columns their roles.
func ReadAnswers(ctx context.Context, path string, questions []Question, choices ...string) ([]Answer, error) {
	format, places := sheetFormat, map[int]int{}
	format.Row = "a question's number and a word"
	for i, q := range questions {
		places[q.Number] = i
	}
	answers, err := textfile.Read(ctx, path, func(text string) ([]Answer, error) {
		return textfile.Parse(spelling.AsUTF8(text), format, choices, func(t *textfile.Table) ([]Answer, error) {
			if t.Named("answer") == nil && t.Width > Choices {
				if _, err := textfile.Parse(spelling.AsUTF8(text), sheetFormat, nil, readKey); err == nil {
					return nil, ErrKey
				}
			}
			return readSheet(t, questions, places)
		})
	})
	if errors.Is(err, textfile.ErrEmpty) {
		err = fmt.Errorf("%s: %w", path, ErrNoAnswers)
	}
	return answers, err
}

// LastAnswers keeps one answer to each question of a sheet: the last, which may correct the others.
func LastAnswers(sheet []Answer) (answers []Answer) {
	seen := map[int]bool{}
	for _, a := range slices.Backward(sheet) {
		if !seen[a.Question] {
			answers, seen[a.Question] = append(answers, a), true
		}
	}
	slices.Reverse(answers)
	return answers
}

func readSheet(t *textfile.Table, questions []Question, places map[int]int) (answers []Answer, err error) {
	numbers := t.Find("question", t.Numbers)
	words := t.Find("answer", func(column int) bool { return !t.Numbers(column) })
	if len(t.Rows) == 0 || len(numbers) == 1 && len(words) == 0 && t.Width == 1 {
		return nil, ErrNoAnswers
	}
	// Other columns, such as a name or a time, do not pair up as a question and one of its words.
	pair := func(number, word int) bool {
		return slices.ContainsFunc(t.Rows, func(r textfile.Row) bool {
			place, ok := places[questionNumber(r.Cell(number))]
			return ok && questions[place].offers(r.Cell(word))
		})
	}
	if len(numbers)*len(words) > 1 {
		words = slices.DeleteFunc(words, func(word int) bool { return !slices.ContainsFunc(numbers, func(n int) bool { return pair(n, word) }) })
		numbers = slices.DeleteFunc(numbers, func(n int) bool { return len(words) > 0 && !pair(n, words[0]) })
	}
	number, err := t.One("question", numbers)
	if err != nil {
		return nil, err
	}
	word, err := t.One("answer", words)
	if err != nil {
		return nil, err
	}
	err = t.Each(func(r textfile.Row) error {
		n, chosen := questionNumber(r.Cell(number)), r.Cell(word)
		switch place, ok := places[n]; {
		case n == 0:
			return textfile.ErrRow
		case !ok:
			return fmt.Errorf("there is no question %d", n)
		case chosen == "":
		case !questions[place].offers(chosen):
			return fmt.Errorf("%.40q is none of the words of question %d: %s", chosen, n, strings.Join(questions[place].Words, ", "))
		default:
			answers = append(answers, Answer{place, chosen})
		}
		return nil
	})
	if err == nil && len(answers) == 0 {
		err = ErrNoAnswers
	}
	return answers, err
}
