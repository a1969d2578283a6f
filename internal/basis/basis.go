// Package basis builds the dimensions of word equations from an embedding's most frequent
// words: a mean, a few directions for grammar, and thousands of words as atoms.
package basis

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/model"
)

const (
	// DefaultSize is the paper's number of basis words.
	DefaultSize = 3000
	// A word that lies this close to the axes leaves an atom made of rounding errors.
	shortestAtom = 1e-3
	// Rows to a piece of parallel work: about what the L2 cache holds.
	chunkRows = 256
)

// Selection is a way to choose the basis words.
type Selection string

const (
	// Paper spreads the atoms over the vocabulary. It is the default.
	Paper Selection = "paper"
	// Cover gives as many words as it can an atom close to them, which lowers the error.
	Cover Selection = "cover"
)

// Selections names each Selection.
var Selections = []string{string(Paper), string(Cover)}

// Errors of the paper's method that another setting could mend.
var (
	ErrNotEnglish    = errors.New("the words do not seem to be English")
	ErrNoContentWord = errors.New("no noun, verb or adjective can be a basis word")
	ErrTooLarge      = errors.New("the basis is too large")
)

// Options shape a basis. The zero value is the paper's method.
type Options struct {
	Readable bool // form atoms and an atom for each lemma, in place of the paper's axes and selection

	Size      int      // basis words; 0 means all lemmas, or under the paper's method DefaultSize
	NoGrammar bool     // no forms, grammar axes or lexicon, so that any word may be an atom
	Lexicon   *Lexicon // parts of speech, which decide what may be an atom; nil means the built-in English ones
	Select    Selection
	Words     []string             // the basis words, in place of Size and Select; nil means that they are chosen
	Axes      []Axis               // added to the forms or grammar axes, or in the place of those with their names
	Named     map[string][]float32 // the raw vectors of those of Names that the embedding has

	Lemmas     []Lemma // the readable method's, in the place of the English lexicon or of those that the vectors show
	Components int     // the fewest principal components that it makes axes

	Notice   func(string)        // told of axes left out and the like; may be nil
	Progress func(share float64) // may be nil
}

// Basis is a model with no words. Its columns are the forms, the axes, then the words.
type Basis struct {
	model.Model
	Kept []int32 // the rows that it was built from
}

// Build makes a basis from raw vectors, the most frequent word first. Zero rows play no part,
// and nor do outliers: rows that are far longer than all the others, or filled with one value.
func Build(ctx context.Context, words []string, raw [][]float32, o Options) (*Basis, error) {
	o.Notice, o.Progress = observe.Optional(o.Notice), observe.Optional(o.Progress)
	if o.Select != "" && !slices.Contains(Selections, string(o.Select)) || o.Words != nil && len(o.Words) == 0 {
		return nil, errors.New("the selection is unknown, or the list of basis words is empty")
	}
	if o.Lemmas != nil && (!o.Readable || o.NoGrammar) {
		return nil, errors.New("a list of lemmas gives forms, so it needs the readable method or topics, with grammar")
	}
	b, v, err := normalise(words, raw, o.Notice)
	if err != nil {
		return nil, err
	}
	o.Named = maps.Clone(o.Named)
	maps.DeleteFunc(o.Named, func(_ string, vector []float32) bool { return v.isOutlier(vector) })
	if o.Readable {
		b.Meta.Method, b.Meta.Select = string(model.Readable), "lemmas"
		err = b.buildReadable(v, o)
	} else {
		b.Meta.Select = string(cmp.Or(o.Select, Paper))
		err = b.buildPaper(ctx, v, o)
	}
	if o.Words != nil {
		b.Meta.Select = "list"
	}
	return b, cmp.Or(err, ctx.Err())
}

// Add appends a column. The atom may be padded.
func (b *Basis) Add(label string, atom []float32) {
	b.Labels, b.Codes.Cols = append(b.Labels, label), len(b.Labels)+1
	b.Atoms.Append(atom[:b.Atoms.Cols])
}
