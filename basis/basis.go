// Package basis has the settings that shape a basis, for the Options of package wordeq.
package basis

import (
	"context"

	"github.com/wordeq/wordeq/internal/basis"
)

type (
	// Axis is a direction of the user's own, with a Name. It is the mean of the words in To or, if
	// From lists as many, of the steps from each of those to its partner.
	Axis = basis.Axis
	// Frequencies maps words to how frequent they are, in any unit.
	Frequencies = basis.Frequencies
	// Lemma is a line of a dictionary: a Form, its Lemma, and a Name for the step between them. If
	// the Name is empty, the change of spelling names the step.
	Lemma = basis.Lemma
	// Lexicon gives words their parts of speech.
	Lexicon = basis.Lexicon
	// Selection is a way for the paper's method to choose its basis words.
	Selection = basis.Selection
)

const (
	// Paper spreads the atoms over the vocabulary.
	Paper = basis.Paper
	// Cover gives as many words as it can an atom close to them, which lowers the error.
	Cover = basis.Cover
	// DefaultSize is the paper's number of basis words.
	DefaultSize = basis.DefaultSize
)

// Errors of the paper's method that another setting could mend.
var (
	ErrNotEnglish    = basis.ErrNotEnglish    // see NoGrammar and Lexicon
	ErrNoContentWord = basis.ErrNoContentWord // see NoGrammar
	ErrTooLarge      = basis.ErrTooLarge      // see Size
)

// ReadAxes reads lines such as "COLOUR: red green blue" and "GENDER: man:woman king:queen".
func ReadAxes(ctx context.Context, path string) ([]Axis, error) { return basis.ReadAxes(ctx, path) }

// ReadFrequencies reads a table of words and their counts or ranks, or else words alone, the most
// frequent first. Choices such as "rank=1" give columns their roles.
func ReadFrequencies(ctx context.Context, path string, choices ...string) (Frequencies, error) {
	return basis.ReadFrequencies(ctx, path, nil, choices...)
}

// ReadLemmas reads a table of forms, their lemmas and perhaps names for the steps, or one of UniMorph's.
// Choices such as "lemma=1" give columns their roles.
func ReadLemmas(ctx context.Context, path string, choices ...string) ([]Lemma, error) {
	return basis.ReadLemmas(ctx, path, nil, choices...)
}

// ReadLexicon reads a table of words and their Universal Dependencies tags. Choices such as "tag=upos"
// give columns their roles.
func ReadLexicon(ctx context.Context, path string, choices ...string) (*Lexicon, error) {
	return basis.ReadLexicon(ctx, path, nil, choices...)
}
