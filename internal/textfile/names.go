package textfile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// wholeLines is the choice that a list is no table.
const wholeLines = "word=line"

// WordHeader names a column of words.
var WordHeader = Header(`(word|token|term|piece|name|key|title|text|sentence)s?|(word )?form|vocab(ulary)?`)

// WordList is words, perhaps with numbers beside them.
var WordList = Format{
	Row: "a word with the columns that the other lines have",
	Roles: map[string]*regexp.Regexp{
		"word":  WordHeader,
		"id":    IDHeader,
		"count": Header(`((word|token|raw) )?(count|freq|frequency)s?( \d{4})?|frequencies|freq count|occurrences|n|tf|zipf|prob(ability)?`),
		"rank":  Header(`((word|freq|frequency) )?rank(ing)?|position`),
	},
	Names: 2,
}

// WordColumn returns the column of a list that holds its words.
func (t *Table) WordColumn() (int, error) {
	columns := t.Find("word", t.Text)
	if len(columns) == 0 { // most of the words are numbers
		columns = t.Find("word", func(column int) bool { return t.Share(column, isText) > 0 })
	}
	if len(columns) == 0 && t.Separator != ',' { // all are, and they come before their counts
		columns = t.Find("word", t.Numbers)
		if len(columns) > 1 && !t.HoldsIDs(columns[0]) {
			columns = columns[:1]
		}
	}
	columns, err := t.Words(columns, 1)
	if err != nil {
		return -1, err
	}
	return t.One("word", columns)
}

// ParseNames returns the names of a matrix's rows: whole lines, or the words of a table. If that has
// ids, each word goes to its id, and an unused id has "". Notice may be nil.
func ParseNames(text string, notice func(string), choices ...string) ([]string, error) {
	return parseWords(text, notice, choices, true)
}

// ReadList reads a JSON list of strings, a word a line, or a table with a column of words. Notice may be nil.
func ReadList(ctx context.Context, path string, notice func(string), choices ...string) ([]string, error) {
	return Read(ctx, path, func(text string) ([]string, error) { return ParseList(text, notice, choices...) })
}

var likelyHeader = Header(`(word|token|term)s?|vocab(ulary)?`)

// ParseList is [ReadList] for a text.
func ParseList(text string, notice func(string), choices ...string) (words []string, err error) {
	if json.Unmarshal([]byte(text), &words) != nil {
		words, err = parseWords(text, notice, choices, false)
		words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	}
	if len(words) == 0 {
		return nil, cmp.Or(err, errors.New("the list has no words"))
	}
	if len(words) > 1 && likelyHeader.MatchString(words[0]) {
		Format{Notice: notice}.notice("the first line, %q, is read as a word; remove it if it is a heading", words[0])
	}
	return words, err
}

var besideNumber = regexp.MustCompile(`\D.*[ ,;|][\d.]+$|^\d+[ ,;|].*\D`)

func parseWords(text string, notice func(string), choices []string, placeByID bool) ([]string, error) {
	if slices.Contains(choices, wholeLines) {
		return unquote(Lines(text)), nil
	}
	format := WordList
	format.Notice = notice
	names, err := Parse(text, format, choices, func(t *Table) ([]string, error) { return t.names(placeByID) })
	if !IsNoTable(err) {
		return names, err
	}
	lines := Lines(text)
	if !slices.ContainsFunc(lines[len(lines)/2:], func(line string) bool { return line != "" && !besideNumber.MatchString(line) }) {
		format.notice("each line, such as %.40q, is read whole; if it has several columns, add a header or put tabs between them", lines[len(lines)-1])
	}
	return unquote(lines), nil
}

// names reads a list that is a table: one with tabs, a header, a chosen column, or CSV's numbers. With none
// of them, every line must be one word and one number, and the numbers falling counts or all the ids.
func (t *Table) names(placeByID bool) ([]string, error) {
	declared := t.Separator == '\t' || t.Width == 1 || len(t.Named("")) < t.Width || t.Separator != ' ' && (t.Header.Cells != nil || t.isCSV())
	if t.Separator == ' ' && t.Header.Cells != nil && !t.Numbers(0) && !t.Numbers(t.Width-1) {
		declared = false // the phrase "word count" in a list of phrases
	}
	word, err := t.WordColumn()
	ids := t.Find("id", t.HoldsIDs)
	switch {
	case !declared && (err != nil || !t.isWordsAndNumbers(word) || len(ids) == 0 && !slices.ContainsFunc(t.Named(""), t.Falls)):
		return nil, t.noColumn()
	case !declared && len(ids) == 1 && t.Falls(ids[0]):
		return nil, Ambiguous(t.Reading("id", ids[0]), t.Reading("count", ids[0]), fmt.Sprintf("%s (as in %.20q)", wholeLines, t.Rows[0].Text))
	case err != nil:
		return nil, err
	case placeByID && len(ids) == 1 && t.Named("id") == nil && t.Falls(ids[0]): // gensim makes up counts that fall to 1
		return nil, Ambiguous(t.Reading("id", ids[0]), t.Reading("count", ids[0]))
	}
	id := -1
	if ids = slices.DeleteFunc(ids, func(column int) bool { return !placeByID || !t.HoldsIDs(column) }); len(ids) > 0 {
		if id, err = t.One("id", ids); err != nil {
			return nil, err
		}
	}
	names := make([]string, 0, len(t.Rows))
	err = t.Each(func(r Row) error {
		row, ok := t.rowOf(r.Cell(id))
		switch {
		case id < 0:
			row = len(names)
		case !ok:
			return ErrRow
		case row < len(names) && names[row] != "":
			return fmt.Errorf("%.40q and %.40q both have the id %d", names[row], r.Cell(word), row)
		}
		names = append(names, make([]string, max(row+1-len(names), 0))...)
		names[row] = r.Cell(word)
		return nil
	})
	return names, err
}

