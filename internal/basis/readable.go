package basis

import (
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/matrix"
)

// A longer atom enters the lasso sooner. Forms are wanted wherever they fit. Rare words are so many that
// one often fits by chance, so a word's length falls evenly with its place, from 1 to rareLength at rarePlace.
const (
	formLength = 1.3
	rareLength = 0.9
	rarePlace  = 15_000
)

// Lengths returns the length of each atom in the readable method's lasso: those of the forms, then those
// of the words. Stored atoms and weights are for unit lengths.
func Lengths(forms, words int) []float32 {
	lengths := slices.Repeat([]float32{formLength}, forms)
	for place := range words {
		lengths = append(lengths, 1-(1-rareLength)*min(float32(place)/rarePlace, 1))
	}
	return lengths
}

// Floor returns the least weight that a term of the readable method keeps after the refit: 0.1 at α = 0.35.
func Floor(alpha float64) float64 { return alpha / 3.5 }

// buildReadable adds the forms, the user's axes and the word atoms, in that order.
func (b *Basis) buildReadable(v vocabulary, o Options) error {
	axes := &Basis{Mean: b.Mean, Atoms: matrix.Dense{Cols: b.Atoms.Cols}}
	if err := axes.addAxes(v, nil, o); err != nil {
		return err
	}
	space := NewProjector(b.Mean, axes.Atoms)
	b.Lexicon = o.chooseLexicon(v.words)
	if !o.NoGrammar {
		b.addForms(v, space, axes.Labels, o.Notice)
	}
	for i, label := range axes.Labels {
		b.add(label, axes.Atoms.Row(i))
	}
	b.Axes = len(b.Labels)
	if o.Words != nil {
		return b.addListed(space, o)
	}
	return b.addLemmas(v, space, o)
}

// addLemmas adds the word atoms. It overwrites their rows of the vocabulary.
func (b *Basis) addLemmas(v vocabulary, space *Projector, o Options) error {
	rows := v.atomRows(b.Lexicon, o.atomFilter(v.words, b.Lexicon))
	b.Atoms.Data = slices.Grow(b.Atoms.Data, len(rows)*b.Atoms.Cols)
	for _, row := range rows {
		atom := v.vectors.Row(int(row))
		if space.toAtom(atom) && !slices.Contains(b.Labels[:b.Axes], v.words[row]) {
			b.add(v.words[row], atom)
		}
		if o.Size > 0 && len(b.Labels)-b.Axes == o.Size {
			break
		}
	}
	if len(b.Labels) == b.Axes {
		return fmt.Errorf("none of the %d words can be a basis word: those start with a letter or a digit, and differ from the mean", len(v.words))
	}
	return nil
}

// chooseLexicon returns the name of the lexicon that suits the words.
func (o Options) chooseLexicon(words []string) string {
	if o.NoGrammar || o.Lexicon == nil && !slices.ContainsFunc(words, isWord) {
		return noLexicon
	}
	foreign := english().checkCoverage(words)
	switch {
	case foreign == nil:
		return englishLexicon
	case o.Lexicon != nil:
		return customLexicon
	}
	o.Notice(foreign.Error() + "; with no lemmas, each spelling has an atom")
	return noLexicon
}
