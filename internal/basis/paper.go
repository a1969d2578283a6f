package basis

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
)

// buildPaper adds the grammar axes, the user's axes and the selected words.
func (b *Basis) buildPaper(ctx context.Context, v vocabulary, o Options) error {
	// Where every name is a number or an id, those must do.
	hasWords := slices.ContainsFunc(v.words, isWord)
	isCandidate := func(word string) bool { return isWord(word) || !hasWords && word != "" }
	var grammar []recipe
	if !o.NoGrammar {
		b.Meta.Lexicon = customLexicon
		lexicon := cmp.Or(o.Lexicon, english())
		if lexicon.english {
			b.Meta.Lexicon = englishLexicon
			if err := lexicon.checkCoverage(v.words); err != nil {
				return err
			}
		}
		v.tags = lexicon.lookup(v.words)
		grammar = recipes
		isCandidate = func(word string) bool { return lexicon.allowsAtom(word, v.tags[word]) }
	}
	if err := b.addAxes(v, grammar, o); err != nil {
		return err
	}
	if o.Words != nil {
		return b.addListed(NewProjector(b.Mean, b.Atoms), o)
	}
	return b.addSelected(ctx, v, isCandidate, o)
}

func (b *Basis) addSelected(ctx context.Context, v vocabulary, allowed func(word string) bool, o Options) error {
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
		b.Add(v.words[own[i]], atoms[i])
	}
	return err
}

// candidates returns the words that may be atoms, with those atoms, and how far each word of the
// vocabulary lies from the axes. If asked, it replaces each vector by what the axes leave of it.
func (b *Basis) candidates(v vocabulary, allowed func(word string) bool, toRemainders bool) (own []int32, atoms [][]float32, weights []float32) {
	space, all := NewProjector(b.Mean, b.Atoms), make([][]float32, len(v.words))
	weights = slices.Repeat([]float32{1}, len(v.words))
	parallel.Chunks(len(v.words), chunkRows, func(from, to int) {
		atom, terms := make([]float32, v.vectors.Stride), make([]float32, b.Meta.Axes)
		for i := from; i < to; i++ {
			if space.project(atom, terms, v.vectors.Row(i)); toRemainders {
				copy(v.vectors.Row(i), atom)
			}
			for _, term := range terms {
				weights[i] = min(weights[i], 1-max(term, -term))
			}
			if allowed(v.words[i]) && simd.Normalize(atom) > shortestAtom {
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

func (o Options) size(candidates, words int) (int, error) {
	switch {
	case candidates == 0 && o.NoGrammar:
		return 0, fmt.Errorf("none of the %d words can be a basis word: those start with a letter, and differ from the mean", words)
	case candidates == 0:
		return 0, fmt.Errorf("%w, among %d words", ErrNoContentWord, words)
	case o.Size > candidates:
		return 0, fmt.Errorf("%w: its size is %d, but only %d of the %d words can be basis words", ErrTooLarge, o.Size, candidates, words)
	case o.Size == 0 && candidates < DefaultSize:
		o.Notice(fmt.Sprintf("the basis has %d words, not %d: no more of the %d words can be basis words", candidates, DefaultSize, words))
		return candidates, nil
	}
	return cmp.Or(o.Size, DefaultSize), nil
}
