package main

import (
	"fmt"

	"github.com/wordeq/wordeq/vectors"
)

// vectorsRemedies are for the errors of reading and writing vectors.
var vectorsRemedies = []remedy{
	onError(vectors.ErrHasWords, "leave out --words, which names the rows of a bare matrix"),
	onError(vectors.ErrNoTensors, "leave out --tensor, which chooses within a .safetensors"),
	onError(vectors.ErrNotArray, "wordeq convert makes one from vectors"),
	onError(vectors.ErrUnwritable, `--escape writes such bytes as \x20 or \n`),
	onType(func(*vectors.TensorError) string { return chooseTensor + ", from those that wordeq info lists" }),
	onType(func(e *vectors.NamesError) string {
		if !e.MayBePadding() {
			return ""
		}
		return fmt.Sprintf("if the last rows are padding, add --limit %d", e.Names)
	}),
}

const chooseTensor = "choose one with --tensor NAME"
