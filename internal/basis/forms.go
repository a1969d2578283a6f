package basis

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/affix"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

// The built-in forms.
const (
	plural         = "PLURAL-NOUN"
	past           = "PAST-TENSE"
	participle     = "PARTICIPLE"
	thirdPerson    = "THIRD-PERSON"
	capitalization = "CAPITALIZATION"
	allCaps        = "ALL-CAPS"
	fragment       = "FRAGMENT"
)

var (
	englishForms = []string{plural, past, participle, thirdPerson, "COMPARATIVE", "SUPERLATIVE"}
	// shapeForms show in a spelling of any language.
	shapeForms = []string{capitalization, allCaps, fragment}

	endingInS = []model.Rule{{To: "s"}, {To: "es"}, {From: "y", To: "ies"}}
	// englishRules derive the words that the lexicon lacks.
	englishRules = map[string][]model.Rule{
		plural: endingInS, thirdPerson: endingInS,
		past:       {{To: "ed"}, {To: "d"}, {From: "y", To: "ied"}},
		participle: {{To: "ing"}, {From: "e", To: "ing"}},
	}
)

// isAllCaps wants two capitals, since one alone is only capitalised.
func isAllCaps(word string) bool {
	first := strings.IndexFunc(word, unicode.IsUpper)
	return first >= 0 && first != strings.LastIndexFunc(word, unicode.IsUpper) && !strings.ContainsFunc(word, unicode.IsLower)
}

func titled(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToTitle(first)) + strings.ToLower(word[size:])
}

// builtInForms returns the forms with these labels. One that too few words show has no step.
func (v vocabulary) builtInForms(labels []string, lemmas lemmaTable) []affix.Form {
	forms := make([]affix.Form, len(labels))
	for row, word := range v.words {
		if form, base, found := v.builtInStep(int32(row), word, lemmas); found && slices.Contains(labels, form) {
			forms[slices.Index(labels, form)].Add(base, int32(row))
		}
	}
	for k, label := range labels {
		forms[k].Label, forms[k].Rules = label, englishRules[label]
		affix.Words{Words: v.words, Vectors: v.vectors}.Measure(&forms[k])
	}
	return forms
}

// builtInStep returns the one form that leads to a word from another row.
func (v vocabulary) builtInStep(row int32, word string, lemmas lemmaTable) (form string, base int32, found bool) {
	switch {
	case spelling.IsFragment(word):
		base, found = v.rows[word[len(spelling.FragmentMark):]]
		return fragment, base, found
	case isAllCaps(word):
		if base, found = v.rows[strings.ToLower(word)]; !found {
			base, found = v.rows[titled(word)]
		}
		return allCaps, base, found
	case spelling.IsCapitalised(word):
		// Where the capital is the usual spelling, as in Paris or Haus, the other is only a slip.
		base, found = v.rows[strings.ToLower(word)]
		return capitalization, base, found && base < row && word == titled(word)
	}
	from := lemmas[word]
	base, found = v.rows[from.lemma]
	return from.form, base, found && from.form != ""
}

// addForms adds the step of each form, less the axes, unless an axis has taken its name.
func (b *Basis) addForms(r affix.Result, space *Projector, axes []string) {
	var kept []int32
	b.Grammar = &model.Grammar{}
	for k, f := range r.Forms {
		if !slices.Contains(axes, f.Label) && !slices.Contains(b.Labels, f.Label) && simd.Normalize(f.Step) > 0 && space.toAtom(f.Step) {
			b.Add(f.Label, f.Step)
			kept, b.Grammar.Forms = append(kept, int32(k)), append(b.Grammar.Forms, f.Form)
		}
	}
	r.Keep(kept)
	b.Meta.Forms, b.Grammar.Links = len(kept), r.Links
}

// noteAbsentForms tells of the English forms that are neither a form nor an axis.
func (b *Basis) noteAbsentForms(cased bool, notice func(string)) {
	absent := slices.Clone(englishForms)
	if cased {
		absent = append(absent, capitalization)
	}
	if absent = slices.DeleteFunc(absent, func(label string) bool { return slices.Contains(b.Labels, label) }); len(absent) > 0 {
		notice("forms left out, since too few words show them: " + strings.Join(absent, ", "))
	}
}
