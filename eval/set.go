package eval

import (
	"context"
	"fmt"
)

// The kinds of Set.
const (
	Analogy    = "analogy"
	Similarity = "similarity"
)

// Set is a list of analogies, or of word pairs with the similarity that people gave them.
type Set struct {
	Name string // its path
	Kind string
	// Headings is the title, and a header that names no role and so could be a damaged item.
	Headings []string

	items    []item
	sections []string
}

type item struct {
	words   []string // a is to b as c is to d, or a pair
	score   float64
	section int // counted from 1; 0 is none
}

// Score is how a space did on the items of which it has every word.
type Score struct {
	Set     string `json:"set"`
	Covered int    `json:"covered"`
	Total   int    `json:"total"`

	// A figure is nil where it does not apply, or no item counts towards it.
	Accuracy    *float64 `json:"accuracy,omitempty"`
	Grammatical *float64 `json:"grammatical,omitempty"` // on the sections whose names start with gram
	Semantic    *float64 `json:"semantic,omitempty"`    // on the rest, in a set that has such sections
	Spearman    *float64 `json:"spearman,omitempty"`
	Sections    []Score  `json:"sections,omitempty"`
}

// Value returns the accuracy or the correlation of a whole set.
func (s Score) Value() float64 {
	if s.Spearman != nil {
		return *s.Spearman
	}
	return *s.Accuracy
}

// Score measures a space. It is an error if the space covers no item. progress may be nil.
func (set *Set) Score(ctx context.Context, s *Space, progress func(share float64)) (score Score, err error) {
	var covered []item
	var rows [][]int32
	for _, it := range set.items {
		if found, ok := s.find(it.words...); ok {
			covered, rows = append(covered, it), append(rows, found)
		}
	}
	score = Score{Set: set.Name, Covered: len(covered), Total: len(set.items)}
	switch {
	case len(covered) == 0:
		err = fmt.Errorf("none of its %d items has all its words among the %d of the space; the first is %q",
			len(set.items), len(s.words), set.items[0].words)
	case set.Kind == Similarity:
		score.Spearman, err = s.correlate(covered, rows)
	default:
		set.tally(&score, covered, s.answer(ctx, rows, progress))
		err = ctx.Err()
	}
	if err != nil {
		return Score{}, fmt.Errorf("%s: %w", set.Name, err)
	}
	return score, nil
}
