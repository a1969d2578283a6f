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
	maxTitle     = 10 // lines that may stand above word2vec's header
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

var (
	errNoVectors = errors.New("the file is empty, or has a header but no vectors")
	countsLine   = regexp.MustCompile(`^\s*(\d+\s+\d+|\d+[,;|]\d+[,;|]+)\s*$`) // perhaps as a spreadsheet saves it
	quotedStart  = regexp.MustCompile(`^".*"[ \t]`)
	decimals     = regexp.MustCompile(`\d[.,]\d`)
)

// detectLayout reads the whole lines at the start of a file.
func detectLayout(text string, o Options) (l layout, err error) {
	lines := strings.Split(text, "\n")
	l.readCounts(lines)
	// In word2vec's and GloVe's text the last fields are the numbers, and the word is all before them.
	var widths []int
	allQuoted := true // as R writes a table
	format := textfile.VectorTable
	for i, line := range lines {
		if len(widths) < sampledLines && textfile.Trim(line) != "" {
			fields := split(textfile.Trim(line))
			widths, allQuoted = append(widths, trailingNumbers(fields[1:])), allQuoted && quotedStart.MatchString(line)
			if len(widths) == 1 {
				format.Row = fmt.Sprintf("a vector; line %d: %v", i+1, whyNotNumbers(fields))
			}
		}
	}
	// GloVe's words stand as they are, and a lone quote is one of its first.
	l.unquote = l.promised == noHeader && !slices.ContainsFunc(lines, func(line string) bool { return len(line) > 1 && line[0] == '"' && isSpace(line[1]) })
	if len(widths) == 0 {
		return l, errNoVectors
	}
	if promisedWidth := l.width; l.promised == noHeader || allQuoted || !slices.Contains(widths, l.width) {
		format.Notice = func(text string) { l.remarks = append(l.remarks, text) }
		_, err = textfile.Parse(strings.Join(lines, "\n"), format, o.Columns, func(t *textfile.Table) (any, error) {
			return nil, l.readColumns(t, !allQuoted, textfile.Commonest(widths), o.Words != "")
		})
		if err == nil && l.promised != noHeader && l.width != promisedWidth {
			err = fmt.Errorf("the header says %d numbers a word, but line %d has %d", promisedWidth, l.firstLine, l.width)
		}
	}
	if err == nil && l.width > MaxWidth {
		err = fmt.Errorf("vectors of %d numbers are over the limit of %d", l.width, MaxWidth)
	}
	return l, err
}

// readCounts reads word2vec's header, if there is one, and makes it and any title blank.
func (l *layout) readCounts(lines []string) {
	l.promised, l.firstLine = noHeader, 1
	at := slices.IndexFunc(lines[:min(len(lines), maxTitle+1)], func(line string) bool {
		return countsLine.MatchString(line) || trailingNumbers(split(textfile.Trim(line))) > 1
	})
	if at < 0 || !countsLine.MatchString(lines[at]) {
		return
	}
	words, width, ok := countsOf(strings.FieldsFunc(lines[at], func(r rune) bool { return r < '0' || r > '9' }))
	if !ok || words == 0 && width == 1 { // pandas's names for two columns
		return
	}
	if strings.TrimSpace(strings.Join(lines[:at], "")) != "" {
		l.remarks = append(l.remarks, fmt.Sprintf("skipped the text above the header on line %d", at+1))
	}
	l.promised, l.width, l.firstLine = words, width, min(at+2, len(lines))
	clear(lines[:at+1])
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
func (l *layout) readColumns(t *textfile.Table, mayBePlain bool, plainWidth int, named bool) error {
	if len(t.Rows) == 0 {
		return errNoVectors
	}
	mayBePlain = mayBePlain && t.Header.Cells == nil && plainWidth > 0 && isSpace(byte(t.Separator))
	if mayBePlain && t.Separator == ' ' && t.Text(0) && t.Text(1) && t.Share(1, decimals.MatchString) < 0.5 { // most words hold a space
		l.width, l.firstLine = plainWidth, t.Rows[0].Line
		return nil
	}
	if mayBePlain && t.Separator == '\t' && slices.ContainsFunc(t.Rows, func(r textfile.Row) bool { return r.Width() != t.Rows[0].Width() }) {
		return textfile.NoColumnError("the lines differ in their tabs") // so spaces may part some of the numbers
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
