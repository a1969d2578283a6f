package search

import (
	"slices"
	"strings"

	"github.com/wordeq/wordeq/model"
)

// maxPhraseWords limits what is offered as a sum. More words than that are a text.
const maxPhraseWords = 4

// unknownWords returns the error for a word or a sum in which the model lacks some words. Each
// suggestion is the whole sum with all of them corrected. They differ in the first unknown word.
func (s *Space) unknownWords(sum []operand) error {
	first := -1
	var choices []string
	err, corrected := &model.UnknownWordError{}, slices.Clone(sum)
	for i, o := range sum {
		if s.Index(o.Word) >= 0 {
			continue
		}
		corrections := s.corrections(o)
		if len(corrections) == 0 {
			return &model.UnknownWordError{Word: o.Word}
		}
		corrected[i].Word = corrections[0]
		if first < 0 {
			first, choices, err.Word = i, corrections, o.Word
		}
	}
	if len(sum) > 1 { // sums are long, so offer few
		choices = choices[:min(len(choices), 3)]
		if strings.EqualFold(choices[0], err.Word) {
			choices = choices[:1]
		}
	}
	for _, word := range choices {
		corrected[first].Word = word
		err.Suggestions = append(err.Suggestions, spellSum(corrected))
	}
	return err
}

// corrections returns what an unknown word may stand for, the likeliest first: the same letters
// joined in another way (email for e-mail), the sum of its parts (king - man for king-man), and similar spellings.
func (s *Space) corrections(o operand) []string {
	var rejoined, similar []string
	for _, word := range s.speller().Suggest(o.Word) {
		if separators.Replace(word) == separators.Replace(o.Word) {
			rejoined = append(rejoined, word)
		} else {
			similar = append(similar, word)
		}
	}
	parts, misspelled := s.parts(o), false
	for i, part := range parts {
		if s.Index(part.Word) >= 0 {
			continue
		}
		suggestions := s.speller().Suggest(part.Word)
		if len(suggestions) == 0 {
			return append(rejoined, similar...)
		}
		parts[i].Word, misspelled = suggestions[0], true
	}
	switch {
	case parts == nil:
		return append(rejoined, similar...)
	case misspelled:
		return slices.Concat(rejoined, similar, []string{spellSum(parts)})
	}
	return slices.Concat(rejoined, []string{spellSum(parts)}, similar)
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// parts reads king-man as a difference, and New York as two words with the sign of the whole.
// It returns nil for a word that is neither.
func (s *Space) parts(o operand) []operand {
	parts := split(o.Word, anySign)
	if words := strings.Fields(o.Word); parts == nil && len(words) > 1 && s.Kind() != model.Explained {
		for _, word := range words {
			parts = append(parts, operand{word, o.Sign})
		}
		parts[0].Sign = 1 // its sign stands before the whole
	}
	if len(parts) > maxPhraseWords {
		return nil
	}
	return parts
}
