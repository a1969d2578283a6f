package basis

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// UnmarshalJSON reads a list of pairs of a word and its tag, the most frequent word first.
func (l *Lexicon) UnmarshalJSON(text []byte) error {
	var pairs [][2]string
	err := json.Unmarshal(text, &pairs)
	tags := make(map[string]tag, len(pairs))
	for i, pair := range slices.Backward(pairs) { // so that a word keeps its first tag
		if !isTag(pair[1]) {
			return fmt.Errorf("%.40q is not a Universal Dependencies tag, such as NOUN, VERB or ADJ", pair[1])
		}
		tags[pair[0]] = tag{pos: strings.ToUpper(pair[1]), rank: int32(i + 1), listed: true}
	}
	*l = *newLexicon(tags, false)
	return err
}
