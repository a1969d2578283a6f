package main

import (
	"errors"
	"fmt"

	"github.com/wordeq/wordeq/vectors"
)

// vectorsRemedies are for the errors of reading and writing vectors.
var vectorsRemedies = []remedy{
	onType(func(e flaglessError) string {
		if advice := matrixAdvice(e.error); advice != "" {
			return "write it out with wordeq convert, and there " + advice
		}
		return ""
	}),
	matrixAdvice,
	onError(vectors.ErrHasWords, "leave out --words, which names the rows of a bare matrix"),
	onError(vectors.ErrNoTensors, "leave out --tensor, which chooses within a .safetensors"),
	onError(vectors.ErrNotArray, "wordeq convert makes one from vectors"),
	onError(vectors.ErrUnwritable, `--escape writes such bytes as \x20 or \n`),
}

const chooseTensor = "choose one with --tensor NAME"

// matrixAdvice is for a file in which the wanted rows were not found.
func matrixAdvice(err error) string {
	if _, ok := errors.AsType[*vectors.TensorError](err); ok {
		return chooseTensor + ", from those that wordeq info lists"
	}
	if e, ok := errors.AsType[*vectors.NamesError](err); ok && e.MayBePadding() {
		return fmt.Sprintf("add --limit %d if the last rows are padding", e.Names)
	}
	return ""
}

// flaglessError is an error of an input that --tensor and --limit do not apply to.
type flaglessError struct{ error }

func (e flaglessError) Unwrap() error { return e.error }
