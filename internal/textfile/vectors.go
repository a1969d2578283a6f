package textfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/spelling"
)

// VectorTable is words with their vectors. [Parse] splits only its first rows.
var VectorTable = Format{
	Row: "a word and its numbers",
	Roles: map[string]*regexp.Regexp{
		"word": WordHeader, "id": IDHeader, "count": WordList.Roles["count"], "rank": WordList.Roles["rank"], "dimension": nil,
	},
	Names:   sampledRows, // a row of numbers may well have two words that name roles
	Values:  func(*Table, int) func(string) bool { return isValue },
	vectors: true,
}

func isValue(cell string) bool { return IsNumber(Trim(cell)) || isList(cell) }

// VectorColumns is where a table has its words and vectors.
type VectorColumns struct {
	Word         int  // -1 if the rows have no names
	First, Count int  // the columns of the vector
	InCell       bool // the one column holds whole vectors
	Width        int  // the numbers in a vector
	Notices      []string
}

// FrameColumns is [Table.VectorColumns] for the header and first rows of a data frame, with its index first.
func FrameColumns(header []string, rows [][]string, named bool, choices ...string) (VectorColumns, error) {
	t := &Table{Format: VectorTable, Width: len(header), Header: Row{Cells: header}}
	for _, cells := range rows {
		t.Rows = append(t.Rows, Row{Cells: cells})
	}
	if err := t.assignRoles(choices); err != nil {
		return VectorColumns{}, err
	}
	return t.VectorColumns(named)
}

// canHold tells a choice that suits a table of vectors from one that is meant for a list beside it.
func (t *Table) canHold(role string, column int) bool {
	return role == "dimension" || role == "word" && t.Share(column, isFraction) <= 0.5 || role == "count" && t.standsOut(column)
}

// The end of a cell that has taken in a part of the vector, since the separator is another.
var gluedToVector = regexp.MustCompile(`[\t,;|]["\[ ]*-?\d+\.\d+(e-?\d+)?$|^[\w.(]*\[+ *-?\d+\.\d[\de+-]*,?$|\d\.\d[\de+-]*\]+\)?$`)

// VectorColumns finds the vector and the words. Named says that the rows get names from elsewhere.
func (t *Table) VectorColumns(named bool) (c VectorColumns, err error) {
	text := make([]bool, t.Width)
	for k := range text {
		text[k] = t.holdsWords(k)
		if text[k] && t.Share(k, gluedToVector.MatchString) > 0.5 {
			return c, NoColumnError("the separator after the word is not the one between the numbers; put each vector in double quotes, or a tab before it")
		}
	}
	if c, err = t.findVector(text, named); err != nil {
		return c, err
	}
	if c.Word, err = t.findWords(c, text, named); err != nil {
		return c, err
	}
	var unused []string
	_, first := splitHeader(t.Header.Cell(c.First))
	for k := range t.Width {
		if first >= 0 && !c.InCell && !c.has(k) && !text[k] && t.roles[k] == "" {
			if err := t.checkStray(c, k); err != nil {
				return c, err
			}
		}
		isIndex := !text[k] && (t.roles[k] == "id" || t.Header.Cell(k) == "" && (k == 0 || t.Header.Cells != nil))
		if k != c.Word && !c.has(k) && !isIndex {
			unused = append(unused, fmt.Sprintf("column %.20q", cmp.Or(t.Header.Cell(k), strconv.Itoa(k+1))))
		}
	}
	if unused != nil {
		c.Notices = append(c.Notices, "left out as neither the words nor the vectors: "+strings.Join(unused, ", "))
	}
	if first < 0 && t.Header.Width() > beyondChance && !slices.Contains(text, true) {
		c.Notices = append(c.Notices, "a vector is a row, so if the header holds the words, transpose the table")
	}
	return c, nil
}

// checkStray refuses to leave out a column of numbers whose header shows that it belongs to a numbered run.
func (t *Table) checkStray(run VectorColumns, column int) error {
	header, isBeside := t.Header.Cell(column), column == run.First-1 || column == run.First+run.Count
	stem, first := splitHeader(t.Header.Cell(run.First))
	other, number := splitHeader(header)
	due := first + column - run.First // its number, if the run went on
	switch hasFractions := t.Share(column, isFraction) > 0.5; {
	case other == stem && (number >= first+run.Count || number < first && hasFractions) && !isBeside:
		return fmt.Errorf("the columns of the vector must be next to each other, with headers alike, and %.20q stands apart", header)
	case isBeside && hasFractions && due >= 0 && (number == due || spelling.Suggest([]string{strings.Replace(stem, "#", strconv.Itoa(due), 1)}, header) != nil):
		return fmt.Errorf("the header %.20q seems to be mistyped; spell it as those of the vector, such as %.20q, or remove its column", header, t.Header.Cell(run.First))
	}
	return nil
}

