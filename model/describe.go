package model

import (
	"fmt"
	"slices"
)

var descriptions = map[string]string{
	"PLURAL-NOUN":    "From a noun to its plural, as from city to cities",
	"PAST-TENSE":     "From a verb to its past, as from take to took",
	"PARTICIPLE":     "From a verb to its form in -ing, as from give to giving",
	"THIRD-PERSON":   "From a verb to its form in -s, as from provide to provides",
	"COMPARATIVE":    "From an adjective to its form in -er, as from big to bigger",
	"SUPERLATIVE":    "From an adjective to its form in -est, as from big to biggest",
	"CAPITALIZATION": "Towards words that start with a capital letter",
	"ALL-CAPS":       "From a word to the same word in capitals, as from new to NEW",
	"FRAGMENT":       "From a whole word to the same letters inside a word, as from king to ##king",
	"C0":             "The first principal component, which is positive on frequent words",
	"POS-NOUN":       "The mean of the nouns",
	"POS-VERB":       "The mean of the verbs",
	"POS-ADJ":        "The mean of the adjectives",
	"POS-ADV":        "The mean of the adverbs",
	"POS-PROPN":      "The mean of the names",
	"POS-NUM":        "The mean of the numbers",
}

// Description says what a form or an axis of grammar means.
type Description struct {
	Text     string `json:"text"`               // one line, with no full stop
	Examples []Pair `json:"examples,omitempty"` // of a form, from the model's own vocabulary
}

// Describe returns the meaning of a form or a built-in axis. Its Text is empty for any other label,
// such as a word or an axis of the user's own.
func (m *Model) Describe(label string) Description {
	column := slices.Index(m.Labels[:m.Meta.Axes], label)
	component := column - m.Meta.Forms
	switch {
	case column < 0:
		return Description{}
	case 0 <= component && component < m.Meta.Components:
		return Description{Text: fmt.Sprintf("Principal component %d, counted from 0: a direction that too many words share for a word to stand for it", component)}
	case component >= 0 && m.Kind().HasForms():
		return Description{}
	case component >= 0 || m.Grammar == nil:
		return Description{Text: descriptions[label]}
	}
	form := m.Grammar.Forms[column]
	d := Description{Text: descriptions[label], Examples: form.Examples}
	if d.Text != "" {
		return d
	}
	d.Text = "The step of this name in the list of lemmas"
	if len(form.Rules) == 1 && form.Rules[0].Label() == label {
		d.Text = form.Rules[0].describe()
	}
	if len(d.Examples) > 0 {
		d.Text += fmt.Sprintf(", as from %s to %s", d.Examples[0].Base, d.Examples[0].Word)
	}
	return d
}
