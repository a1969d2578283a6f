package topics

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

const (
	// DefaultSize is the number of topics for a vocabulary of 30,000 words.
	DefaultSize = 1024
	// A smaller vocabulary gets by default a topic for every so many word atoms.
	atomsPerTopic = 12
	nameWords     = 3

	// A word's claim to a place in a name is its cosine with the centre, less rarityCost·ln(rank + rankOffset).
	rarityCost, rankOffset = 0.04, 50
	// Words that start with so many equal letters count as one stem.
	stemLetters = 5
)

// Options shape the topics.
type Options struct {
	Size     int // 0 means DefaultSize, or fewer for a small vocabulary
	Seed     uint64
	Progress func(share float64)
}

// Replace puts topics in the place of the word atoms of a readable basis, which are in order of
// frequency. The topics are in the order of their most frequent words.
func Replace(ctx context.Context, b *basis.Basis, o Options) error {
	words, atoms := b.Labels[b.Meta.Axes:], b.Atoms.Slice(b.Meta.Axes, b.Atoms.Rows)
	if most := len(words) / nameWords; o.Size > most {
		return fmt.Errorf("%d topics are too many: a topic needs %d words, and the %d word atoms allow at most %d", o.Size, nameWords, len(words), most)
	}
	groups, err := cluster(ctx, atoms, cmp.Or(o.Size, max(min(DefaultSize, len(words)/atomsPerTopic), 1)), o.Seed, o.Progress)
	if err != nil {
		return err
	}
	slices.SortFunc(groups, func(a, b group) int { return cmp.Compare(slices.Min(a.members), slices.Min(b.members)) })
	b.Labels = slices.Clip(b.Labels[:b.Meta.Axes]) // so that the words and their atoms are not overwritten
	b.Atoms = b.Atoms.Slice(0, b.Meta.Axes)
	for _, g := range groups {
		b.Add(g.name(words, atoms), g.centre)
	}
	b.Meta.Method, b.Meta.Seed = string(model.Topics), o.Seed
	return nil
}

// name joins a group's most central and frequent words. It passes over those that repeat a stem or
// hold the separator, as long as others are left. No word is in two groups, so no two share a name.
func (g group) name(words []string, atoms matrix.Dense) string {
	claims := map[int32]float64{}
	for _, word := range g.members {
		claims[word] = simd.Dot(atoms.Row(int(word)), g.centre) - rarityCost*math.Log(float64(word+rankOffset))
	}
	var chosen, spare []string
	for _, row := range slices.SortedStableFunc(slices.Values(g.members), func(a, b int32) int { return cmp.Compare(claims[b], claims[a]) }) {
		word := words[row]
		if strings.Contains(word, model.TopicSeparator) || slices.ContainsFunc(chosen, func(other string) bool { return shareStem(word, other) }) {
			spare = append(spare, strings.ReplaceAll(word, model.TopicSeparator, "∕")) // the division slash
		} else if chosen = append(chosen, word); len(chosen) == nameWords {
			break
		}
	}
	chosen = append(chosen, spare...)
	return strings.Join(chosen[:min(len(chosen), nameWords)], model.TopicSeparator)
}

// shareStem needs no stemmer, so it suits any language: the words start alike for stemLetters, or
// for all but the last letter of the shorter one.
func shareStem(a, b string) bool {
	x, y := []rune(strings.ToLower(a)), []rune(strings.ToLower(b))
	shorter, common := min(len(x), len(y)), 0
	for common < shorter && x[common] == y[common] {
		common++
	}
	return common >= min(stemLetters, max(shorter-1, 3))
}
