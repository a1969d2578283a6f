package vectors

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/wordeq/wordeq/internal/textfile"
)

// A list of words may start with a bracket too, as BERT's does with [PAD].
var jsonStart = regexp.MustCompile(`^\s*(\{\s*"[^\n]*":|\[\s*"[^\n]*",)`)

// parseNames reads a name a line, a JSON list of names, or a vocab.json or tokenizer.json.
func parseNames(text string) ([]string, error) {
	if !jsonStart.MatchString(text) {
		return textfile.Names(textfile.Lines(text)), nil
	}
	var names []string
	err := json.Unmarshal([]byte(text), &names)
	if _, damaged := errors.AsType[*json.SyntaxError](err); damaged {
		return nil, fmt.Errorf("the JSON is cut off or damaged: %w", err)
	} else if err != nil {
		if names, err = parseVocabulary([]byte(text)); err != nil {
			return nil, err
		}
	}
	return spellTokens(names), nil
}

// tokenizer is the part of a tokenizer.json that names rows.
type tokenizer struct {
	Model struct{ Vocab json.RawMessage }
	Added []struct {
		ID      int
		Content string
	} `json:"added_tokens"`
}

func parseVocabulary(text []byte) ([]string, error) {
	var whole tokenizer
	if json.Unmarshal(text, &whole) == nil && whole.Model.Vocab != nil {
		text = whole.Model.Vocab
	}
	byRow := map[int]string{}
	var rows map[string]int
	var scored [][2]any // a Unigram model lists tokens in order, each with a score
	switch {
	case json.Unmarshal(text, &rows) == nil:
		for token, row := range rows {
			if other, taken := byRow[row]; taken {
				return nil, fmt.Errorf("%.40q and %.40q both name row %d", min(token, other), max(token, other), row)
			}
			byRow[row] = token
		}
	case json.Unmarshal(text, &scored) == nil:
		for row, pair := range scored {
			byRow[row] = fmt.Sprint(pair[0])
		}
	default:
		return nil, errors.New("this JSON is not a list of names, a vocab.json that maps them to rows, or a tokenizer.json")
	}
	for _, token := range whole.Added {
		byRow[token.ID] = token.Content
	}
	names := make([]string, len(byRow))
	for row := range names {
		var named bool
		if names[row], named = byRow[row]; !named {
			return nil, fmt.Errorf("nothing names row %d; the rows count from 0", row)
		}
	}
	return names, nil
}
