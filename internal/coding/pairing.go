package coding

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// Only a row with a term shows which vector it was made from. Of those, at least and at most so many
// are checked on the way, beside those that a result rests on.
const fewestChecked, mostChecked = 16, 1000

// Pairing pairs the rows of a source with those of a model. They go by name, and a name's second
// row goes with its second. If only one side has names, they go by place.
type Pairing struct {
	Model *model.Model
	Space *Space
	Queue *stream.Queue

	Read, Matched int // of the source's rows so far: all, and those that the model has

	byPlace   bool
	waiting   map[string][]int // the model's rows that have yet to come; nil while both are in step
	withTerms int              // of the matched rows
}

// Pair returns the rows of a source.
func Pair(m *model.Model, source vectors.Source) (*Pairing, error) {
	queue := stream.New(source)
	space, err := SpaceFor(m, queue.Facts().Rows, queue.Width())
	if err != nil {
		return nil, err
	}
	// Numbers pick rows of a bare matrix, unless they are as many as its rows: then they are names, such as ids.
	facts, isText := queue.Facts(), func(name string) bool { _, err := strconv.Atoi(name); return err != nil }
	byPlace := spelling.AreRowNumbers(m.Words) || facts.Numbered && (facts.Rows == len(m.Words) || slices.ContainsFunc(m.Words, isText))
	return &Pairing{Model: m, Space: space, Queue: queue, byPlace: byPlace}, nil
}

// Next returns the model's row for the source's next one, or -1.
func (r *Pairing) Next(name string) int {
	row := r.find(name, r.Read)
	r.Read++
	if row < 0 {
		return row
	}
	r.Matched++
	if columns, _ := r.Model.Codes.Row(row); len(columns) > 0 {
		r.withTerms++
	}
	return row
}

func (r *Pairing) find(name string, place int) int {
	words := r.Model.Words
	switch {
	case r.waiting == nil && place >= len(words):
		return -1
	case r.waiting == nil && (r.byPlace || words[place] == name):
		return place
	case r.waiting == nil:
		r.waiting = make(map[string][]int, len(words)-place)
		for row := place; row < len(words); row++ {
			r.waiting[words[row]] = append(r.waiting[words[row]], row)
		}
	}
	rows := r.waiting[name]
	if len(rows) == 0 {
		return -1
	}
	r.waiting[name] = rows[1:]
	return rows[0]
}

// Visit calls see with each row that the model has, until it returns false. The vector is lent.
func (r *Pairing) Visit(ctx context.Context, see func(row int, raw []float32) bool) error {
	check, wanted := r.Space.Checker(), true
	err := r.Queue.Visit(ctx, func(name string, raw []float32) error {
		row := r.Next(name)
		if row < 0 {
			return nil
		}
		if r.withTerms <= mostChecked {
			if err := check(row, raw); err != nil {
				return err
			}
		}
		wanted = wanted && see(row, raw)
		if !wanted && r.withTerms >= fewestChecked {
			return io.EOF
		}
		return nil
	})
	return cmp.Or(err, r.End())
}

// End follows the last row.
func (r *Pairing) End() error {
	switch {
	case r.Matched == 0:
		return fmt.Errorf("%w: it has none of their %d names", ErrOtherVectors, r.Read)
	case r.byPlace && r.withTerms == 0 && r.Read != len(r.Model.Words): // their count is the only evidence
		return fmt.Errorf("%w: it has %d rows, and they have %d", ErrOtherVectors, len(r.Model.Words), r.Read)
	}
	return nil
}

// Places returns the place of each row of a model in its raw vectors, or -1. It checks the first
// rows, and reads no further than it must.
func Places(ctx context.Context, m *model.Model, raw vectors.Source) ([]int, error) {
	rows, err := Pair(m, raw)
	if err != nil {
		return nil, err
	}
	places := slices.Repeat([]int{-1}, len(m.Words))
	err = rows.Visit(ctx, func(row int, _ []float32) bool {
		places[row] = rows.Read - 1
		return rows.Matched < len(places)
	})
	return places, err
}
