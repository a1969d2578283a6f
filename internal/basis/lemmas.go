package basis

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// The names of what told a basis about words, as a model's file keeps them.
const (
	englishLexicon = "english"
	customLexicon  = "custom"
	foundLexicon   = "found"  // in the vectors
	listedLexicon  = "listed" // in Options.Lemmas
	noLexicon      = "none"
)

// inflection says what a word is a form, or another spelling, of.
type inflection struct {
	lemma string
	form  string // the label of a form atom; "" if the word may be several forms, or is none
	own   bool   // it has a meaning of its own too, as building does
}

// lemmaTable holds inflections by their folded spelling. A lemma may be an inflection in its turn,
// as in colours, colour, color, but never in a circle. It is nil for other languages than English.
type lemmaTable map[string]inflection

//go:embed lemmas.tsv.gz
var packedLemmas []byte

// englishLemmas returns the table that scripts/make_data.py wrote.
var englishLemmas = sync.OnceValue(func() lemmaTable {
	text := unzip(packedLemmas)
	table := make(lemmaTable, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		word, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		lemma, rest, _ := strings.Cut(rest, "\t")
		form, _, own := strings.Cut(rest, "\t")
		table[word] = inflection{lemma, form, own}
	}
	return table
})

// LoadEnglish unpacks the built-in tables, which otherwise happens on first use.
func LoadEnglish() {
	english()
	englishLemmas()
}

func lemmasOf(lexicon string) lemmaTable {
	if lexicon != englishLexicon {
		return nil
	}
	return englishLemmas()
}

// root returns the last lemma behind a folded spelling, which may be that spelling. With stopAtOwn it
// stops at a word that has a meaning of its own.
func (t lemmaTable) root(spelling string, stopAtOwn bool) string {
	if next, inflected := t[spelling]; inflected && (!next.own || !stopAtOwn) {
		return t.root(next.lemma, stopAtOwn)
	}
	return spelling
}

// forms returns the forms that lead to a folded spelling from a lemma behind it, or else from its root.
// There is a list for each reading: runs may be a noun or a verb.
func (t lemmaTable) forms(spelling, lemma string) [][]string {
	next, inflected := t[spelling]
	if !inflected || spelling == lemma {
		return [][]string{nil}
	}
	earlier, last := t.forms(next.lemma, lemma), next.readings(spelling)
	if last == nil {
		return earlier
	}
	var readings [][]string
	for _, forms := range earlier {
		for _, form := range last {
			readings = append(readings, append(slices.Clip(forms), form))
		}
	}
	return readings
}

// readings returns the forms of which one may lead from the lemma to this spelling. Where the table
// names none, the ending shows them, unless the lemma has it too: then it is only another spelling.
func (i inflection) readings(spelling string) []string {
	adds := func(ending string) bool {
		return strings.HasSuffix(spelling, ending) && (!strings.HasSuffix(i.lemma, ending) || strings.HasPrefix(spelling, i.lemma))
	}
	switch {
	case i.form != "":
		return []string{i.form}
	case adds("s"):
		return []string{plural, thirdPerson}
	case adds("ed"):
		return []string{past}
	case adds("ing"):
		return []string{participle}
	}
	return nil
}
