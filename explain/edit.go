package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
	"github.com/wordeq/wordeq/vectors"
)

// Edited is a [vectors.Source] of raw vectors with some terms scaled.
type Edited struct {
	// Of the rows so far: those that differ from their input, and those that the model lacks.
	Changed, Unknown int

	space   *search.Space
	rows    *coding.Pairing
	columns []int32
	changes []float64 // one a column: its scale, less 1
}

// Edit returns the raw vectors with the term of each label scaled: 0 removes it, and 2 doubles it.
// All else stays, so a vector that uses none of the labels keeps its bits, and none is renormalised.
// A row that the model lacks is solved as its own were. The caller must Close the result.
func Edit(m *model.Model, raw vectors.Source, scales map[string]float64) (*Edited, error) {
	space := search.New(m)
	e := &Edited{space: space}
	for _, label := range slices.Sorted(maps.Keys(scales)) {
		column := space.FindLabel(label)
		if column < 0 {
			_, err := space.Dimension(label, 0) // for its error, which has suggestions
			return nil, err
		}
		axis := space.AxisLike(label)
		if _, both := scales[axis]; axis != "" && !both {
			return nil, fmt.Errorf("%q is a word, and an axis too; write %s for the axis, or also scale %[2]s by 1 for the word", label, axis)
		}
		if !simd.Finite([]float32{float32(scales[label])}) {
			return nil, fmt.Errorf("%.40q cannot be scaled by %g", label, scales[label])
		}
		if slices.Contains(e.columns, int32(column)) {
			return nil, fmt.Errorf("%.40q has two factors", m.Labels[column])
		}
		e.columns = append(e.columns, int32(column))
		e.changes = append(e.changes, scales[label]-1)
	}
	var err error
	if e.rows, err = coding.Pair(m, raw); err != nil {
		return nil, err
	}
	return e, nil
}

// Close frees what the edit took. It leaves the raw vectors open.
func (e *Edited) Close() error {
	e.rows.Queue.Close()
	return nil
}

// Width returns how many numbers each vector has.
func (e *Edited) Width() int { return e.rows.Queue.Width() }

// Facts describes the rows, which are those of the raw vectors.
func (e *Edited) Facts() vectors.Facts {
	facts := e.rows.Queue.Facts()
	return vectors.Facts{Rows: facts.Rows, Numbered: facts.Numbered, Recycle: mem.Put}
}

// Next returns the next rows, and io.EOF after the last.
func (e *Edited) Next(ctx context.Context) (vectors.Chunk, error) {
	const rowsAtOnce, rowsAPiece = 1024, 64
	batch, err := e.rows.Queue.Take(ctx, rowsAtOnce)
	if errors.Is(err, io.EOF) {
		return vectors.Chunk{}, cmp.Or(e.rows.End(), err)
	} else if err != nil {
		return vectors.Chunk{}, err
	}
	chunk := vectors.Chunk{Words: batch.Words(), Vectors: mem.Get(batch.Rows, e.Width()), Share: batch.Share}
	for i, raw := range batch.Vectors() {
		copy(chunk.Vectors.Row(i), raw)
	}
	batch.Release()
	codes, err := e.codes(ctx, chunk)
	if err != nil {
		return vectors.Chunk{}, err
	}

	changed, errs := make([]bool, len(codes)), make([]error, len(codes))
	parallel.Chunks(len(codes), rowsAPiece, func(from, to int) {
		check := e.rows.Space.Checker()
		for i := from; i < to; i++ {
			if codes[i].model == e.rows.Model {
				errs[i] = check(codes[i].row, chunk.Vectors.Row(i))
			}
			if errs[i] == nil {
				changed[i], errs[i] = e.edit(chunk.Words[i], chunk.Vectors.Row(i), codes[i])
			}
		}
	})
	for _, differs := range changed {
		if differs {
			e.Changed++
		}
	}
	return chunk, cmp.Or(errs...)
}

// code is a row of a model. Its model is nil if only axes are edited and no model has the row.
type code struct {
	model *model.Model
	row   int
}

func (e *Edited) isProjection(column int32) bool {
	meta := &e.rows.Model.Meta
	return meta.Forms <= int(column) && int(column) < meta.Axes
}

// codes finds or solves each row of a chunk.
func (e *Edited) codes(ctx context.Context, chunk vectors.Chunk) (codes []code, err error) {
	m := e.rows.Model
	needed := slices.ContainsFunc(e.columns, func(column int32) bool { return !e.isProjection(column) })
	codes = make([]code, len(chunk.Words))
	unknown, places := vectors.Chunk{Vectors: matrix.Dense{Cols: e.Width()}}, []int{}
	for i, name := range chunk.Words {
		if row := e.rows.Next(name); row >= 0 {
			codes[i] = code{m, row}
			continue
		}
		e.Unknown++
		if needed {
			places, unknown.Words = append(places, i), append(unknown.Words, name)
			unknown.Vectors.Append(chunk.Vectors.Row(i))
		}
	}
	if len(places) == 0 {
		return codes, nil
	}
	encoder, err := e.space.Encoder()
	if err != nil {
		return nil, err
	}
	solved, err := encoder.Encode(ctx, unknown.Words, unknown.Vectors)
	for row, i := range places {
		codes[i] = code{solved, row}
	}
	return codes, err
}

// edit adds ℓ(s − 1)xⱼaⱼ to a raw vector for each column j, where ℓ is its centred length.
func (e *Edited) edit(name string, raw []float32, c code) (changed bool, err error) {
	m, space := e.rows.Model, e.rows.Space
	if !slices.ContainsFunc(e.columns, func(column int32) bool { return e.isProjection(column) || c.weight(column) != 0 }) {
		return false, nil
	}
	v := space.Split(raw)
	for k, column := range e.columns {
		var weight float64
		if e.isProjection(column) { // exact, where the code has lost the smallest
			weight = float64(v.Terms[int(column)-m.Meta.Forms])
		} else {
			weight = c.weight(column)
		}
		step := v.Length * e.changes[k] * weight
		if step == 0 {
			continue
		}
		changed = true
		for i, x := range m.Atoms.Row(int(column)) {
			raw[i] = float32(float64(raw[i]) + step*float64(x))
		}
	}
	if !simd.Finite(raw) {
		return false, fmt.Errorf("the edit leaves %.40q with a value that float32 cannot hold", name)
	}
	return changed, nil
}

// weight returns a column's weight before the code was rescaled.
func (c code) weight(column int32) float64 {
	return c.model.Codes.At(c.row, int(column)) / float64(c.model.Scale[c.row])
}