func (c VectorColumns) has(column int) bool { return c.First <= column && column < c.First+c.Count }

// findVector chooses among the columns of lists and the runs of dimensions. The widest is the vector
// if it is twice as wide as the next, and that is not a list too.
func (t *Table) findVector(text []bool, named bool) (c VectorColumns, err error) {
	candidates := t.numberedRuns(text)
	for k := range t.Width {
		if t.Share(k, isList) > 0.5 {
			first := slices.IndexFunc(t.Rows, func(r Row) bool { return isList(r.Cell(k)) })
			if t.Header.Cells == nil && t.Separator != '\t' && t.Share(k, wordEnd.MatchString) > 0.5 {
				return c, t.noColumn()
			}
			candidates = append(candidates, VectorColumns{First: k, Count: 1, InCell: true, Width: len(ListItems(t.Rows[first].Cell(k)))})
		}
	}
	if len(candidates) == 0 {
		if candidates, err = t.unnumberedRuns(text, named); err != nil {
			return c, err
		}
	}
	if len(candidates) == 0 {
		return c, t.noColumn()
	}
	chosen := t.Named("dimension")
	for _, c := range candidates {
		if slices.ContainsFunc(chosen, c.has) {
			return c, nil
		}
	}
	slices.SortStableFunc(candidates, func(a, b VectorColumns) int { return b.Width - a.Width })
	c = candidates[0]
	for _, other := range candidates[1:] {
		if c.Width < 2*other.Width && c.InCell == other.InCell || c.InCell && other.InCell || c.Width <= other.Width {
			return c, Ambiguous(t.Reading("dimension", c.First), t.Reading("dimension", other.First))
		}
	}
	return c, nil
}

var numberedHeader = regexp.MustCompile(`^(.*?)(\d+)(\D*)$`)

// splitHeader returns a header without its last number, and that number or -1.
func splitHeader(header string) (stem string, number int) {
	if x, ok := Number(header); ok { // a frame's may be floats
		return "#", int(x)
	}
	parts := numberedHeader.FindStringSubmatch(header)
	if parts == nil {
		return header, -1
	}
	number, _ = strconv.Atoi(parts[2])
	return strings.ToLower(parts[1] + "#" + parts[3]), number
}

// numberedRuns returns the runs of two or more headers that differ only in a number, as V1 and V2 do.
func (t *Table) numberedRuns(text []bool) (runs []VectorColumns) {
	for first, end := 0, 0; first < t.Header.Width(); first = max(end, first+1) {
		stem, _ := splitHeader(t.Header.Cell(first))
		var numbers []int
		seen := map[int]bool{}
		for end = first; end < t.Width && t.roles[end] != "word" && t.roles[end] != "id" && t.roles[end] != "count"; end++ {
			other, number := splitHeader(t.Header.Cell(end))
			if other != stem || number < 0 || seen[number] {
				break
			}
			numbers, seen[number] = append(numbers, number), true
		}
		// R and pandas number the column of words like the others.
		run := VectorColumns{First: first, Count: end - first}
		for run.Count > 0 && (text[run.First] || run.First == 0 && t.standsOut(0)) {
			run.First, run.Count = run.First+1, run.Count-1
		}
		for run.Count > 0 && text[run.First+run.Count-1] {
			run.Count--
		}
		if !slices.IsSorted(numbers) {
			run.Notices = []string{"the dimensions are read in the order of their columns, which is not that of their numbers"}
		}
		if run.Width = run.Count; run.Count > 1 {
			runs = append(runs, run)
		}
	}
	return runs
}

// unnumberedRuns returns the runs of columns that hold numbers and have no other role.
func (t *Table) unnumberedRuns(text []bool, named bool) (runs []VectorColumns, err error) {
	for k := range t.Width {
		switch isIndex := k == 0 && t.Width > 1 && t.holdsNames(0) && (!named || len(t.Rows) > 2 && CountsUp(t.Counts(0))); {
		case t.roles[k] == "dimension":
		case text[k], t.roles[k] != "", isIndex, t.Header.Cells != nil && (t.Header.Cell(k) == "" || t.Share(k, missing.MatchString) == 1):
			continue
		case k > 0 && (k == t.Width-1 || text[k-1] || text[k+1]) && t.standsOut(k):
			return nil, Ambiguous(t.Reading("count", k), t.Reading("dimension", k))
		}
		if len(runs) == 0 || !runs[len(runs)-1].has(k-1) {
			runs = append(runs, VectorColumns{First: k})
		}
		runs[len(runs)-1].Count++
		runs[len(runs)-1].Width++
	}
	return runs, nil
}

