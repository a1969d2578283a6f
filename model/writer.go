package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/output"
	"github.com/wordeq/wordeq/internal/scratch"
)

// So many terms, 256 MiB, stay where the solver left them, and go from there to the file. They are
// those of four million readable words. Any more must pass through a temporary file.
var mostHeldTerms = 1 << 25

// Writer saves a model a few words at a time, in memory that does not grow with their terms beyond
// a bound. The file has the same bytes as one from [Model.Save].
type Writer struct {
	path          string
	basis         *Model
	parts         []Rows // those whose terms are on disk have only the Ends of their Codes
	terms         int
	data, indices *scratch.File // nil until needed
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
	for _, file := range []**scratch.File{&w.data, &w.indices} {
		if *file == nil && err == nil {
			*file, err = output.Scratch(w.path)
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
	var data, indices []io.Reader
	for i := range w.parts {
		codes := &w.parts[i].Codes
		data = append(data, bytes.NewReader(npy.Bytes(codes.Data)))
		indices = append(indices, bytes.NewReader(npy.Bytes(codes.Indices)))
		codes.Data, codes.Indices = nil, nil
	}
	if w.indices != nil {
		lastData, dataErr := w.data.Content()
		lastIndices, indicesErr := w.indices.Content()
		if err := cmp.Or(dataErr, indicesErr); err != nil {
			return fmt.Errorf("%s: %w", w.path, err)
		}
		data, indices = append(data, lastData), append(indices, lastIndices)
	}
	m := w.basis.Basis()
	m.Append(w.parts...)
	return save(ctx, w.path, m.members(terms{w.terms, io.MultiReader(data...), io.MultiReader(indices...)}))
}

// Close frees the disk. Without a Commit, it leaves no trace.
func (w *Writer) Close() (err error) {
	for _, file := range []*scratch.File{w.data, w.indices} {
		if file != nil {
			err = errors.Join(err, file.Close())
		}
	}
	return err
}
