package main

import "github.com/wordeq/wordeq/internal/basis"

var basisRemedies = []remedy{
	onError(basis.ErrNotEnglish, "use --no-grammar, or give their parts of speech with --pos"),
	onError(basis.ErrNoContentWord, "try --no-grammar"),
	onError(basis.ErrTooLarge, "lower --size"),
}
