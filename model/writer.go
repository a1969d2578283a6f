package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/npy"
)

// So many terms, 256 MiB, stay where the solver left them, and go from there to the file. They are
// those of four million readable words. Any more must pass through a temporary file.
var mostHeldTerms = 1 << 25

// Writer saves a model a few words at a time, in memory that does not grow with their terms beyond
// a bound. The file has the same bytes as one from [Model.Save].
type Writer struct {
	path          string
	basis         *Model
	parts         []Rows // their Ends count from the first row of all, and their terms may be on disk
	terms         int
	data, indices *files.Scratch // nil until needed
}

// NewWriter takes all of a model but its words. The caller must Close it.
func NewWriter(path string, basis *Model) (*Writer, error) {
	w := &Writer{path: path, basis: basis.Basis()}
	return w, w.basis.Check()
}

// Append adds words, which must not change afterwards. It does not look at their terms.
func (w *Writer) Append(rows Rows) error {
	if err := rows.checkCounts(); err != nil {
		return err
	}
	rows.Codes.Ends = slices.Clone(rows.Codes.Ends)
	for i := range rows.Codes.Ends {
		rows.Codes.Ends[i] += int64(w.terms)
	}
	w.terms += len(rows.Codes.Data)
	if w.terms > mostHeldTerms {
		if err := w.spill(rows); err != nil {
			return fmt.Errorf("%s: %w", w.path, err)
		}
		rows.Codes.Data, rows.Codes.Indices = nil, nil
	}
	w.parts = append(w.parts, rows)
	return nil
}

func (w *Writer) spill(rows Rows) (err error) {
	for _, file := range []**files.Scratch{&w.data, &w.indices} {
		if *file == nil && err == nil {
			*file, err = files.ScratchBeside(w.path)
		}
	}
	if err != nil {
		return err
	}
	_, dataErr := w.data.Write(npy.Bytes(rows.Codes.Data))
	_, indicesErr := w.indices.Write(npy.Bytes(rows.Codes.Indices))
	return cmp.Or(dataErr, indicesErr)
}

// Commit writes the file, whole or not at all.
func (w *Writer) Commit(ctx context.Context) error {
	var data [][]float32
	var indices [][]int32
	for _, part := range w.parts {
		data, indices = append(data, part.Codes.Data), append(indices, part.Codes.Indices)
	}
	t := terms{w.terms, joined(data), joined(indices)}
	if w.indices != nil {
		lastData, dataErr := w.data.Content()
		lastIndices, indicesErr := w.indices.Content()
		if err := cmp.Or(dataErr, indicesErr); err != nil {
			return fmt.Errorf("%s: %w", w.path, err)
		}
		t.data, t.indices = io.MultiReader(t.data, lastData), io.MultiReader(t.indices, lastIndices)
	}
	return save(ctx, w.path, w.basis.members(w.parts, t))
}

// Close frees the disk. Without a Commit, it leaves no trace.
func (w *Writer) Close() (err error) {
	for _, file := range []*files.Scratch{w.data, w.indices} {
		if file != nil {
			err = errors.Join(err, file.Close())
		}
	}
	return err
}
