// Package basis builds the dimensions of word equations from an embedding's most frequent
// words: a mean, a few grammar axes, and a few thousand words as atoms.
package basis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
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
type Selection int

const (
	// Paper spreads the atoms over the vocabulary.
	Paper Selection = iota
	// Cover gives as many words as it can an atom close to them, which lowers the error.
	Cover
)

// Selections names each Selection, in order.
var Selections = []string{"paper", "cover"}

// Options shape a basis. The zero value is the paper's method.
type Options struct {
	Size      int      // basis words; 0 means DefaultSize, or as many as there are candidates
	NoGrammar bool     // no axes, and any word may be an atom
	Lexicon   *Lexicon // nil means the built-in English one
	Select    Selection
	Words     []string             // the basis words, in place of Size and Select; nil means that they are selected
	Axes      []Axis               // added to the grammar axes, or in the place of those with their names
	Named     map[string][]float32 // the raw vectors of those of Names that the embedding has

	Notice   func(string)        // told of axes left out and the like; may be nil
	Progress func(share float64) // may be nil
}

// Basis is the columns of a model: the axes, then the words.
type Basis struct {
	Mean          []float32
	Labels        []string
	Atoms         matrix.Dense // a unit row a label
	Axes          int
	TypicalLength float64 // of the raw vectors: their geometric mean
}

// vocabulary is the words that a basis is built from, centred and of unit length.
type vocabulary struct {
	words   []string
	tags    []tag
	vectors simd.Rows[float32]
}

// Build makes a basis from raw vectors, the most frequent word first. Zero rows play no part.
func Build(ctx context.Context, words []string, raw [][]float32, o Options) (*Basis, error) {
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	if o.Progress == nil {
		o.Progress = func(float64) {}
	}
	if len(raw) == 0 {
		return nil, errors.New("there are no words to build a basis from")
	}
	if o.Select < Paper || o.Select > Cover || o.Words != nil && len(o.Words) == 0 {
		return nil, errors.New("the selection is unknown, or the list of basis words is empty")
	}
	b := &Basis{Atoms: matrix.Dense{Cols: len(raw[0])}}
	v, err := b.normalise(words, raw)
	if err != nil {
		return nil, err
	}
	// Where every name is a number or an id, those must do.
	hasWords := slices.ContainsFunc(v.words, isWord)
	isCandidate := func(i int) bool { return isWord(v.words[i]) || !hasWords && v.words[i] != "" }
	var grammar []recipe
	if !o.NoGrammar {
		lexicon := cmp.Or(o.Lexicon, english())
		if v.tags, err = lexicon.tagAll(v.words); err != nil {
			return nil, err
		}
		grammar, isCandidate = recipes, func(i int) bool { return lexicon.allowsAtom(v.words[i], v.tags[i]) }
	}
	b.addAxes(v, b.ownRecipes(grammar, o), o.Notice)
	for _, a := range o.Axes {
		if !slices.Contains(b.Labels, a.Name) {
			return nil, fmt.Errorf("the axis %s cannot be made: its words are absent, or the other axes leave no room for it", a.Name)
		}
	}
	if o.Words != nil {
		return b, b.addListed(o)
	}
	return b, b.addSelected(ctx, v, isCandidate, o)
}

func (b *Basis) addSelected(ctx context.Context, v vocabulary, allowed func(i int) bool, o Options) error {
	own, atoms, weights := b.candidates(v, allowed, o.Select == Cover)
	size, err := o.size(len(own), len(v.words))
	if err != nil {
		return err
	}
	var g goal = newSpread(weights)
	if o.Select == Cover {
		g = newCover(own, len(v.words))
	}
	chosen, err := selectAtoms(ctx, newTable(atoms, v.vectors, tableBudget), g, size, o.Progress)
	// Else garbage could grow to the size of the table before the collector next ran.
	runtime.GC()
	for _, i := range chosen {
		b.add(v.words[own[i]], atoms[i])
	}
	return err
}

// candidates returns the words that may be atoms, with those atoms, and how far each word of the
// vocabulary lies from the axes. If asked, it replaces each vector by what the axes leave of it.
func (b *Basis) candidates(v vocabulary, allowed func(i int) bool, toRemainders bool) (own []int32, atoms [][]float32, weights []float32) {
	space, all := NewSpace(b.Mean, b.Atoms), make([][]float32, len(v.words))
	weights = slices.Repeat([]float32{1}, len(v.words))
	parallel.Chunks(len(v.words), chunkRows, func(from, to int) {
		atom, terms := make([]float32, v.vectors.Stride), make([]float32, b.Axes)
		for i := from; i < to; i++ {
			if space.project(atom, terms, v.vectors.Row(i)); toRemainders {
				copy(v.vectors.Row(i), atom)
			}
			for _, term := range terms {
				weights[i] = min(weights[i], 1-max(term, -term))
			}
			if allowed(i) && simd.Normalize(atom) > shortestAtom {
				all[i] = slices.Clone(atom)
			}
		}
	})
	for i, atom := range all {
		if atom != nil {
			own, atoms = append(own, int32(i)), append(atoms, atom)
		}
	}
	return own, atoms, weights
}

func (b *Basis) add(label string, atom []float32) {
	b.Labels = append(b.Labels, label)
	b.Atoms.Append(atom[:b.Atoms.Cols])
}

func (o Options) size(candidates, words int) (int, error) {
	switch {
	case o.Size < 0:
		return 0, fmt.Errorf("a basis cannot have %d words", o.Size)
	case candidates == 0 && o.NoGrammar:
		return 0, fmt.Errorf("none of the %d words can be a basis word: those start with a letter, and differ from the mean", words)
	case candidates == 0:
		return 0, fmt.Errorf("none of the %d words is a noun, verb or adjective that can be a basis word; try --no-grammar", words)
	case o.Size > candidates:
		return 0, fmt.Errorf("--size is %d, but only %d of the %d words can be basis words", o.Size, candidates, words)
	case o.Size == 0 && candidates < DefaultSize:
		o.Notice(fmt.Sprintf("the basis has %d words, not %d: no more of the %d words can be basis words", candidates, DefaultSize, words))
		return candidates, nil
	}
	return cmp.Or(o.Size, DefaultSize), nil
}

// normalise sets the mean and the typical length, and returns the words that are not zero.
func (b *Basis) normalise(words []string, raw [][]float32) (vocabulary, error) {
	var v vocabulary
	var rows []int
	sum, logLengths := make([]float64, b.Atoms.Cols), 0.0
	for i, word := range words {
		length := simd.Norm(raw[i])
		if length == 0 {
			continue
		}
		v.words, rows, logLengths = append(v.words, word), append(rows, i), logLengths+math.Log(length)
		for k, x := range raw[i] {
			sum[k] += float64(x)
		}
	}
	if len(rows) == 0 {
		return v, errors.New("every vector is zero")
	}
	if b.TypicalLength = math.Exp(logLengths / float64(len(rows))); !(b.TypicalLength <= math.MaxFloat64) {
		return v, errors.New("a vector holds NaN or an infinite value")
	}
	for _, total := range sum {
		b.Mean = append(b.Mean, float32(total/float64(len(rows))))
	}
	v.vectors = simd.NewRows[float32](len(rows), b.Atoms.Cols)
	parallel.Chunks(len(rows), chunkRows, func(from, to int) {
		for i := from; i < to; i++ {
			centre(v.vectors.Row(i), raw[rows[i]], b.Mean)
		}
	})
	return v, nil
}
