package textfile

import (
	"errors"
	"fmt"
	"strings"
)

// ErrRow tells [Table.Each] that a row does not hold what its format needs.
var ErrRow = errors.New("the row does not fit")

type lineError struct {
	line  int
	cause string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.cause) }

// NoColumnError says that no column could have a role.
type NoColumnError string

func (e NoColumnError) Error() string { return string(e) }

// IsNoTable reports whether an error is a [NoColumnError], after which a list is read as whole lines.
func IsNoTable(err error) bool {
	_, ok := errors.AsType[NoColumnError](err)
	return ok
}

func (f Format) noColumn() error { return NoColumnError("no line is " + f.Row) }

// Reading is one way to give columns a role.
type Reading struct {
	Choice  string // as [Parse] takes it, with commas between several
	Example string // the cells of one row
}

// Reading words the choice of some columns for a role.
func (t *Table) Reading(role string, columns ...int) Reading {
	var choices, cells []string
	for _, column := range columns {
		choices = append(choices, fmt.Sprintf("%s=%d", role, column+1))
		if len(t.body()) > 0 {
			cells = append(cells, fmt.Sprintf("%.20q", t.body()[0].Cell(column)))
		}
	}
	return Reading{strings.Join(choices, ","), strings.Join(cells, " ")}
}

// AmbiguousError is a table that can be read in two ways. A header or either choice decides.
type AmbiguousError struct{ First, Second Reading }

// Ambiguous returns an [AmbiguousError].
func Ambiguous(first, second Reading) error { return &AmbiguousError{first, second} }

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("the columns can be read in two ways: %s (as in %s) or %s (as in %s)",
		e.First.Choice, e.First.Example, e.Second.Choice, e.Second.Example)
}
