package eval

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/sheet"
	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/model"
)

//go:embed form.html
var form string

// WriteForm writes a page that asks the questions and saves the answers. It holds no key.
func WriteForm(w io.Writer, questions []Question) error {
	page, err := template.New("form").Funcs(template.FuncMap{"printable": model.Printable}).Parse(form)
	if err != nil {
		return err
	}
	return page.Execute(w, questions)
}

// WriteQuestions writes the questions and their key as CSV.
func WriteQuestions(w io.Writer, questions []Question) error {
	rows := [][]string{strings.Fields("question word1 word2 word3 word4 word5 intruder dimension hint")}
	for _, q := range questions {
		rows = append(rows, slices.Concat([]string{strconv.Itoa(q.Number)}, q.Words,
			[]string{q.Intruder, model.Printable(q.Dimension), model.Printable(q.Hint)}))
	}
	return sheet.Write(w, rows)
}

// ReadQuestions reads what WriteQuestions wrote, perhaps as a spreadsheet saved it again.
func ReadQuestions(ctx context.Context, path string) ([]Question, error) {
	cut := func(row []string) (q Question, ok bool) {
		if len(row) < Choices+3 {
			return q, false
		}
		q = Question{questionNumber(row[0]), row[1 : 1+Choices], row[1+Choices], sheet.Text(row[2+Choices]), ""}
		if slices.Contains(row[3+Choices:], row[2+Choices]) {
			q.Hint = q.Dimension
		}
		return q, q.Number > 0 && q.offers(q.Intruder)
	}
	var questions []Question
	seen := map[int]bool{}
	err := readRows(ctx, path, "a question as wordeq intrusion make writes it", cut, func(q Question) error {
		if seen[q.Number] {
			return fmt.Errorf("question %d comes twice", q.Number)
		}
		questions, seen[q.Number] = append(questions, q), true
		return nil
	})
	return questions, err
}

func (q Question) offers(word string) bool {
	return slices.ContainsFunc(q.Words, func(other string) bool { return fold(other) == fold(word) })
}

// questionNumber is 0 for a cell that holds none.
func questionNumber(cell string) int {
	if x, ok := parseNumber(cell); ok && x >= 1 && x <= math.MaxInt32 && x == math.Trunc(x) {
		return int(x)
	}
	return 0
}

// ReadAnswers reads a question's number and the chosen word from each line, among any other
// cells. A number with no word is a question that was skipped.
func ReadAnswers(ctx context.Context, path string, questions []Question) (answers []Answer, err error) {
	places := map[int]int{}
	for i, q := range questions {
		places[q.Number] = i
	}
	cut := func(row []string) (a Answer, ok bool) {
		row = append(row, "")
		for k, cell := range row[:len(row)-1] {
			if a = (Answer{questionNumber(cell), row[k+1]}); a.Question > 0 && questionNumber(a.Word) == 0 {
				if a.Word == "" && k > 0 && questions[places[a.Question]].offers(row[k-1]) {
					a.Word = row[k-1]
				}
				return a, true
			}
		}
		return a, false
	}
	err = readRows(ctx, path, "a question's number and a word", cut, func(a Answer) error {
		switch place, ok := places[a.Question]; {
		case !ok:
			return fmt.Errorf("there is no question %d", a.Question)
		case a.Word == "":
		case !questions[place].offers(a.Word):
			return fmt.Errorf("%.40q is none of the words of question %d: %s", a.Word, a.Question, strings.Join(questions[place].Words, ", "))
		default:
			answers = append(answers, Answer{place, a.Word})
		}
		return nil
	})
	if err == nil && len(answers) == 0 {
		err = fmt.Errorf("%s: no question is answered", path)
	}
	return answers, err
}

// readRows gives take each row of a table below its headings. The header may come again,
// since people join their files.
func readRows[T any](ctx context.Context, path, description string, cut func(row []string) (T, bool), take func(T) error) error {
	_, err := textfile.Read(ctx, path, func(text string) (taken int, _ error) {
		lines := textfile.Lines(asUTF8(text))
		separator, _ := textfile.Layout(lines, []struct{}{{}}, func(_ struct{}, row []string) bool {
			_, ok := cut(row)
			return ok
		})
		belowHeader := false
		for i, line := range lines {
			row := textfile.Cells(line, separator)
			value, ok := cut(row)
			switch {
			case ok:
				if err := take(value); err != nil {
					return 0, fmt.Errorf("line %d: %w", i+1, err)
				}
				taken++
			case slices.ContainsFunc(row, func(cell string) bool { return strings.EqualFold(cell, "question") }):
				belowHeader = true
			case len(row) == 0 || taken == 0 && !belowHeader && questionNumber(row[0]) == 0:
			default:
				return 0, fmt.Errorf("line %d: %.60q is not %s", i+1, line, description)
			}
		}
		if taken == 0 {
			return 0, fmt.Errorf("no line is %s", description)
		}
		return taken, nil
	})
	return err
}
