package vectors

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

// table is the layout of vectors as pandas, R, a spreadsheet or the embedding projector saves them.
type table struct {
	textfile.VectorColumns
	separator rune
	header    string // which comes again where tables were joined
	columns   int
}

func (t *table) rowParser(block []byte) rowParser {
	splitter, text := textfile.NewSplitter(t.separator), string(block)
	return func(row []float32, start int) (string, int, error) {
		record, _ := splitter.Record(text[start:])
		cells := splitter.Split(record)
		if textfile.Filled(cells) == 0 || textfile.Trim(record) == t.header {
			return "", len(record), errNoRow
		}
		word, err := t.parseRow(row, cells)
		return strings.Clone(word), len(record), err
	}
}

func (t *table) parseRow(row []float32, cells []string) (word string, err error) {
	if err := textfile.CheckWidth(cells, t.columns); err != nil {
		return "", err
	}
	if len(cells) < t.First+t.Count {
		return "", fmt.Errorf("found %d columns, expected %d", len(cells), t.columns)
	}
	values, place := cells[t.First:][:t.Count], 1
	if t.InCell {
		values, place = textfile.ListItems(values[0]), 0
		if slices.Contains(values, "...") {
			return "", errors.New("the vector was printed with ... for most of its numbers; save it again as vector.tolist()")
		} else if len(values) != t.Width {
			return "", fmt.Errorf("column %d holds %d numbers, expected %d", t.First+1, len(values), t.Width)
		}
	}
	for i, cell := range values {
		row[i], err = parseValue(cell)
		if err != nil {
			return "", fmt.Errorf("column %d %w", t.First+i*place+1, err)
		}
	}
	const beyondChance = 8 // a made-up vector may well be 1 2 3
	if t.Count >= beyondChance && textfile.CountsUp(row) {
		return "", errors.New("this is the header of another table; give joined tables one header")
	}
	if t.Word < 0 || t.Word >= len(cells) {
		return "", nil
	}
	// A token may start with a space, or be one, but spaces after a word or before a number only align them.
	word = cells[t.Word]
	if strings.HasPrefix(values[t.Width-1], " ") || strings.HasSuffix(word, " ") && textfile.Trim(word) != "" {
		return textfile.Trim(word), nil
	}
	return word, nil
}

// parseValue reads a number in any spelling, or says what is wrong with its column.
func parseValue(cell string) (float32, error) {
	value, end, ok := parseNumber([]byte(cell), 0)
	if ok && end == len(cell) {
		return value, nil
	}
	wide, ok := textfile.Number(textfile.Trim(cell))
	switch {
	case ok && isFinite(float32(wide)):
		return float32(wide), nil
	case textfile.Trim(cell) == "":
		return 0, errors.New("is empty")
	}
	return 0, fmt.Errorf("holds %.40q, which is not a finite float32", cell)
}
