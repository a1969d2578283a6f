package basis

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/wordeq/wordeq/internal/affix"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

// NoLemma stands for a lemma that has no atom.
const NoLemma = -1

// Derivation is a way to see a word as a lemma and the forms that lead from it.
type Derivation struct {
	Lemma   int32   // among the word atoms, or NoLemma
	Forms   []int32 // columns
	IsGuess bool    // its first form comes from a rule alone, so the word's vector must bear it out
}

// Deriver reads from a word's spelling what it may be a form of, and which atoms it may not use.
// Atoms are numbered from 0 among the word labels. It is safe for concurrent use.
type Deriver struct {
	labels   []string // of the word atoms
	atomOf   map[string]int32
	plainest map[string]int32 // the atom whose label is a folded spelling, or else the first that folds to it
	byStem   map[string][]int32

	columns map[string]int32 // of the forms that are not in the lasso
	rules   *affix.Rules
	lemmas  lemmaTable              // nil if the model has links
	links   map[string][]model.Link // a lemma that is no form has an empty list; nil unless the model has links
	known   func() affix.Vocabulary // the bases of guesses
}

// WordAtoms returns the atom of each word that has its own, counted from the first column after the axes.
func WordAtoms(m *model.Model) map[string]int32 {
	if !m.Kind().HasWordAtoms() {
		return nil // a label that is also the name of a row is then a coincidence
	}
	return spelling.Places(m.Labels[m.Meta.Axes:])
}

// NewDeriver takes a model of a kind that has forms. In one with no grammar, a derivation has no forms.
func NewDeriver(m *model.Model) *Deriver {
	grammar := cmp.Or(m.Grammar, &model.Grammar{})
	d := &Deriver{atomOf: WordAtoms(m), columns: map[string]int32{}, rules: affix.NewRules(grammar.Forms)}
	if m.Kind() == model.Readable {
		d.labels = m.Labels[m.Meta.Axes:]
	}
	d.plainest, d.byStem = make(map[string]int32, len(d.labels)), make(map[string][]int32, len(d.labels))
	for column := range grammar.Forms {
		d.columns[m.Labels[column]] = int32(column)
	}
	if len(grammar.Links) == 0 {
		d.lemmas, d.known = lemmasOf(m.Meta.Lexicon), vocabularyOf(d.plainest)
	} else {
		d.links = linksByWord(d.labels, grammar.Links)
		d.known = vocabularyOf(d.links)
	}
	d.indexAtoms()
	return d
}

func linksByWord(atoms []string, all []model.Link) map[string][]model.Link {
	links := make(map[string][]model.Link, len(atoms)+len(all))
	for _, word := range atoms {
		links[word] = nil
	}
	for _, link := range all {
		if _, known := links[link.Lemma]; !known {
			links[link.Lemma] = nil
		}
		links[link.Word] = append(links[link.Word], link)
	}
	return links
}

func vocabularyOf[T any](words map[string]T) func() affix.Vocabulary {
	return sync.OnceValue(func() affix.Vocabulary {
		known := make(affix.Vocabulary, len(words))
		for word := range words {
			known.Add(word)
		}
		for _, spellings := range known {
			slices.Sort(spellings)
		}
		return known
	})
}

// Derivations returns the ways to derive a word. The last is no guess, and may have no lemma and no forms.
func (d *Deriver) Derivations(word string) []Derivation {
	if d.links == nil {
		return d.fromLexicon(word)
	}
	return d.fromLinks(word)
}

// lemma returns the atom that a word is a form of, or NoLemma. No two words are forms of each other.
func (d *Deriver) lemma(word, spelling string) int32 {
	if atom, found := d.plainest[spelling]; found && (d.atom(word) == NoLemma || word != spelling && d.labels[atom] == spelling) {
		return atom
	}
	for next, inflected := d.lemmas[spelling]; inflected; next, inflected = d.lemmas[next.lemma] {
		if atom, found := d.plainest[next.lemma]; found {
			return atom
		}
	}
	return NoLemma
}

func (d *Deriver) fromLexicon(word string) (all []Derivation) {
	spelling := affix.Fold(word)
	lemma, label := d.lemma(word, spelling), ""
	_, isAtom := d.atomOf[word]
	_, isInflected := d.lemmas[spelling]
	switch {
	case lemma != NoLemma:
		label = d.labels[lemma]
	case isAtom && (!isInflected || word != spelling): // it is its own lemma, as the name Aires is
		return []Derivation{d.derivation(word, NoLemma, "", nil)}
	case len(d.labels) == 0 && d.lemmas != nil && english().prefersSmall(affix.Trim(word)):
		label = d.lemmas.root(spelling, false) // topics have no lemmas as atoms, so the lexicon tells King from Paris
	case !isInflected:
		d.rules.Bases(spelling, d.known(), func(base string, form int32) {
			atom := d.plainest[base]
			all = append(all, d.derivation(word, atom, d.labels[atom], []int32{form}))
			all[len(all)-1].IsGuess = true
		})
	}
	for _, labels := range d.lemmas.forms(spelling, affix.Fold(label)) {
		all = append(all, d.derivation(word, lemma, label, d.appendColumns(nil, labels...)))
	}
	return all
}

func (d *Deriver) fromLinks(word string) (all []Derivation) {
	trimmed := affix.Trim(word)
	spellings := slices.Compact([]string{word, trimmed, strings.ToLower(trimmed), titled(trimmed)})
	for _, spelling := range spellings {
		links, known := d.links[spelling]
		switch {
		case !known:
			continue
		case links == nil && spelling == word: // it is its own lemma
			return []Derivation{d.derivation(word, NoLemma, "", nil)}
		case links == nil || spelling != word && d.atom(spelling) != NoLemma:
			links = []model.Link{{Lemma: spelling}}
		}
		for _, link := range links {
			all = append(all, d.derivation(word, d.atom(link.Lemma), link.Lemma, slices.Clone(link.Forms)))
		}
		return all
	}
	for _, spelling := range spellings {
		d.rules.Bases(spelling, d.known(), func(base string, form int32) {
			link := model.Link{Lemma: base}
			if links := d.links[base]; links != nil && d.atom(base) == NoLemma {
				link = links[0]
			}
			if !slices.Contains(link.Forms, form) {
				all = append(all, d.derivation(word, d.atom(link.Lemma), link.Lemma, append([]int32{form}, link.Forms...)))
				all[len(all)-1].IsGuess = true
			}
		})
	}
	return append(all, d.derivation(word, NoLemma, "", nil))
}

func (d *Deriver) atom(word string) int32 {
	if atom, isAtom := d.atomOf[word]; isAtom {
		return atom
	}
	return NoLemma
}

// derivation adds to some forms those of a word's shape that its lemma lacks. The lemma is "" if it is unknown.
func (d *Deriver) derivation(word string, atom int32, lemma string, forms []int32) Derivation {
	switch trimmed := affix.Trim(word); {
	case isAllCaps(trimmed):
		if !isAllCaps(lemma) {
			forms = d.appendColumns(forms, allCaps)
		}
	case spelling.IsCapitalised(trimmed) && lemma != "" && !spelling.IsCapitalised(lemma):
		forms = d.appendColumns(forms, capitalization)
	}
	if spelling.IsFragment(word) {
		forms = d.appendColumns(forms, fragment)
	}
	return Derivation{Lemma: atom, Forms: forms}
}

// appendColumns passes over the labels that are no forms of this model.
func (d *Deriver) appendColumns(columns []int32, labels ...string) []int32 {
	for _, label := range labels {
		if column, isForm := d.columns[label]; isForm && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}
