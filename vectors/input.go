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
	tensor     string      // the name of the matrix, or "" if that is yet to be chosen
	vocabulary *vocabulary // nil until it is read, or if the rows have no names
	// The names are the folder's own, and the matrix is one that the user chose.
	namesOptional bool
}

// openInput opens a file, or the one in a model's folder that holds the wanted matrix.
func openInput(ctx context.Context, path string, o Options) (*input, error) {
	in := &input{options: o, tensor: o.Tensor}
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
		err = in.readWords(ctx)
	} else {
		in.vocabulary, err = f.vocabulary(ctx)
		in.namesOptional = in.options.Tensor != ""
	}
	if err != nil {
		return "", err
	}
	path, in.tensor, err = f.find(ctx, tensorWish{name: in.options.Tensor, vocabulary: in.vocabulary, tokens: true})
	return path, err
}

// readWords reads the names that the options give, once.
func (in *input) readWords(ctx context.Context) (err error) {
	if in.vocabulary == nil && in.options.Words != "" {
		in.vocabulary, err = readVocabulary(ctx, in.options.Words, nil, in.options.Columns)
	}
	return err
}
