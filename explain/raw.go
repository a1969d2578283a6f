package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// So many rows are checked on the way, beside those that a result rests on.
const checkedRows = 1000

// ErrOtherVectors is the error for raw vectors that the model was not made from.
var ErrOtherVectors = errors.New("these are not the vectors that the model was made from")

// rawRows pairs the rows of a source with those of a model. They go by name, and a name's second
// row goes with its second. If only one side has names, they go by place.
type rawRows struct {
	model   *model.Model
	space   *coding.Space
	queue   *stream.Queue
	byPlace bool

	waiting       map[string][]int // the model's rows that have yet to come; nil while both are in step
	read, matched int
}

// openRaw returns the rows of a source. The caller must close their queue.
func openRaw(m *model.Model, source vectors.Source) (*rawRows, error) {
	space, err := spaceFor(m, source.Width())
	if err != nil {
		return nil, err
	}
	r := &rawRows{model: m, space: space, queue: stream.New(source)}
	allNumbers, allInPlace := true, true
	for row := 0; row < len(m.Words) && allNumbers; row++ {
		number, err := strconv.Atoi(m.Words[row])
		allNumbers = err == nil
		allInPlace = allInPlace && allNumbers && number == row
	}
	r.byPlace = allInPlace || r.queue.Facts().Numbered && !allNumbers
	return r, nil
}

func spaceFor(m *model.Model, width int) (*coding.Space, error) {
	switch {
	case m.IsForest():
		return nil, fmt.Errorf("%w, and no raw vectors", model.ErrNoAtoms)
	case width != m.Atoms.Cols:
		return nil, fmt.Errorf("a vector has %d numbers, and the model's have %d", width, m.Atoms.Cols)
	}
	return coding.NewSpace(m), nil
}

// next returns the model's row for the source's next one, or -1.
func (r *rawRows) next(name string) int {
	words, place := r.model.Words, r.read
	r.read++
	switch {
	case r.waiting == nil && place >= len(words):
		return -1
	case r.waiting == nil && (r.byPlace || words[place] == name):
		r.matched++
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
	r.matched++
	return rows[0]
}

// visit calls see with each row that the model has, until it returns false. The vector is lent.
func (r *rawRows) visit(ctx context.Context, see func(row int, raw []float32) bool) error {
	enough := errors.New("enough")
	err := r.queue.Visit(ctx, func(_ int, name string, raw []float32) error {
		row := r.next(name)
		if row < 0 {
			return nil
		}
		if r.matched <= checkedRows {
			if err := check(r.space, row, raw); err != nil {
				return err
			}
		}
		if !see(row, raw) {
			return enough
		}
		return nil
	})
	switch {
	case errors.Is(err, enough):
		return nil
	case err != nil:
		return err
	}
	return r.end()
}

// end follows the last row.
func (r *rawRows) end() error {
	if r.matched == 0 {
		return fmt.Errorf("%w: it has none of their %d names", ErrOtherVectors, r.read)
	}
	return nil
}

func check(space *coding.Space, row int, raw []float32) error {
	if err := space.CheckRow(row, raw); err != nil {
		return fmt.Errorf("%w: %w", ErrOtherVectors, err)
	}
	return nil
}

// Places returns the place of each row of a model in its raw vectors, or -1. It checks the first
// rows, as [NewSide] does, and reads no further than it must.
func Places(ctx context.Context, m *model.Model, raw vectors.Source) ([]int, error) {
	rows, err := openRaw(m, raw)
	if err != nil {
		return nil, err
	}
	defer rows.queue.Close()
	places := slices.Repeat([]int{-1}, len(m.Words))
	err = rows.visit(ctx, func(row int, _ []float32) bool {
		places[row] = rows.read - 1
		return rows.matched < len(places)
	})
	return places, err
}

// NewSide returns a row of a model with its raw vector, and its weights in that vector's units.
// If the row was not made from the vector, the error is ErrOtherVectors.
func NewSide(m *model.Model, row int, raw []float32) (Side, error) {
	space, err := spaceFor(m, len(raw))
	if err == nil {
		err = check(space, row, raw)
	}
	if err != nil {
		return Side{}, err
	}
	columns, weights := m.Codes.Row(row)
	side := Side{raw, columns, slices.Clone(weights)}
	factor := space.Split(raw).Length / float64(m.Scale[row])
	for k, weight := range weights {
		side.Weights[k] = float32(factor * float64(weight))
	}
	return side, nil
}