// findWords returns the column that is named for the words, or else the one of text, or else one of ids.
func (t *Table) findWords(c VectorColumns, text []bool, named bool) (int, error) {
	var headed, texts, ids, rowNumbers []int
	for k := range t.Width {
		switch {
		case c.has(k):
		case t.roles[k] == "word" && (text[k] || !named) && (t.Variety(k) > 0.5 || t.roleOf(t.Header.Cell(k)) == ""): // "name" may head classes
			headed = append(headed, k)
		case text[k]:
			texts = append(texts, k)
		case !t.holdsNames(k) || t.roles[k] != "id" && (k > 0 || t.roles[k] != ""):
		case !CountsUp(t.Counts(k)):
			ids = append(ids, k)
		case !named:
			rowNumbers = []int{k}
		}
	}
	for _, columns := range [][]int{headed, texts, ids, rowNumbers} {
		if columns != nil {
			return t.One("word", columns)
		}
	}
	return -1, nil
}

// A number such as −0.5 or (0.5) is a fault, not a word.
var misspeltNumber = regexp.MustCompile(`^[−–(]\d+[.,]\d+\)?$|^\d+[.,]\d+-$`)

// holdsWords tells a column of words, some of which may be numbers, from one of numbers with a fault.
func (t *Table) holdsWords(column int) bool {
	words := t.Share(column, func(cell string) bool {
		return isText(cell) && !missing.MatchString(cell) && !misspeltNumber.MatchString(cell) && !isList(cell)
	})
	return words >= 0.5 || words > 0 && t.Share(column, isFraction) < 0.5 && t.Share(column, isList) < 0.5 && t.Variety(column) >= nearlyAll
}

// holdsNames reports whether a column with no words names the rows, as ids or the start of a sorted vocabulary do.
func (t *Table) holdsNames(column int) bool {
	sorted := len(t.Rows) > sampledRows/2 && slices.IsSortedFunc(t.Rows, func(a, b Row) int { return strings.Compare(a.Cell(column), b.Cell(column)) })
	decimals := t.Share(column, func(cell string) bool { return IsNumber(cell) && !IsDigits(strings.TrimPrefix(cell, "-")) })
	return t.Variety(column) >= nearlyAll && (decimals == 0 || sorted && decimals < 1)
}

// standsOut reports whether a column has counts or ids, where its neighbour has fractions.
func (t *Table) standsOut(column int) bool {
	return len(t.Rows) > beyondChance && t.Share(column, isWhole) == 1 && t.Variety(column) > 0.5 &&
		max(t.Share(column-1, isFraction), t.Share(column+1, isFraction)) > 0.5
}

var (
	listBody    = regexp.MustCompile(`(?s)^(?:[\w.]*\(\s*)?\[(.*)\](?:,[^\[\]]*)?\)?$|^c?[({](.*)[)}]$`)
	listNoise   = strings.NewReplacer("np.float16(", "", "np.float32(", "", "np.float64(", "", "tensor(", "")
	spacedItems = regexp.MustCompile(`;|\d\s+-?\d`)
)

// ListItems splits a vector in one cell, as Python, NumPy, PyTorch, R or a database prints it.
func ListItems(cell string) []string {
	if parts := listBody.FindStringSubmatch(Trim(cell)); parts != nil {
		cell = listNoise.Replace(parts[1] + parts[2])
	}
	gaps := " \t\r\n;|[])'\","
	if spacedItems.MatchString(cell) { // so a comma is a decimal one
		gaps = strings.TrimSuffix(gaps, ",")
	}
	return strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(gaps, r) })
}

// isList reports whether a cell holds a vector.
func isList(cell string) bool {
	if !strings.ContainsAny(cell, " ,;|") || IsNumber(cell) || !strings.ContainsAny(cell, "0123456789") {
		return false
	}
	items := ListItems(cell)
	notNumber := func(item string) bool { return !IsNumber(item) && item != "..." && !missing.MatchString(item) }
	return len(items) > 1 && !slices.ContainsFunc(items, notNumber) && slices.ContainsFunc(items, IsNumber)
}

// A whole number before fractions may be the end of a word, as in "bank|1 0.5 0.25".
var wordEnd = regexp.MustCompile(`^\d+ -?\d+\.\d`)
