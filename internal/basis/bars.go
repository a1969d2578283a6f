package basis

import "slices"

// Bars says which word atoms a word may not use under the readable method, lest its equation be
// a circle. Atoms are numbered from 0 among the word labels. It is safe for concurrent use.
type Bars struct {
	labels     []string
	lemmas     lemmaTable
	byStem     map[string][]int32 // under the label's own stem, and under its lemma's
	bySpelling map[string][]int32 // folded
}

// NewBars takes a model's word labels, and the name of its lexicon.
func NewBars(wordLabels []string, lexicon string) *Bars {
	b := &Bars{
		labels:     wordLabels,
		lemmas:     lemmasOf(lexicon),
		byStem:     make(map[string][]int32, len(wordLabels)),
		bySpelling: make(map[string][]int32, len(wordLabels)),
	}
	for i, label := range wordLabels {
		spelling := fold(label)
		b.bySpelling[spelling] = append(b.bySpelling[spelling], int32(i))
		own, ofLemma := b.stems(spelling)
		b.byStem[own] = append(b.byStem[own], int32(i))
		if ofLemma != own {
			b.byStem[ofLemma] = append(b.byStem[ofLemma], int32(i))
		}
	}
	return b
}

// Of returns the atoms that a word may not use: its kin, less its lemma if it is a form of one,
// as running and Run are of run. The caller must not change the list.
func (b *Bars) Of(word string) []int32 {
	spelling := fold(word)
	kin := b.kin(spelling)
	if len(kin) == 0 {
		return nil
	}
	k := slices.Index(kin, b.lemma(word, spelling))
	switch k {
	case -1:
		return kin
	case 0:
		return kin[1:]
	}
	return slices.Concat(kin[:k], kin[k+1:])
}

// Kin returns all the atoms that share a word's stem or lemma. The caller must not change the list.
func (b *Bars) Kin(word string) []int32 { return b.kin(fold(word)) }

func (b *Bars) kin(spelling string) []int32 {
	own, ofLemma := b.stems(spelling)
	kin := slices.Clip(b.byStem[own])
	if ofLemma != own {
		for _, atom := range b.byStem[ofLemma] {
			if !slices.Contains(kin, atom) {
				kin = append(kin, atom)
			}
		}
	}
	return kin
}

func (b *Bars) stems(spelling string) (own, ofLemma string) {
	own = Stem(spelling)
	if root := b.lemmas.root(spelling); root != spelling {
		return own, Stem(root)
	}
	return own, own
}

// lemma returns the atom that a word is a form of, or -1. No two words are forms of each other.
func (b *Bars) lemma(word, spelling string) int32 {
	hasAtom := slices.ContainsFunc(b.bySpelling[spelling], func(atom int32) bool { return b.labels[atom] == word })
	if atom := b.plainest(spelling); atom >= 0 && (!hasAtom || word != spelling && b.labels[atom] == spelling) {
		return atom
	}
	for next, inflected := b.lemmas[spelling]; inflected; next, inflected = b.lemmas[next.lemma] {
		if atom := b.plainest(next.lemma); atom >= 0 {
			return atom
		}
	}
	return -1
}

// plainest returns the atom whose label is a folded spelling, or else the first that folds to it, or -1.
func (b *Bars) plainest(spelling string) int32 {
	atoms := b.bySpelling[spelling]
	if len(atoms) == 0 {
		return -1
	}
	return atoms[max(slices.IndexFunc(atoms, func(atom int32) bool { return b.labels[atom] == spelling }), 0)]
}
