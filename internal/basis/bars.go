package basis

import (
	"slices"

	"github.com/wordeq/wordeq/internal/affix"
)

// indexAtoms lists the word atoms by their folded spellings and by their stems.
func (d *Deriver) indexAtoms() {
	for i, label := range d.labels {
		spelling := affix.Fold(label)
		if _, seen := d.plainest[spelling]; !seen || label == spelling {
			d.plainest[spelling] = int32(i)
		}
		for _, stem := range d.stems(label) {
			if atoms := d.byStem[stem]; len(atoms) == 0 || atoms[len(atoms)-1] != int32(i) {
				d.byStem[stem] = append(atoms, int32(i))
			}
		}
	}
}

// stems returns those of a word and of its lemmas. With no links, they are Snowball's English ones.
func (d *Deriver) stems(word string) []string {
	spelling := affix.Fold(word)
	if d.links != nil {
		stems := d.rules.Stems(spelling)
		for _, link := range d.links[word] {
			stems = append(stems, d.rules.Stems(affix.Fold(link.Lemma))...)
		}
		return stems
	}
	if root := d.lemmas.root(spelling, false); root != spelling {
		return []string{Stem(spelling), Stem(root)}
	}
	return []string{Stem(spelling)}
}

// Kin returns all the atoms that share a word's stem or lemma. The caller must not change the list.
func (d *Deriver) Kin(word string) []int32 {
	stems := d.stems(word)
	kin := slices.Clip(d.byStem[stems[0]])
	for _, stem := range stems[1:] {
		for _, atom := range d.byStem[stem] {
			if !slices.Contains(kin, atom) {
				kin = append(kin, atom)
			}
		}
	}
	return kin
}

// Barred returns the atoms that would make a word's equation a circle: those that share a stem with
// it or its lemma, except that lemma. The caller must not change the list.
func (d *Deriver) Barred(word string, chosen Derivation) []int32 {
	kin := d.Kin(word)
	if chosen.Lemma == NoLemma {
		return kin
	}
	if !slices.Contains(kin, chosen.Lemma) {
		kin = slices.Concat(kin, d.Kin(d.labels[chosen.Lemma]))
	}
	return slices.DeleteFunc(slices.Clone(kin), func(atom int32) bool { return atom == chosen.Lemma })
}
