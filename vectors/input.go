package vectors

import (
	"context"
	"errors"
	"fmt"

	"github.com/wordeq/wordeq/internal/unpack"
)

// input is an open file, with what chooses a matrix in it and names the rows.
type input struct {
	*unpack.File
	options    Options
	wish       tensorWish
	vocabulary *vocabulary // nil until it is read, or if the rows have no names
	// The names are the folder's own, and the matrix is one that the user chose.
	namesOptional bool
}

// openInput opens a file, or the one in a model's folder that holds the wanted matrix.
func openInput(ctx context.Context, path string, o Options) (*input, error) {
	in := &input{options: o, wish: tensorWish{name: o.Tensor}}
	var err error
	if f, ok := findFolder(path); ok {
		shard, err := in.chooseIn(ctx, f)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		path = shard
	}
	in.File, err = unpack.Open(ctx, path)
	if choice, ok := errors.AsType[*unpack.ChoiceError](err); ok {
		if foreign := foreignArchive(choice.Choices); foreign != nil {
			return nil, fmt.Errorf("%s: %w", path, foreign)
		}
	}
	if err != nil {
		return nil, err
	}
	return in, nil
}

// chooseIn settles on a matrix of a model, and returns the path of its file.
func (in *input) chooseIn(ctx context.Context, f folder) (path string, err error) {
	if in.options.Words != "" {
		in.vocabulary, err = readVocabulary(ctx, in.options.Words, nil, in.options.Columns...)
	} else {
		in.vocabulary, err = f.vocabulary(ctx)
		in.namesOptional = in.options.Tensor != ""
	}
	if err != nil {
		return "", err
	}
	path, in.wish.name, err = f.find(ctx, tensorWish{name: in.options.Tensor, vocabulary: in.vocabulary, tokens: true})
	return path, err
}

// openArray opens a bare matrix, less any padding. The names are nil if its rows go by their numbers.
func (in *input) openArray(ctx context.Context) (a *Array, names, notices []string, err error) {
	if in.vocabulary == nil && in.options.Words != "" {
		if in.vocabulary, err = readVocabulary(ctx, in.options.Words, nil, in.options.Columns...); err != nil {
			return nil, nil, nil, err
		}
	}
	v := in.vocabulary
	in.wish.vocabulary, in.wish.tokens = v, v != nil && v.tokenizer
	if a, err = newArray(in.File, in.wish); err != nil || v == nil {
		return a, nil, nil, err
	}
	names, notices, ok := v.fit(a.rows)
	switch {
	case ok:
	case in.namesOptional:
		return a, nil, nil, nil
	case len(v.names) < a.rows && len(v.names) == in.options.Limit:
		names, notices = v.names, nil // the user says that the rest is padding
	default:
		return nil, nil, nil, v.miscount(a.rows, a.info.Width)
	}
	a.rows = len(names)
	return a, names, notices, nil
}
