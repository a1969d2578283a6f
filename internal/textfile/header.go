package textfile

import (
	"regexp"
	"slices"
	"strings"
)

const (
	maxHeadings = 6   // lines of title and header
	maxColumns  = 100 // later columns have a role only if it is named
	sampledRows = 64
	// So many whole numbers among fractions are no accident. A made-up vector may well be 1 2 3.
	beyondChance = 8
)

// Header matches the names in a pattern, in any letter case. A space stands for any gap, or none.
func Header(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(` + strings.ReplaceAll(pattern, " ", `[ _.-]?`) + `)$`)
}

var (
	// IDHeader names a column that numbers the rows.
	IDHeader = Header(`((row|token|word|pair|item) )?(id|index|idx)|row|n[or]\.?|#|unnamed: [\d.]+|level_0`)
	damaged  = regexp.MustCompile(`^\PL|\d[.,]?\d`) // such as #DIV/0! or "about 30"
	missing  = Header(`|#?n/?a|[-+]?(nan|inf)|null|none|-|\?`)
)

// findHeader looks at the lines above the first value. Of those that could be the header, it takes
// the last that names the most roles. What stands above that is a title.
func (t *Table) findHeader(choices []string) {
	below := &Table{Rows: t.body()[:min(len(t.body()), sampledRows)]}
	valueTests := map[int]func(string) bool{} // for the columns that hold values
	for column := range min(t.Width, maxColumns) {
		test := IsNumber
		if t.Values != nil {
			test = t.Values(t, column)
		}
		if below.Share(column, test) >= 0.5 {
			valueTests[column] = test
		}
	}
	at, mostNames, doubtful := -1, 0, false
	for i, r := range t.Rows[:min(maxHeadings, len(t.Rows))] {
		r.Cells = t.align(r.Cells, t.Rows[i+1:])
		names, values, heads := t.countNames(r, choices), 0, 0
		for column, test := range valueTests {
			if test(r.Cell(column)) {
				values++
			} else if column == 0 && r.Cell(0) == "" || !missing.MatchString(r.Cell(column)) && (names > 0 || t.vectors || !damaged.MatchString(r.Cell(column))) {
				heads++
			}
		}
		fits := len(r.Cells) == t.Width || len(r.Cells) > t.Width && t.Separator != ' '
		byNames := names >= t.Names && (fits || r.Width() < t.Width) && !slices.ContainsFunc(r.Cells, isFraction)
		byPlace := fits && (values == 0 && heads > 0 || t.isNumbered(r, names > 0, t.Rows[i+1:]))
		// The embedding projector's metadata has tabs, and may have no numbers and name only the words.
		byWord := i == 0 && names > 0 && len(valueTests) == 0 && t.Separator == '\t' && t.Roles["word"] == WordHeader
		if (byNames || byPlace || byWord) && r.Width() > 1 && names >= mostNames {
			at, mostNames, t.Header = i, names, r
			doubtful = !byNames && (names == 0 || !byPlace) && t.Width < beyondChance
		} else if fits && (values > 0 || at >= 0 && len(valueTests) == 0) {
			break
		}
	}
	if at < 0 {
		// A vector has many numbers, so a line with none is a title. In a list it may be a damaged row.
		for t.vectors && len(t.Rows) > 1 && len(t.Headings) < maxHeadings && !slices.ContainsFunc(t.Rows[0].Cells, isValue) {
			t.Headings, t.Rows = append(t.Headings, t.Rows[0]), t.Rows[1:]
		}
		return
	}
	t.Headings = slices.Clone(t.Rows[:at])
	if doubtful {
		t.Headings = append(t.Headings, t.Header)
	}
	t.Rows = slices.DeleteFunc(t.Rows[at+1:], func(r Row) bool { return r.Text == t.Header.Text }) // as in joined files
	t.Width = max(t.Header.Width(), min(t.Width, len(t.Header.Cells)))
}

// align puts the cells of a possible header over their columns.
func (t *Table) align(cells []string, below []Row) []string {
	if t.Separator == ' ' && cells[0] == "#" && len(cells) > t.Width { // numpy.savetxt's mark
		return cells[1:]
	}
	rows := &Table{Rows: below[:min(len(below), sampledRows)]}
	if Filled(cells) == t.Width-1 && len(cells) < t.Width && (t.vectors || rows.Share(0, IsDigits) == 1 && rows.Variety(0) == 1) {
		return append([]string{""}, cells...) // R gives the rows' names no header
	}
	return cells
}

// countNames counts the cells that name a role or are chosen. A blank corner stands over an index.
func (t *Table) countNames(r Row, choices []string) (names int) {
	for column := range r.Width() {
		cell := r.Cell(column)
		chosen := slices.ContainsFunc(choices, func(choice string) bool { return strings.HasSuffix(strings.ToLower(choice), "="+strings.ToLower(cell)) })
		if !IsNumber(cell) && (chosen || t.roleOf(cell) != "" || column == 0 && cell == "" && r.Width() > 1) {
			names++
		}
	}
	return names
}

// isNumbered tells the header that pandas gives columns with no names, such as "token,0,1,2", from a row.
func (t *Table) isNumbered(r Row, named bool, below []Row) bool {
	if !t.vectors {
		return r.Width() == 2 && r.Cell(0) == "" && r.Cell(1) == "0" // a Series
	}
	var numbers []float64
	for column := range r.Width() {
		if x, ok := Number(r.Cell(column)); ok {
			numbers = append(numbers, x)
		}
	}
	// A row of zeros, as for padding, repeats its number.
	if len(numbers) < 2 || slices.Min(numbers) < 0 || slices.ContainsFunc(r.Cells, isFraction) || len(slices.Compact(slices.Clone(numbers))) < len(numbers) {
		return false
	}
	sure := named || len(numbers) >= beyondChance
	if !slices.ContainsFunc(below, func(r Row) bool { return slices.ContainsFunc(r.Cells, isFraction) }) {
		return sure && len(below) > 0 && CountsUp(numbers)
	}
	return sure || numbers[0] == 0 && (len(numbers) > 2 || len(numbers) == t.Width || t.Separator != ' ' && t.Separator != '\t')
}
