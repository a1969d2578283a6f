package basis

import (
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
)

// A longer atom enters the lasso sooner. Forms are wanted wherever they fit. Names stray into the equations
// of common words, and an inflection whose lemma is too rare to have an atom would stand in for its form.
const (
	formLength  = 1.3
	strayLength = 0.9
)

// Lengths returns the length of each atom in the readable method's lasso: those of the forms, then those
// of the words. Stored atoms and weights are for unit lengths.
func Lengths(forms int, wordLabels []string, lexicon string) []float32 {
	lemmas, lengths := lemmasOf(lexicon), slices.Repeat([]float32{formLength}, forms)
	for _, label := range wordLabels {
		if lemmas != nil && (isCapitalised(label) || lemmas.head(label) != label) {
			lengths = append(lengths, strayLength)
		} else {
			lengths = append(lengths, 1)
		}
	}
	return lengths
}

// Floor returns the least weight that a term of the readable method keeps after the refit: 0.1 at α = 0.35.
func Floor(alpha float64) float64 { return alpha / 3.5 }

// buildReadable adds the forms, the user's axes and the word atoms, in that order.
func (b *Basis) buildReadable(v vocabulary, o Options) error {
	axes := b.empty()
	if err := axes.addAxes(v, nil, o); err != nil {
		return err
	}
	if b.Lexicon = o.chooseLexicon(v.words); !o.NoGrammar {
		b.addForms(v, axes, o.Notice)
	}
	for i, label := range axes.Labels {
		b.add(label, axes.Atoms.Row(i))
	}
	b.Axes = len(b.Labels)
	if o.Words != nil {
		return b.addListed(axes, o)
	}

	rows := v.atomRows(b.Lexicon, o.atomFilter(v.words, b.Lexicon))
	b.Atoms.Data = slices.Grow(b.Atoms.Data, len(rows)*b.Atoms.Cols)
	space, terms := NewSpace(b.Mean, axes.Atoms), make([]float32, axes.Axes)
	atom := make([]float32, v.vectors.Stride)
	for _, row := range rows {
		space.project(atom, terms, v.vectors.Row(int(row)))
		if simd.Normalize(atom) > shortestAtom && !slices.Contains(b.Labels[:b.Axes], v.words[row]) {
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
