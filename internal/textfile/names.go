package textfile

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// WordHeader names a column of words.
var WordHeader = Header(`(word|token|term|piece|name|label|key|type|title|text|sentence)s?|(word )?form|vocab(ulary)?`)

// WordList is words, perhaps with numbers beside them.
var WordList = Format{
	Row: "a word with the columns that the other lines have",
	Roles: map[string]*regexp.Regexp{
		"word":  WordHeader,
		"id":    IDHeader,
		"count": Header(`((word|token|raw) )?(count|freq|frequency)s?|frequencies|freq count|occurrences|n|tf|zipf|prob(ability)?`),
		"rank":  Header(`((word|freq|frequency) )?rank(ing)?|position`),
	},
	Names: 2, Free: "word",
}

// WordColumn returns the column of a list that holds its words.
func (t *Table) WordColumn() (int, error) {
	columns := t.Find("word", t.Text)
	if columns == nil { // most of the words are numbers
		columns = t.Find("word", func(column int) bool {
			return slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Width() > 1 && isText(r.Cell(column)) })
		})
	}
	if columns == nil && t.Separator != ',' { // all are, and they come before their counts
		if columns = t.Find("word", t.Numbers); len(columns) > 1 && !t.Counting(columns[0]) {
			columns = columns[:1]
		}
	}
	columns, err := t.Words(columns, 1)
	if err != nil {
		return -1, err
	}
	return columns[0], nil
}

// listed is WordColumn for a text that may just as well be whole lines.
func (t *Table) listed() (int, error) {
	const nearlyAll = 0.9 // many a sentence has a comma, or ends in a number
	column, err := t.WordColumn()
	if t.Header.Width() > 0 || t.Named("word") != nil {
		return column, err
	}
	fit := 0
	for _, r := range t.body() {
		if r.split && (t.Separator == '\t' || t.besideNumbers(r, column)) {
			fit++
		}
	}
	if float64(fit) < nearlyAll*float64(len(t.body())) {
		return -1, t.NoColumn()
	}
	return column, err
}

// besideNumbers reports whether a row has a number in each other column of numbers. Unless tabs or a
// header say that it is a table, it may have no other text.
func (t *Table) besideNumbers(r Row, word int) bool {
	for column := range min(t.Width, maxColumns) {
		cell, plain := r.Cell(column), t.Separator != '\t' && t.Header.Width() == 0 && t.Named("word") == nil
		if column != word && (t.Numbers(column) && !IsNumber(cell) || plain && !t.Numbers(column) && cell != "") {
			return false
		}
	}
	return true
}

// ParseNames returns the names of a matrix's rows, to pass through FitNames. They are whole lines,
// or the words of a table. If that has ids which number the rows, each word goes to its id.
func ParseNames(text string, choices ...string) ([]string, error) {
	names, err := Parse(text, WordList, choices, readNames)
	if _, plain := errors.AsType[NoColumnError](err); plain {
		return unquoted(Lines(text)), nil
	}
	return names, err
}

func readNames(t *Table) (names []string, err error) {
	word, err := t.listed()
	if err != nil {
		return nil, err
	}
	ids := slices.DeleteFunc(t.Find("id", t.Numbers), func(column int) bool { return column == word || !t.Counting(column) })
	// The words of a vocabulary differ. Those of "item 1" and "item 2", or of "bank|1" and "bank|2", do not.
	if t.Separator != '\t' && t.Header.Width() == 0 && t.Numbers(1-min(word, 1)) && t.Named("word") == nil &&
		(10*t.Distinct(word) < 9*len(t.Rows) || len(ids) == 0 && t.Separator == ' ' && t.Share(word, hasSpace) > 0.5) {
		return nil, t.NoColumn()
	}
	var rows []Row
	if err := t.Each(func(r Row) error {
		if t.Header.Width() == 0 && (!r.split && len(rows) == 0 || !t.besideNumbers(r, word)) {
			return ErrRow
		}
		rows, names = append(rows, r), append(names, r.Cell(word))
		return nil
	}); err != nil || len(ids) == 0 {
		return names, err
	}
	stated := t.Named("id") != nil
	id, err := t.One("id", ids)
	if err != nil {
		return nil, err
	}
	placed, falling := make([]string, len(names)+1), len(names) > 1
	end := 0
	for i, r := range rows {
		x, ok := Number(r.Cell(id))
		if !ok || int(x) > len(names) {
			return nil, &LineError{r.Line, r.quoted() + " has no id among those of the rows"}
		}
		placed[int(x)], end = names[i], max(end, int(x)+1)
		falling = falling && int(x) == len(names)-i
	}
	if falling && !stated { // gensim makes up such counts
		return nil, Ambiguous(t.Reading("id", id), t.Reading("count", id))
	}
	return placed[:end], nil
}

