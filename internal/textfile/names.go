package textfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// Many a sentence has a comma or ends in a number, so in a list such a share of the lines must.
const nearlyAll = 0.9

// WordHeader names a column of words.
var WordHeader = Header(`(word|token|term|piece|name|key|title|text|sentence)s?|(word )?form|vocab(ulary)?`)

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
		columns = t.Find("word", t.Numbers)
		if len(columns) > 1 && !t.Counting(columns[0]) {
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
		return -1, t.noColumn()
	}
	return column, err
}

// declared reports whether tabs, a header or a choice say that the text is a table.
func (t *Table) declared() bool {
	return t.Separator == '\t' || t.Header.Width() > 0 || slices.Contains(t.roles, "word")
}

// besideNumbers reports whether a row has a number in each other column of numbers and, unless the
// table is declared, no other text.
func (t *Table) besideNumbers(r Row, word int) bool {
	for column := range min(t.Width, maxColumns) {
		if column == word {
			continue
		}
		if cell, numbers := r.Cell(column), t.Numbers(column); numbers && !IsNumber(cell) || !numbers && cell != "" && !t.declared() {
			return false
		}
	}
	return true
}

// ParseNames returns the names of a matrix's rows, to pass through FitNames. They are whole lines,
// or the words of a table. If that has ids which number the rows, each word goes to its id.
func ParseNames(text string, choices ...string) ([]string, error) {
	names, err := Parse(text, WordList, choices, readNames)
	if IsNoTable(err) {
		return unquoted(text), nil
	}
	return names, err
}

func readNames(t *Table) (names []string, err error) {
	word, err := t.listed()
	if err != nil {
		return nil, err
	}
	ids := slices.DeleteFunc(t.Find("id", t.Numbers), func(column int) bool { return column == word || !t.numbersRows(column) })
	// The words of a vocabulary differ, and few have spaces. "item 1" and "item 2" are whole names, and so is "Toy Story 1995".
	if !t.declared() && t.Numbers(1-min(word, 1)) && (!t.Varies(word) || len(ids) == 0 && t.Separator == ' ' && t.Share(word, hasSpace) > 0.5) {
		return nil, t.noColumn()
	}
	stated := t.Named("id") != nil
	id := -1
	if len(ids) > 0 {
		id, err = t.One("id", ids)
		if err != nil {
			return nil, err
		}
	}
	falling := id >= 0 && !stated
	last := math.MaxInt
	names = make([]string, 0, len(t.Rows))
	err = t.Each(func(r Row) error {
		row, ok := t.rowOf(r.Cell(id))
		switch {
		case t.Header.Width() == 0 && (!r.split && len(names) == 0 || !t.besideNumbers(r, word)) || id >= 0 && !ok:
			return ErrRow
		case id < 0:
			row = len(names)
		case row < len(names) && names[row] != "":
			return fmt.Errorf("%.40q and %.40q both have the id %d", names[row], r.Cell(word), row)
		}
		names = append(names, make([]string, max(row+1-len(names), 0))...)
		names[row] = r.Cell(word)
		falling = falling && 0 < row && row < last
		last = row
		return nil
	})
	if err == nil && falling && len(t.Rows) > 1 { // gensim makes up counts that run down to 1
		return nil, Ambiguous(t.Reading("id", id), t.Reading("count", id))
	}
	return names, err
}

// rowOf reads an id. A few may be unused.
func (t *Table) rowOf(cell string) (int, bool) {
	id, ok := Number(cell)
	return int(id), ok && id >= 0 && id <= float64(len(t.Rows)+len(t.Rows)/10) && id == math.Trunc(id)
}

// numbersRows reports whether nearly all rows have an id of their own. It looks at them all, since
// the counts of a large corpus differ for many thousands of words.
func (t *Table) numbersRows(column int) bool {
	taken := make([]bool, 2*len(t.Rows)+1)
	allowed := len(t.body()) / 10
	for _, r := range t.body() {
		row, ok := t.rowOf(r.Cell(column))
		switch {
		case ok && !taken[row]:
			taken[row] = true
		case allowed == 0:
			return false
		default:
			allowed--
		}
	}
	return len(t.body()) > 0
}

func hasSpace(cell string) bool { return strings.Contains(cell, " ") }

// FitNames drops what the rows have no room for: a header, the empty name before ids that start
// at 1, or all blank lines. The result may still have another length.
func FitNames(names []string, rows int) []string {
	if len(names) == rows+1 && (names[0] == "" || WordHeader.MatchString(names[0])) {
		return names[1:]
	}
	if len(names) == rows || !slices.Contains(names, "") {
		return names
	}
	return FitNames(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" }), rows)
}

// unquoted takes the quotes off a single column, if they are on every line or on just those that need them.
func unquoted(text string) []string {
	const none = '\v' // a separator that no list has
	lines := Lines(text)
	if !strings.Contains(text, `"`) || slices.Contains(lines, `"`) {
		return lines
	}
	plain := make([]string, len(lines))
	var bare, needless, bareSpace, quotedForSpace bool
	for _, r := range splitRows(withLineFeeds(text), none, false) {
		cell := strings.Join(r.Cells, string(none))
		switch {
		case !strings.Contains(r.Text, `"`):
			cell, bare = r.Text, true
			bareSpace = bareSpace || strings.Contains(cell, " ")
		case Trim(cell) == r.Text:
			return lines
		case strings.ContainsAny(cell, ",;\t\""):
		case strings.Contains(cell, " "): // as where a space is the separator
			quotedForSpace = true
		default:
			needless = true
		}
		plain[r.Line-1] = cell
	}
	if bare && needless || bareSpace && quotedForSpace {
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
		if IsNoTable(err) {
			l.Lines, err = slices.DeleteFunc(unquoted(text), func(line string) bool { return line == "" }), nil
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

var likelyHeader = Header(`(word|token|term)s?|vocab(ulary)?`)

// NoteHeader tells notice, which may be nil, of a first word that may be the name of the list's only column.
func (l List) NoteHeader(notice func(string)) {
	if notice != nil && len(l.Lines) > 1 && likelyHeader.MatchString(l.Lines[0]) {
		notice(fmt.Sprintf("the first line, %q, is read as a word; remove it if it is a heading", l.Lines[0]))
	}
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
