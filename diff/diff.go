// Package diff says what changed between two embeddings, such as a model and its fine-tuned copy.
// It aligns them, ranks the words by how far they moved, and writes each move in topics.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

// DefaultTerms is as many topics as fit on a line.
const DefaultTerms = 3

// Options shape a comparison. Their zero value does for most.
type Options struct {
	Terms   int           // the most that a word gets; 0 means DefaultTerms
	Size    int           // the number of topics; 0 is as in [wordeq.Options]
	Backend lasso.Backend // as in [wordeq.Options]

	Notice   func(text string)                 // may be nil
	Progress func(stage string, share float64) // may be nil
}

// Result is what changed from an embedding A to an embedding B.
type Result struct {
	Alignment
	Words  []Change `json:"-"`      // all that they share, the most changed first
	Topics []Topic  `json:"topics"` // those that any word gained or lost, the most moved first
}

// Alignment says how well two embeddings fit one another.
type Alignment struct {
	Shared   int     `json:"shared"`   // words
	Cosine   float64 `json:"cosine"`   // the mean of the words' cosines with themselves
	Shuffled float64 `json:"shuffled"` // about what that is if the words are paired at random
	Changed  int     `json:"changed"`  // words that moved by more than rounding would move them
}

// Change is how one word moved.
type Change struct {
	Word   model.Text `json:"word"`
	Cosine float32    `json:"cosine"` // with itself
	// Score is by how much the cosine is under that of most words which are about as frequent.
	Score float32 `json:"score"`
	// Terms are parts of the word's shift at unit length. A positive weight is a gain in B.
	Terms []model.Term `json:"terms"`
}

// Topic sums up the terms that have one label.
type Topic struct {
	Label model.Text `json:"label"`
	// Moved is the sum, over the words, of the sizes of their shifts along it.
	Moved  float32      `json:"moved"`
	Gained []model.Text `json:"gained"` // the words, the furthest moved first
	Lost   []model.Text `json:"lost"`
}

// Compare reads two embeddings, which may differ in width and vocabulary, and holds both in
// memory. Swapping them changes only the signs of the terms.
func Compare(ctx context.Context, a, b vectors.Source, o Options) (*Result, error) {
	if o.Terms < 0 {
		return nil, fmt.Errorf("a word cannot have %d terms", o.Terms)
	}
	o.Terms, o.Notice = cmp.Or(o.Terms, DefaultTerms), observe.Optional(o.Notice)
	shared, err := readShared(ctx, a, b, o)
	if err != nil {
		return nil, err
	}
	moves, err := align(ctx, shared, o.Notice)
	if err != nil {
		return nil, err
	}
	numbered := vectors.FactsOf(a).Numbered
	if numbered {
		o.Notice("the rows have no names, so they are paired, and topics are named, by their numbers")
	}
	topics, _, err := wordeq.BuildBasis(ctx, vectors.InMemory(moves.midpoints), wordeq.Options{
		Topics: true, Size: o.Size, NoGrammar: numbered, Progress: o.Progress,
	})
	if err != nil {
		return nil, err
	}
	codes, err := moves.explain(ctx, topics, o)
	if err != nil {
		return nil, err
	}

	r := &Result{Alignment: moves.Alignment, Words: make([]Change, len(moves.words))}
	usual := bandQuantiles(moves.cosines, 1-usualShare)
	for i, word := range moves.words {
		r.Words[i] = Change{model.Text(word), moves.cosines[i], usual[i] - moves.cosines[i], topics.Terms(codes.Row(i))}
	}
	r.Topics = sumUp(r.Words, moves.lengths)
	slices.SortStableFunc(r.Words, func(a, b Change) int { return cmp.Compare(b.Score, a.Score) })
	return r, nil
}

// sumUp takes the length of each word's shift.
func sumUp(words []Change, lengths []float32) []Topic {
	type use struct {
		word  model.Text
		label string
		size  float32
	}
	var uses []use
	for i, w := range words {
		for _, t := range w.Terms {
			uses = append(uses, use{w.Word, t.Label, t.Weight * lengths[i]})
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Compare(b.size*b.size, a.size*a.size) })
	topics, places := []Topic{}, map[string]int{}
	for _, u := range uses {
		if _, seen := places[u.label]; !seen {
			places[u.label] = len(topics)
			topics = append(topics, Topic{model.Text(u.label), 0, []model.Text{}, []model.Text{}})
		}
		t := &topics[places[u.label]]
		t.Moved += max(u.size, -u.size)
		if u.size > 0 {
			t.Gained = append(t.Gained, u.word)
		} else {
			t.Lost = append(t.Lost, u.word)
		}
	}
	slices.SortStableFunc(topics, func(a, b Topic) int { return cmp.Compare(b.Moved, a.Moved) })
	return topics
}

// Only returns the changes of the listed words, in the order of r.Words, and the words that A and B do
// not share. A word that is absent as it is listed gives way to its first spelling in another case.
func (r *Result) Only(words []string) (changes []Change, absent []string) {
	all := model.Model{Words: make([]string, len(r.Words))}
	for i, w := range r.Words {
		all.Words[i] = string(w.Word)
	}
	rows := all.Indexes(words)
	for i, row := range rows {
		if row < 0 {
			absent = append(absent, words[i])
		}
	}
	slices.Sort(rows)
	for _, row := range slices.Compact(rows[len(absent):]) {
		changes = append(changes, r.Words[row])
	}
	return changes, absent
}
