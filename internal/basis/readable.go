package basis

import (
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/internal/affix"
)

// A longer atom enters the lasso sooner. Rare words are so many that one often fits by chance, so a word's
// length falls evenly with its place, from 1 to rareLength at rarePlace. Forms are atoms of the lasso only
// in a model with no grammar, from before format version 3.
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

// buildReadable adds the forms, the components, the user's axes and the word atoms, in that order.
func (b *Basis) buildReadable(v vocabulary, o Options) error {
	axes := &Basis{Model: b.Model} // which has no column yet
	axes.addComponents(v, o)
	if err := axes.addAxes(v, nil, o); err != nil {
		return err
	}
	space := NewProjector(b.Mean, axes.Atoms)
	var grammar affix.Result
	b.Meta.Lexicon, grammar = o.grammar(v)
	b.addForms(grammar, space, axes.Labels)
	for i, label := range axes.Labels {
		b.Add(label, axes.Atoms.Row(i))
	}
	b.Meta.Axes, b.Meta.Components = len(b.Labels), axes.Meta.Components
	if b.Meta.Lexicon == englishLexicon {
		b.noteAbsentForms(IsCased(v.words), o.Notice)
	}
	if o.Words != nil {
		return b.addListed(space, o)
	}
	return b.addLemmas(v, v.atomRows(b.Meta.Lexicon, grammar.IsLemma, o.atomFilter(v.words, b.Meta.Lexicon)), space, o.Size)
}

// addLemmas adds the word atoms: the first size of the rows, or all if that is 0. It overwrites their vectors.
func (b *Basis) addLemmas(v vocabulary, rows []int32, space *Projector, size int) error {
	b.Atoms.Data = slices.Grow(b.Atoms.Data, len(rows)*b.Atoms.Cols)
	for _, row := range rows {
		atom := v.vectors.Row(int(row))
		if space.toAtom(atom) && !slices.Contains(b.Labels[:b.Meta.Axes], v.words[row]) {
			b.Add(v.words[row], atom)
		}
		if size > 0 && len(b.Labels)-b.Meta.Axes == size {
			break
		}
	}
	if len(b.Labels) == b.Meta.Axes {
		return fmt.Errorf("none of the %d words can be a basis word: those start with a letter or a digit, and differ from the mean", len(v.words))
	}
	return nil
}

// grammar returns the name of what gives the words their lemmas, with the forms and any links.
func (o Options) grammar(v vocabulary) (lexicon string, r affix.Result) {
	if o.NoGrammar || o.Lexicon == nil && o.Lemmas == nil && !slices.ContainsFunc(v.words, isWord) {
		return noLexicon, r
	}
	// Fragments and punctuation are no lemmas.
	words := affix.Words{Words: slices.Clone(v.words), Vectors: v.vectors}
	for row, word := range words.Words {
		if !isWordOrNumber(word) {
			words.Words[row] = ""
		}
	}
	switch {
	case o.Lemmas != nil:
		lexicon, r = listedLexicon, affix.Listed(words, o.Lemmas)
		o.Notice(fmt.Sprintf("the list of lemmas gives %d forms, and a lemma to %d of the %d top words", len(r.Forms), countDerived(r, v), len(v.words)))
	case english().checkCoverage(v.words) == nil:
		return englishLexicon, affix.Result{Forms: v.builtInForms(slices.Concat(englishForms, shapeForms), englishLemmas())}
	default:
		if lexicon, r = foundLexicon, affix.Find(words); len(r.Forms) == 0 {
			lexicon, r = noLexicon, affix.Result{}
			o.Notice("the words do not seem to be English, and their vectors show no rule of inflection, so each spelling has an atom")
		} else {
			o.Notice(fmt.Sprintf("the words do not seem to be English; their vectors show %d forms, and a lemma for %d of the %d top words", len(r.Forms), countDerived(r, v), len(v.words)))
		}
	}
	r.Forms = append(r.Forms, v.builtInForms(shapeForms, nil)...)
	return lexicon, r
}

// countDerived returns how many words of the vocabulary have a link.
func countDerived(r affix.Result, v vocabulary) int {
	derived := map[string]bool{}
	for _, link := range r.Links {
		if _, present := v.rows[link.Word]; present {
			derived[link.Word] = true
		}
	}
	return len(derived)
}
