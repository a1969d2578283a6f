package vectors

import (
	"errors"
	"fmt"
)

const (
	// MaxWidth is the most numbers that a vector may have.
	MaxWidth = 16_384
	// maxLine is the most bytes that a line of text may have.
	maxLine = 1 << 20
	// maxWord is the most bytes that a word may have: enough for a paragraph as a row's name.
	maxWord = 1 << 16
	// maxRows is the most rows that a binary file may declare.
	maxRows = 100_000_000
)

var errLongWord = fmt.Errorf("a word is longer than the limit of %d bytes", maxWord)

// checkShape tests the size that a file declares.
func checkShape(rows, width int) error {
	switch {
	case rows <= 0 || width <= 0:
		return errors.New("the file holds no vectors")
	case width > MaxWidth:
		return fmt.Errorf("the file declares %d × %d values, and a vector, which is a row, has a limit of %d", rows, width, MaxWidth)
	case rows > maxRows:
		return fmt.Errorf("the file declares %d rows, over the limit of %d", rows, maxRows)
	}
	return nil
}
