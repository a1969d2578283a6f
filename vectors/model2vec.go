package vectors

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/matrix"
)

// What model2vec calls its matrix.
const model2vecTable = "embeddings"

// model2vecType takes whole numbers too. A matrix of them has one scale for all rows, which model2vec drops.
func model2vecType(t tensor) string {
	return cmp.Or(tensorTypes[t.Type], map[string]string{"I8": "|i1", "I32": "<i4", "I64": "<i8"}[t.Type])
}

// tokenRows is how model2vec makes the vector of a token: embeddings[mapping[id]] * weights[id].
type tokenRows struct {
	mapping []int64   // nil if each token has its own row
	weights []float32 // nil if all are 1
}

// readTokenRows returns nil if a checkpoint has neither tensor. Otherwise it can then be read anywhere.
func (a *Array) readTokenRows(c *checkpoint) (t *tokenRows, err error) {
	if c.tensors["mapping"].Shape == nil && c.tensors["weights"].Shape == nil {
		return nil, nil
	}
	if c.content == nil {
		if c.content, err = a.file.Section(math.MaxInt64); err != nil {
			return nil, err
		}
	}
	t = &tokenRows{}
	if t.mapping, err = readList[int64](*c, "mapping"); err != nil {
		return nil, err
	}
	t.weights, err = readList[float32](*c, "weights")
	return t, err
}

// readList returns the values of a tensor with one axis, or nil if there is none of that name.
func readList[T npy.Number](c checkpoint, name string) ([]T, error) {
	t, found := c.tensors[name]
	if !found {
		return nil, nil
	}
	if len(t.Shape) != 1 || t.Shape[0] <= 0 || t.Offsets[0] < 0 {
		return nil, fmt.Errorf("model2vec's %s must have a number for each token", name)
	}
	values, err := npy.ReadValues[T](io.NewSectionReader(c.content, t.Offsets[0], t.Offsets[1]-t.Offsets[0]), npy.Header{Type: model2vecType(t)}, t.Shape[0])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return values, nil
}

// count returns the number of tokens, given that of the stored rows.
func (t *tokenRows) count(stored int) (int, error) {
	tokens := stored
	if t.mapping != nil {
		tokens = len(t.mapping)
	}
	if t.weights != nil && len(t.weights) != tokens || slices.ContainsFunc(t.mapping, func(row int64) bool { return row < 0 || row >= int64(stored) }) {
		return 0, errors.New("model2vec's mapping and weights do not fit its embeddings")
	}
	return tokens, nil
}

// read fills m with the vectors of the tokens from first on.
func (t *tokenRows) read(a *Array, m matrix.Dense, first int) error {
	for i := range m.Rows {
		row := first + i
		if t.mapping != nil {
			row = int(t.mapping[row])
		}
		if err := a.readLayer(m.Slice(i, i+1), row*a.rowStep); err != nil {
			return err
		}
		if t.weights != nil {
			linear.Scale(m.Row(i), t.weights[first+i])
		}
	}
	return nil
}
