package vectors

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

const (
	noHeader     = -1
	sampledLines = 64
	maxTitle     = 5 // lines that may stand above word2vec's header
)

// layout is what the first lines tell of a text file. Every later line must bear it out.
type layout struct {
	width     int
	promised  int    // the header's word count, or noHeader
	firstLine int    // the number of the first row's line
	table     *table // nil for the text of word2vec and GloVe
	unquote   bool   // plain words may have the quotes that pandas gives them
	remarks   []string
}

func (l layout) promise() string {
	if l.promised <= 0 {
		return ""
	}
	return fmt.Sprintf(" of the header's %d words", l.promised)
}

// detectLayout reads the whole lines at the start of a file.
func detectLayout(text string, o Options) (l layout, err error) {
	text = l.readCounts(text)
	// GloVe's words stand as they are, and a lone quote is one of its first.
	l.unquote = l.promised == noHeader && !strings.Contains("\n"+text, "\n\" ") && !strings.Contains("\n"+text, "\n\"\t")
	rows := firstLines(text)
	if len(rows) == 0 {
		return l, errNoVectors
	}
	// In word2vec's and GloVe's text the last fields are the numbers, and the word is all before them.
	var widths []int
	for _, row := range rows {
		widths = append(widths, trailingNumbers(row.Cells[1:]))
	}
	if !slices.ContainsFunc(rows, func(row textfile.Row) bool { return !quotedStart.MatchString(row.Text) }) {
		widths = nil // as R writes a table
	}
	if l.promised == noHeader || !slices.Contains(widths, l.width) {
		format, promisedWidth := textfile.VectorTable, l.width
		format.Notice = func(text string) { l.remarks = append(l.remarks, text) }
		_, err = textfile.Parse(text, format, o.Columns, func(t *textfile.Table) (any, error) {
			return nil, l.readColumns(t, textfile.Commonest(widths), o.Words != "")
		})
		if textfile.IsNoTable(err) && !strings.Contains(err.Error(), "separator") {
			err = fmt.Errorf("line %d: %w", rows[0].Line, whyNotNumbers(rows[0].Cells))
		} else if err == nil && l.promised != noHeader && l.width != promisedWidth {
			err = fmt.Errorf("the header says %d numbers a word, but line %d has %d", promisedWidth, l.firstLine, l.width)
		}
	}
	if err == nil && l.width > MaxWidth {
		err = fmt.Errorf("vectors of %d numbers are over the limit of %d", l.width, MaxWidth)
	}
	return l, err
}

var (
	errNoVectors = errors.New("the file is empty, or has a header but no vectors")
	quotedStart  = regexp.MustCompile(`^".*"[ \t]`)
	decimals     = regexp.MustCompile(`\d[.,]\d`)
)

// firstLines returns the first lines that are not blank, split at white space.
func firstLines(text string) (rows []textfile.Row) {
	for line := 1; text != "" && len(rows) < sampledLines; line++ {
		row := textfile.Row{Line: line}
		row.Text, text, _ = strings.Cut(text, "\n")
		if row.Cells = split(textfile.Trim(row.Text)); len(row.Cells) > 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

// Word2vec's header, with any title above it, and perhaps as a spreadsheet saves it.
var countsLine = regexp.MustCompile(`^\s*((?:.*\n\s*){0,` + strconv.Itoa(maxTitle) + `}?)(\d+[ \t]+\d+[ \t]*|\d+[,;|]\d+[,;|]+)\r?(?:\n|$)`)

// readCounts reads word2vec's header, if there is one, and returns the text with blank lines in its place.
func (l *layout) readCounts(text string) string {
	l.promised, l.firstLine = noHeader, 1
	match := countsLine.FindStringSubmatch(text)
	if match == nil || slices.ContainsFunc(firstLines(match[1]), func(row textfile.Row) bool { return trailingNumbers(row.Cells) > 1 }) {
		return text
	}
	words, width, ok := countsOf(strings.FieldsFunc(match[2], func(r rune) bool { return r < '0' || r > '9' }))
	if !ok || words == 0 && width == 1 { // pandas's names for two columns
		return text
	}
	above := strings.Count(match[0], "\n")
	if match[1] != "" {
		l.remarks = append(l.remarks, fmt.Sprintf("skipped the text above the header on line %d", above))
	}
	l.promised, l.width, l.firstLine = words, width, above+1
	return strings.Repeat("\n", above) + text[len(match[0]):]
}

// countsOf reads the cells of word2vec's header.
func countsOf(cells []string) (words, width int, ok bool) {
	if len(cells) != 2 {
		return 0, 0, false
	}
	words, wordsErr := strconv.Atoi(cells[0])
	width, widthErr := strconv.Atoi(cells[1])
	return words, width, wordsErr == nil && widthErr == nil && words >= 0 && width > 0
}

// readColumns settles the layout by the first rows of a table. It is GloVe's if there is no header,
// and each line is a word and then plainWidth numbers between white space.
func (l *layout) readColumns(t *textfile.Table, plainWidth int, named bool) error {
	if len(t.Rows) == 0 {
		return errNoVectors
	}
	mayBePlain := t.Header.Cells == nil && plainWidth > 0 && isSpace(byte(t.Separator))
	if mayBePlain && t.Separator == ' ' && t.Text(0) && t.Text(1) && t.Share(1, decimals.MatchString) < 0.5 { // most words hold a space
		l.width = plainWidth
		return nil
	}
	c, err := t.VectorColumns(named)
	if err != nil {
		return err
	}
	l.width, l.firstLine, l.remarks = c.Width, t.Rows[0].Line, append(l.remarks, c.Notices...)
	if !mayBePlain || c.Word != 0 || c.Width != plainWidth {
		l.table = &table{c, t.Separator, t.Header.Text, t.Width}
	}
	return nil
}
