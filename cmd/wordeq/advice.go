package main

import (
	"errors"
	"fmt"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/basis"
	"github.com/wordeq/wordeq/explain"
	"github.com/wordeq/wordeq/forest"
	"github.com/wordeq/wordeq/internal/backends"
	"github.com/wordeq/wordeq/vectors"
)

// A remedy returns what to do about an error, or "" if it is not of the remedy's kind.
type remedy func(err error) string

// The library's errors name no flag, so their advice is here. The first that fits is given.
var remedies = []remedy{
	onType(ambiguityAdvice),
	onError(forest.ErrTooSmall, "lower --min-count, or --trees and --branching"),
	onError(forest.ErrEmptyCodes, "try a smaller --alpha"),

	onError(wordeq.ErrForeignBasis, "build a basis from these vectors, or pass --trust-basis if the spaces are aligned"),
	onError(wordeq.ErrNoneListed, "--only takes a word a line"),
	onError(wordeq.ErrNoFrequencies, "a line of --frequencies is a word and its count"),
	onError(wordeq.ErrNoOrder, "--frequencies gives a better basis"),
	onError(wordeq.ErrUnnamedRows, "--words names them"),
	onError(wordeq.ErrUnconverged, "a larger --alpha or --tol is easier"),
	onError(backends.ErrCPUBuild, "run make cuda in its source folder to build one for GPUs"),
	onError(backends.ErrNoGPU, "use --backend cpu, or the CPU build from go install ./cmd/wordeq"),
	onType(func(e wordeq.EmptyCodesError) string {
		if e.Better > 0 {
			return fmt.Sprintf("try --alpha %.2g", e.Better)
		}
		return ""
	}),

	onError(explain.ErrOffset, "--centre takes their mean off, and --centre=false keeps it"),
	onError(wordeq.ErrNoAlpha, "encode and explain take the budget as --terms"),
	onError(explain.ErrOneRow, "leave out --centre"),
	onError(explain.ErrTransposed, "add --transpose"),
	onError(explain.ErrOtherVectors, "give the same file as then, read with the same flags"),

	onError(basis.ErrNotEnglish, "use --no-grammar, or give their parts of speech with --pos"),
	onError(basis.ErrNoContentWord, "try --no-grammar"),
	onError(basis.ErrTooLarge, "lower --size"),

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

// onError is the remedy for a sentinel.
func onError(target error, advice string) remedy {
	return func(err error) string {
		if errors.Is(err, target) {
			return advice
		}
		return ""
	}
}

// onType is the remedy for an error that carries values.
func onType[E error](advice func(E) string) remedy {
	return func(err error) string {
		if typed, ok := errors.AsType[E](err); ok {
			return advice(typed)
		}
		return ""
	}
}

// adviceFor returns what to do about an error, as the end of its message.
func adviceFor(err error) string {
	for _, r := range remedies {
		if advice := r(err); advice != "" {
			return "; " + advice
		}
	}
	return ""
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
