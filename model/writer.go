package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/output"
	"github.com/wordeq/wordeq/internal/scratch"
)

// Writer saves a model a few words at a time. Their terms go to disk as they come, so memory does
// not grow with them. The file has the same bytes as one from [Model.Save].
type Writer struct {
	path          string
	model         Model // with no Data or Indices in its Codes
	terms         int64
	data, indices *scratch.File
}

// NewWriter takes all of a model but its words. The caller must Close it.
func NewWriter(path string, basis *Model) (*Writer, error) {
	w := &Writer{path: path, model: *basis.Basis()}
	err := w.model.Check()
	if err == nil {
		w.data, err = output.Scratch(path)
	}
	if err != nil {
		return nil, err
	}
	if w.indices, err = output.Scratch(path); err != nil {
		_ = w.data.Close()
		return nil, err
	}
	return w, nil
}

// Append adds words.
func (w *Writer) Append(rows Rows) error {
	m := &w.model
	if err := rows.check(m.Codes.Cols); err != nil {
		return err
	}
	m.Words, m.Scale, m.Error = append(m.Words, rows.Words...), append(m.Scale, rows.Scale...), append(m.Error, rows.Error...)
	for _, end := range rows.Codes.Ends {
		m.Codes.Ends = append(m.Codes.Ends, w.terms+end)
	}
	w.terms += int64(len(rows.Codes.Data))
	_, dataErr := w.data.Write(npy.Bytes(rows.Codes.Data))
	_, indicesErr := w.indices.Write(npy.Bytes(rows.Codes.Indices))
	return w.explain(cmp.Or(dataErr, indicesErr))
}

// Commit writes the file, whole or not at all.
func (w *Writer) Commit(ctx context.Context) error {
	data, dataErr := w.data.Content()
	indices, indicesErr := w.indices.Content()
	if err := cmp.Or(dataErr, indicesErr); err != nil {
		return w.explain(err)
	}
	return save(ctx, w.path, w.model.members(terms{int(w.terms), data, indices}))
}

// Close frees the disk. Without a Commit, it leaves no trace.
func (w *Writer) Close() error { return errors.Join(w.data.Close(), w.indices.Close()) }

func (w *Writer) explain(err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", w.path, err)
	}
	return nil
}
