// Package affix finds which words are forms of which, from their spellings and their vectors, in
// any script. It follows Soricut and Och, "Unsupervised Morphology Induction Using Word Embeddings"
// (2015): a change of spelling is a rule if it moves many words the same way.
package affix

import (
	"iter"
	"maps"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

// Lengths, in letters.
const (
	longestEnding = 5
	longestPrefix = 4
	longestInfix  = 2
	// Shorter stems match by chance too often to be evidence for a rule,
	shortestStem = 3
	// though a rule that is known may apply to them, as to Öl.
	shortestKnownStem = 2
)

// Trim takes off the marks around a word: -You, ##you. A word that is all marks stays.
func Trim(word string) string {
	if trimmed := strings.TrimFunc(word, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSpace(r) }); trimmed != "" {
		return trimmed
	}
	return word
}

// Fold gives one spelling to all that differ in case, or in the marks around them.
func Fold(word string) string { return strings.ToLower(Trim(word)) }

// Plain takes off accents. It also splits Korean syllables into their letters.
func Plain(word string) string {
	return strings.Map(func(r rune) rune {
		if isAccent(r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))
}

// isAccent knows the marks of Latin, Greek and Cyrillic. Those of other scripts are often vowels.
func isAccent(r rune) bool { return '\u0300' <= r && r <= '\u036f' }

func isSpelled(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

func letters(text string) int { return utf8.RuneCountInString(Plain(text)) }

// splits yields each way to cut a word into a Plain stem of at least so many letters and an ending,
// which may be empty. The ending keeps its accents, decomposed.
func splits(word string, leastStem int) iter.Seq2[string, string] {
	return func(yield func(stem, ending string) bool) {
		decomposed := norm.NFD.String(word)
		stem, cut := Plain(decomposed), len(decomposed)
		for range min(utf8.RuneCountInString(stem)-leastStem, longestEnding) + 1 {
			if !yield(stem, decomposed[cut:]) {
				return
			}
			_, size := utf8.DecodeLastRuneInString(stem)
			stem, cut = stem[:len(stem)-size], len(strings.TrimRightFunc(decomposed[:cut], isAccent))-size
		}
	}
}

// insertions yields each way to see a stem as a shorter one with a prefix or an infix. Near the end
// of a stem, an infix would only repeat what an ending does.
func insertions(stem string) iter.Seq2[model.Rule, string] {
	return func(yield func(r model.Rule, shorter string) bool) {
		if spelling.IsCapitalised(stem) {
			return
		}
		var room [32]int
		starts := room[:0]
		for start := range stem {
			starts = append(starts, start)
		}
		last := len(starts) - shortestStem
		for end := 1; end <= min(longestPrefix, last); end++ {
			if !yield(model.Rule{Prefix: stem[:starts[end]]}, stem[starts[end]:]) {
				return
			}
		}
		for at := 1; at < min(last, len(room)); at++ {
			for end := at + 1; end <= min(at+longestInfix, last); end++ {
				from, to := starts[at], starts[end]
				if !yield(model.Rule{Infix: stem[from:to]}, stem[:from]+stem[to:]) {
					return
				}
			}
		}
	}
}

// change returns the simplest rule that turns a base into a word, if they share a stem.
func change(base, word string) (r model.Rule, found bool) {
	endings := maps.Collect(splits(base, shortestKnownStem))
	swap := func(r model.Rule, from, to string) (model.Rule, bool) {
		r.From, r.To = from, to
		return composed(r), r != model.Rule{}
	}
	for stem, to := range splits(word, shortestKnownStem) {
		if from, shared := endings[stem]; shared {
			return swap(r, from, to)
		}
	}
	for stem, to := range splits(word, shortestStem) {
		for r, shorter := range insertions(stem) {
			if from, shared := endings[shorter]; shared {
				return swap(r, from, to)
			}
		}
	}
	return r, false
}

// composed returns a rule as people write it, with its accents and syllables whole.
func composed(r model.Rule) model.Rule {
	return model.Rule{Prefix: norm.NFC.String(r.Prefix), Infix: norm.NFC.String(r.Infix), From: norm.NFC.String(r.From), To: norm.NFC.String(r.To)}
}

// Rules applies rules backwards, from a word to its bases. It is safe for concurrent use.
type Rules struct {
	// byResult is keyed by what a word shows of a rule: all but its From.
	byResult map[model.Rule][]origin
	inserts  map[string]bool // for each ending that rules leave, whether one has a prefix or an infix too
	endings  map[string]bool // Plain
}

type origin struct {
	form      int32
	from      string // decomposed
	plainFrom string
}

// NewRules indexes the rules of some forms.
func NewRules(forms []model.Form) *Rules {
	x := &Rules{byResult: map[model.Rule][]origin{}, inserts: map[string]bool{}, endings: map[string]bool{"": true}}
	for form, f := range forms {
		for _, r := range f.Rules {
			result := model.Rule{Prefix: Plain(r.Prefix), Infix: Plain(r.Infix), To: norm.NFD.String(r.To)}
			x.byResult[result] = append(x.byResult[result], origin{int32(form), norm.NFD.String(r.From), Plain(r.From)})
			x.inserts[result.To] = x.inserts[result.To] || r.Prefix+r.Infix != ""
			x.endings[Plain(r.From)], x.endings[Plain(r.To)] = true, true
		}
	}
	return x
}

// Vocabulary lists words by their Plain spellings.
type Vocabulary map[string][]string

// Add puts in a word that is not yet there.
func (v Vocabulary) Add(word string) {
	if isSpelled(word) {
		plain := Plain(word)
		v[plain] = append(v[plain], word)
	}
}

// Bases calls visit with each known word that a rule turns into this one, and with that rule's form.
func (x *Rules) Bases(word string, known Vocabulary, visit func(base string, form int32)) {
	if !isSpelled(word) {
		return
	}
	undo := func(result model.Rule, stem string) {
		for _, o := range x.byResult[result] {
			for _, base := range known[stem+o.plainFrom] {
				if base != word && strings.HasSuffix(norm.NFD.String(base), o.from) {
					visit(base, o.form)
				}
			}
		}
	}
	for stem, ending := range splits(word, shortestKnownStem) {
		inserts, isResult := x.inserts[ending]
		if isResult {
			undo(model.Rule{To: ending}, stem)
		}
		if inserts {
			for result, shorter := range insertions(stem) {
				result.To = ending
				undo(result, shorter)
			}
		}
	}
}

// Stems returns a word's Plain spelling, and that spelling less each ending that a rule adds or drops.
func (x *Rules) Stems(word string) []string {
	plain := Plain(word)
	stems := []string{plain}
	for stem, ending := range splits(plain, shortestStem) {
		if ending != "" && x.endings[ending] {
			stems = append(stems, stem)
		}
	}
	return stems
}
