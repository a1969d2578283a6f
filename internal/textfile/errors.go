package textfile

import (
	"errors"
	"fmt"
	"strings"
)

// ErrRow tells [Table.Each] that a row does not hold what its format needs.
var ErrRow = errors.New("the row does not fit")

// NoColumnError says that no column could have a role, so that [Parse] tries the next separator.
type NoColumnError string

func (e NoColumnError) Error() string { return string(e) }

// IsNoTable reports whether an error is a [NoColumnError].
func IsNoTable(err error) bool {
	_, ok := errors.AsType[NoColumnError](err)
	return ok
}

func (f Format) noColumn() error { return NoColumnError("no line is " + f.Row) }

// Reading describes the choice of some columns for a role, as in `score=3 (as in "7.5")`.
func (t *Table) Reading(role string, columns ...int) string {
	var choices, cells []string
	example := t.Header
	if len(t.Rows) > 0 {
		example = t.Rows[0]
	}
	for _, column := range columns {
		choices = append(choices, fmt.Sprintf("%s=%d", role, column+1))
		cells = append(cells, fmt.Sprintf("%.20q", example.Cell(column)))
	}
	return fmt.Sprintf("%s (as in %s)", strings.Join(choices, ","), strings.Join(cells, " "))
}

// AmbiguousError is a table that can be read in several ways. A header or one of the choices decides.
type AmbiguousError struct{ readings []string }

// Ambiguous returns an [AmbiguousError] for what [Table.Reading] describes.
func Ambiguous(readings ...string) error { return &AmbiguousError{readings} }

// Choices returns the choice that gives each reading, with commas between several columns.
func (e *AmbiguousError) Choices() (choices []string) {
	for _, reading := range e.readings {
		choices = append(choices, strings.Fields(reading)[0])
	}
	return choices
}

func (e *AmbiguousError) Error() string {
	return "the columns can be read in more than one way: " + strings.Join(e.readings, " or ")
}
