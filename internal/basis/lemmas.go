package basis

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
)

// The names of what told a basis about words, as a model's file keeps them.
const (
	englishLexicon = "english"
	customLexicon  = "custom"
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

func lemmasOf(lexicon string) lemmaTable {
	if lexicon != englishLexicon {
		return nil
	}
	return englishLemmas()
}

// root returns the last lemma behind a folded spelling, which may be that spelling.
func (t lemmaTable) root(spelling string) string {
	for {
		next, inflected := t[spelling]
		if !inflected {
			return spelling
		}
		spelling = next.lemma
	}
}

// head is like root, but stops at a word with a meaning of its own.
func (t lemmaTable) head(spelling string) string {
	for {
		next, inflected := t[spelling]
		if !inflected || next.own {
			return spelling
		}
		spelling = next.lemma
	}
}

// fold gives one spelling to all that differ in case, or in the marks around them: you, You, -You, ##you.
func fold(word string) string {
	if trimmed := strings.TrimFunc(word, isMark); trimmed != "" {
		word = trimmed
	}
	return strings.ToLower(word)
}

func isMark(r rune) bool { return unicode.IsPunct(r) || unicode.IsSpace(r) }
