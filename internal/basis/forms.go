package basis

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/simd"
)

const capitalization = "CAPITALIZATION"

// formLabels name the form atoms, in the order of their columns.
var formLabels = []string{"PLURAL-NOUN", "PAST-TENSE", "PARTICIPLE", "THIRD-PERSON", "COMPARATIVE", "SUPERLATIVE", capitalization}

var descriptions = map[string]string{
	"PLURAL-NOUN":  "From a noun to its plural, as from city to cities",
	"PAST-TENSE":   "From a verb to its past, as from take to took",
	"PARTICIPLE":   "From a verb to its form in -ing, as from give to giving",
	"THIRD-PERSON": "From a verb to its form in -s, as from provide to provides",
	"COMPARATIVE":  "From an adjective to its form in -er, as from big to bigger",
	"SUPERLATIVE":  "From an adjective to its form in -est, as from big to biggest",
	capitalization: "Towards words that start with a capital letter",
	"C0":           "The first principal component, which is positive on frequent words",
	"POS-NOUN":     "The mean of the nouns",
	"POS-VERB":     "The mean of the verbs",
	"POS-ADJ":      "The mean of the adjectives",
	"POS-ADV":      "The mean of the adverbs",
	"POS-PROPN":    "The mean of the names",
	"POS-NUM":      "The mean of the numbers",
}

// Describe says in a line what a built-in axis or form means. It returns "" for any other label.
func Describe(label string) string { return descriptions[label] }

// formPairs returns, by form, the rows of a lemma and then of that form of it, pair after pair.
func (v vocabulary) formPairs(lemmas lemmaTable) map[string][]int32 {
	pairs := map[string][]int32{}
	for i, word := range v.words {
		from := lemmas[word]
		if first, size := utf8.DecodeRuneInString(word); unicode.IsUpper(first) && word[size:] == strings.ToLower(word[size:]) {
			from = inflection{lemma: strings.ToLower(word), form: capitalization}
		}
		if lemma, present := v.rows[from.lemma]; present && from.form != "" {
			pairs[from.form] = append(pairs[from.form], lemma, int32(i))
		}
	}
	return pairs
}

// addForms adds the mean step from lemma to form, less the axes, for each form that no axis has replaced.
func (b *Basis) addForms(v vocabulary, space *Projector, axes []string, notice func(string)) {
	lemmas := lemmasOf(b.Lexicon)
	pairs := v.formPairs(lemmas)
	var unsupported []string
	for _, label := range formLabels {
		if slices.Contains(axes, label) {
			continue
		}
		atom := v.stepSum(pairs[label])
		if simd.Normalize(atom) > 0 && space.toAtom(atom) {
			b.add(label, atom)
			b.Forms++
		} else if lemmas != nil && (label != capitalization || isCased(v.words)) {
			unsupported = append(unsupported, label)
		}
	}
	if len(unsupported) > 0 {
		notice("forms left out, since too few words show them: " + strings.Join(unsupported, ", "))
	}
}
