package basis

import (
	"slices"

	"github.com/wordeq/wordeq/internal/affix"
)

// Bars says which word atoms share a stem with a word. Its equation would be a circle if it used
// them. Atoms are numbered from 0 among the word labels. It is safe for concurrent use.
type Bars struct {
	labels     []string
	lemmas     lemmaTable
	stems      func(word string) []string // its own, and its lemma's
	byStem     map[string][]int32
	bySpelling map[string][]int32 // folded
}

// NewBars takes a model's word labels, and the name of its lexicon. Its stems are Snowball's English ones.
func NewBars(wordLabels []string, lexicon string) *Bars {
	lemmas := lemmasOf(lexicon)
	return newBars(wordLabels, lemmas, func(word string) []string {
		spelling := affix.Fold(word)
		if root := lemmas.root(spelling, false); root != spelling {
			return []string{Stem(spelling), Stem(root)}
		}
		return []string{Stem(spelling)}
	})
}

func newBars(labels []string, lemmas lemmaTable, stems func(word string) []string) *Bars {
	b := &Bars{labels, lemmas, stems, make(map[string][]int32, len(labels)), make(map[string][]int32, len(labels))}
	for i, label := range labels {
		spelling := affix.Fold(label)
		b.bySpelling[spelling] = append(b.bySpelling[spelling], int32(i))
		for _, stem := range stems(label) {
			if atoms := b.byStem[stem]; len(atoms) == 0 || atoms[len(atoms)-1] != int32(i) {
				b.byStem[stem] = append(atoms, int32(i))
			}
		}
	}
	return b
}

// Kin returns all the atoms that share a word's stem or lemma. The caller must not change the list.
func (b *Bars) Kin(word string) []int32 {
	stems := b.stems(word)
	kin := slices.Clip(b.byStem[stems[0]])
	for _, stem := range stems[1:] {
		for _, atom := range b.byStem[stem] {
			if !slices.Contains(kin, atom) {
				kin = append(kin, atom)
			}
		}
	}
	return kin
}

// without leaves atoms as it is.
func without(atoms []int32, atom int32) []int32 {
	if !slices.Contains(atoms, atom) {
		return atoms
	}
	return slices.DeleteFunc(slices.Clone(atoms), func(other int32) bool { return other == atom })
}

func (b *Bars) isAtom(word, spelling string) bool {
	return slices.ContainsFunc(b.bySpelling[spelling], func(atom int32) bool { return b.labels[atom] == word })
}

// lemma returns the atom that a word is a form of, or NoLemma. No two words are forms of each other.
func (b *Bars) lemma(word, spelling string) int32 {
	if atom := b.plainest(spelling); atom >= 0 && (!b.isAtom(word, spelling) || word != spelling && b.labels[atom] == spelling) {
		return atom
	}
	for next, inflected := b.lemmas[spelling]; inflected; next, inflected = b.lemmas[next.lemma] {
		if atom := b.plainest(next.lemma); atom >= 0 {
			return atom
		}
	}
	return NoLemma
}

// plainest returns the atom whose label is a folded spelling, or else the first that folds to it, or NoLemma.
func (b *Bars) plainest(spelling string) int32 {
	atoms := b.bySpelling[spelling]
	if len(atoms) == 0 {
		return NoLemma
	}
	return atoms[max(slices.IndexFunc(atoms, func(atom int32) bool { return b.labels[atom] == spelling }), 0)]
}