// isCSV reports whether nearly all lines have a word of their own, and a number with no space beside it, which no name would.
func (t *Table) isCSV() bool {
	fit := 0
	for _, r := range t.Rows {
		if slices.ContainsFunc(r.Cells, IsDigits) && slices.ContainsFunc(r.Cells, isText) && !strings.Contains(r.Text, string(t.Separator)+" ") {
			fit++
		}
	}
	varies := func(column int) bool { return t.Text(column) && t.Variety(column) >= nearlyAll }
	return t.Separator != '|' && len(t.Rows) > 1 && float64(fit) >= nearlyAll*float64(len(t.Rows)) && len(t.Find("word", varies)) > 0
}

// isWordsAndNumbers is false for "item 1" and "item 2", since the words of a vocabulary differ. A long
// list may have more numbers, and a few lines that do not fit, which are then errors.
func (t *Table) isWordsAndNumbers(word int) bool {
	const long = 100
	misfits := 0
	for _, r := range t.Rows {
		for column := range max(r.Width(), t.Width) {
			if column != word && (column >= t.Width || !IsNumber(r.Cell(column))) {
				misfits++
				break
			}
		}
	}
	return len(t.Rows) > 1 && misfits <= len(t.Rows)/long && (t.Width == 2 || len(t.Rows) >= long) && t.Variety(word) >= nearlyAll
}

// Falls reports whether a column's numbers could be the counts of words, the most frequent first.
func (t *Table) Falls(column int) bool {
	counts := slices.DeleteFunc(t.Counts(column), math.IsNaN)
	slices.Reverse(counts)
	return 2*len(counts) > len(t.Rows) && slices.IsSorted(counts) && counts[0] > 0 && counts[0] < counts[len(counts)-1]
}

var ungroup = strings.NewReplacer(",", "", ".", "", "'", "", " ", "", "\u00a0", "", "\u202f", "")

// Counts returns the number in each row of a column, or NaN. Among whole numbers 12.000 is twelve thousand.
func (t *Table) Counts(column int) []float64 {
	whole := t.Share(column, func(cell string) bool { return !IsDigits(cell) && strings.ContainsAny(cell, ".,") && !IsGrouped(cell) }) == 0
	counts := make([]float64, len(t.Rows))
	for i, r := range t.Rows {
		cell, ok := r.Cell(column), false
		if whole && IsGrouped(cell) {
			cell = ungroup.Replace(cell)
		}
		if counts[i], ok = Number(cell); !ok {
			counts[i] = math.NaN()
		}
	}
	return counts
}

// rowOf reads an id. A tenth of them may be unused.
func (t *Table) rowOf(cell string) (int, bool) {
	id, ok := Number(cell)
	return int(id), ok && id >= 0 && id <= float64(len(t.Rows)+len(t.Rows)/10) && id == math.Trunc(id)
}

// HoldsIDs reports whether nearly all rows have an id of their own. It looks at them all, since
// the counts of a large corpus differ for many thousands of words.
func (t *Table) HoldsIDs(column int) bool {
	taken := make([]bool, 2*len(t.Rows)+1)
	return t.Share(column, func(cell string) bool {
		row, ok := t.rowOf(cell)
		if ok = ok && !taken[row]; ok {
			taken[row] = true
		}
		return ok
	}) >= nearlyAll
}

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

var inQuotes = regexp.MustCompile(`^"([^"]|""|\\")*"$`)

// unquote takes the quotes off a single column, if they are on every line or on just those that need them.
func unquote(lines []string) []string {
	if !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, `"`) }) {
		return lines
	}
	isBare := func(line string) bool { return line != "" && line[0] != '"' }
	someBare, needing := slices.ContainsFunc(lines, isBare), ",;\t\""
	if !slices.ContainsFunc(lines, func(line string) bool { return isBare(line) && strings.Contains(line, " ") }) {
		needing += " " // which may be the separator
	}
	plain, splitter := slices.Clone(lines), NewSplitter('\t')
	for i, line := range lines {
		if !strings.Contains(line, `"`) {
			continue
		}
		if !inQuotes.MatchString(line) || someBare && !strings.ContainsAny(line[1:len(line)-1], needing) {
			return lines
		}
		plain[i] = splitter.Split(line)[0]
	}
	return plain
}