func hasSpace(cell string) bool { return strings.Contains(cell, " ") }

// FitNames drops what the rows have no room for: a header, the empty name before ids that start
// at 1, or all blank lines. The result may still have another length.
func FitNames(names []string, rows int) []string {
	if len(names) == rows+1 && (names[0] == "" || WordHeader.MatchString(names[0])) {
		return names[1:]
	} else if len(names) == rows || !slices.Contains(names, "") {
		return names
	}
	return FitNames(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }), rows)
}

// unquoted takes the quotes off a single column, if they are on every line or on just those that need them.
func unquoted(lines []string) []string {
	plain, needless := slices.Clone(lines), false
	bare := 0
	for i, line := range lines {
		if !strings.Contains(line, `"`) {
			bare += min(len(line), 1)
			continue
		}
		rows := split(line, '\n'+1, false)
		if len(rows) > 0 && rows[0].cells[0] == line {
			return lines
		} else if plain[i] = ""; len(rows) > 0 {
			plain[i] = rows[0].cells[0]
		}
		needless = needless || !strings.ContainsAny(plain[i], ",;\t\"")
	}
	if needless && bare > 0 {
		return lines
	}
	return plain
}

// List is words whose order and blank lines mean nothing. A line such as "apollo 11" may be one
// word or a word beside a number, and only the vocabulary can tell.
type List struct {
	Lines []string
	// Instead has the word for a line that is not itself a word, or "" if that is a heading.
	Instead map[string]string
}

// ParseList reads a JSON list of strings, a word a line, or a table with a column of words.
func ParseList(text string, choices ...string) (l List, err error) {
	if json.Unmarshal([]byte(text), &l.Lines) != nil {
		l, err = Parse(text, WordList, choices, readList)
		if _, plain := errors.AsType[NoColumnError](err); plain {
			l.Lines, err = slices.DeleteFunc(unquoted(Lines(text)), func(line string) bool { return line == "" }), nil
		}
	}
	if err == nil && len(l.Lines) == 0 {
		err = errors.New("the list has no words")
	}
	return l, err
}

func readList(t *Table) (l List, err error) {
	word, err := t.listed()
	if err != nil {
		return l, err
	}
	l.Instead = map[string]string{}
	for i, r := range t.Rows {
		l.Lines = append(l.Lines, r.Text)
		if t.Header.Width() > 0 || t.besideNumbers(r, word) {
			l.Instead[r.Text] = r.Cell(word)
		} else if i < maxHeadings && len(l.Instead) == i {
			l.Instead[r.Text] = ""
		}
	}
	if t.Separator == '\t' || t.Separator != ' ' && t.Header.Width() > 0 { // no vocabulary has such a line
		return List{Lines: l.Words(nil)}, nil
	}
	return l, nil
}

// Words returns the list as a vocabulary reads it.
func (l List) Words(vocabulary map[string]bool) (words []string) {
	for _, line := range l.Lines {
		if word, cut := l.Instead[line]; !cut || vocabulary[line] {
			words = append(words, line)
		} else if word != "" {
			words = append(words, word)
		}
	}
	return words
}
