package vectors

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/unpack"
)

// input is an open file, with what chooses a matrix in it and names the rows.
type input struct {
	*unpack.File
	tensorWish
	output *outputTable // nil unless the options ask for that
}

// openInput opens a file, or the one in a model's folder that holds the wanted matrix.
func openInput(ctx context.Context, path string, o Options) (*input, error) {
	in := &input{tensorWish: tensorWish{tensor: o.Tensor, options: o}}
	if o.Output && o.Tensor == "" {
		in.output = &outputTable{}
	}
	var err error
	if o.Content != nil {
		in.File, err = unpack.New(ctx, path, o.Content)
		return in, err
	}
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
		if in.member = chooseMember(choice.Choices, o.Tensor); in.member != "" && !choice.Missed && path != files.Stdin {
			in.File, err = unpack.Open(ctx, path+"/"+in.member+".npy")
		}
	}
	return in, err
}

// chooseIn settles on a matrix of a model, and returns the path of its file.
func (in *input) chooseIn(ctx context.Context, f folder) (path string, err error) {
	in.inFolder = true
	if in.options.Words != "" {
		err = in.readWords(ctx)
	} else {
		in.vocabulary, err = f.vocabulary(ctx)
	}
	if err != nil {
		return "", err
	}
	if archives := f.files(".", "params.npz"); len(archives) > 0 { // as Gemma Scope has them
		return archives[0], nil
	}
	if in.output != nil {
		if in.output, err = f.findOutput(ctx); err != nil {
			return "", err
		}
		in.tensor = in.output.head
	}
	path, in.tensor, err = f.find(ctx, in.tensorWish)
	return path, err
}

// chooseMember returns the array of an .npz that was asked for, or else an autoencoder's features, or "".
func chooseMember(members []string, asked string) string {
	var found []string
	for _, member := range members {
		if name, isArray := strings.CutSuffix(member, ".npy"); isArray && (name == asked || asked == "" && isFeatures(name)) {
			found = append(found, name)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// readWords reads the names that the options give, once.
func (in *input) readWords(ctx context.Context) (err error) {
	switch o := in.options; {
	case in.vocabulary != nil || o.Words == "":
		return nil
	case o.Names != nil:
		in.vocabulary, err = o.Names.vocabulary()
	default:
		in.vocabulary, err = readVocabulary(ctx, o.Words, nil, o.Columns)
	}
	if err == nil {
		in.vocabulary.path, in.vocabulary.padded = in.options.Words, in.options.Limit == len(in.vocabulary.names)
	}
	return err
}

// Names are those of a bare matrix's rows. A tokenizer's tokens are spelled as if read from its file.
type Names struct {
	Source string         // what messages call them
	List   []string       // one a row
	ByID   map[int]string // in place of List, for a tokenizer, whose table may be padded
}

func (n *Names) vocabulary() (*vocabulary, error) {
	if n.ByID != nil {
		return newVocabulary(n.ByID, nil, inferNotation)
	}
	return &vocabulary{names: inferNotation(n.List).spell(n.List, nil), exact: true}, nil
}
