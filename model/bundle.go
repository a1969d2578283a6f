package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/wordeq/wordeq/matrix"
)

// Bundle is work on the way to a model, such as a corpus's counts, in an .npz file of its own.
// SciPy opens the file as the sparse matrix.
type Bundle struct {
	Kind string // the file holds Meta as Kind.json
	Meta any    // a pointer

	// Any of these may be nil.
	Sparse *matrix.Sparse
	Words  *[]string
	Dense  []*matrix.Dense
}

// Save writes the bundle, whole or not at all.
func (b Bundle) Save(ctx context.Context, path string) error {
	members := []member{{b.Kind + ".json", func(w io.Writer) error { return json.NewEncoder(w).Encode(b.Meta) }}}
	if b.Sparse != nil {
		members = append(members, codeMembers(*b.Sparse)...)
	}
	if b.Words != nil {
		members = append(members, lines("words.txt", *b.Words))
	}
	for i, m := range b.Dense {
		members = append(members, array(fmt.Sprint("dense", i), m.Data, m.Rows, m.Cols))
	}
	return save(ctx, path, members)
}

// Load fills in what the bundle points to.
func (b Bundle) Load(path string) error {
	r, err := open(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return err
	} else if err == nil {
		defer func() { _ = r.Close() }()
		r.json(b.Kind+".json", b.Meta)
	}
	if err != nil || r.err != nil {
		return fmt.Errorf("%s is no %s file of wordeq forest, or is cut off", path, b.Kind)
	}
	if b.Sparse != nil {
		*b.Sparse = r.codes()
		r.err = cmp.Or(r.err, b.Sparse.Check(), checkFinite(b.Sparse.Data))
	}
	if b.Words != nil {
		*b.Words = r.lines("words.txt")
	}
	for i, m := range b.Dense {
		values, shape := readArray[float32](r, fmt.Sprint("dense", i), 2)
		*m = matrix.Dense{Rows: shape[0], Cols: shape[1], Data: values}
	}
	if r.err != nil {
		return fmt.Errorf("%s is damaged: %w", path, r.err)
	}
	return nil
}
