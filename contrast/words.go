package contrast

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/wordeq/wordeq/features"
	"github.com/wordeq/wordeq/internal/top"
	"github.com/wordeq/wordeq/model"
)

// wordTally is what a contrast keeps of the words of its texts.
type wordTally struct {
	table          *features.Table
	counts, shares []float64 // for each word: its count, and the sum of its shares of the texts
	texts, total   float64   // the texts with a known word, and their words
	shortness      moments   // of one over the length of each text

	// finish sets these, for each column.
	columns []moments // over all words, each as often as it occurs
	users   [][]user
}

// groupWords is a group's part of a wordTally.
type groupWords struct {
	shares         map[int32]float64
	known, unknown float64
	shortness      moments
}

// user is a word of the texts, and its value in some column.
type user struct {
	word  int32
	value float32
}

func newWordTally(table *features.Table) *wordTally {
	return &wordTally{table: table, counts: make([]float64, len(table.Words)), shares: make([]float64, len(table.Words))}
}

// add returns the length of a text: how many of its words are known.
func (w *wordTally) add(g *group, words []int32, counts []float32) (length float64) {
	if len(words) == 0 {
		return 0
	}
	for _, count := range counts {
		length += float64(count)
	}
	for k, word := range words {
		count := float64(counts[k])
		w.counts[word] += count
		w.shares[word] += count / length
		g.words.shares[word] += count / length
	}
	w.texts, w.total = w.texts+1, w.total+length
	w.shortness.add(1/length, 1)
	g.words.shortness.add(1/length, 1)
	g.words.known += length
	return length
}

func (w *wordTally) finish() {
	w.columns, w.users = make([]moments, len(w.table.Labels)), make([][]user, len(w.table.Labels))
	for word, count := range w.counts {
		if count == 0 {
			continue
		}
		columns, values := w.table.Row(word)
		for k, column := range columns {
			w.columns[column].add(float64(values[k]), count)
			w.users[column] = append(w.users[column], user{int32(word), values[k]})
		}
	}
}

// chance returns about how often a group's mean would lead the others' by so much if every text kept its
// length and drew its words at random from all of them. Shuffling labels moves the lengths too. So by that test
// alone, long texts would have findings for no other reason than that short ones miss the rarer dimensions.
// It is 0, and leaves the matter to the shuffles, if the group's lengths are like the others'.
func (w *wordTally) chance(g *group, column int32, lead float64) float64 {
	const unlike = 3 // standard deviations
	own, m, rest := g.words.shortness, float64(g.covered), w.texts-float64(g.covered)
	if math.Abs(w.shortness.drawn(w.texts, m).score(own.sum)) < unlike {
		return 0
	}
	_, variance, third := w.columns[column].central(w.total)
	variance *= own.sum/(m*m) + (w.shortness.sum-own.sum)/(rest*rest)
	third *= own.squares/(m*m*m) - (w.shortness.squares-own.squares)/(rest*rest*rest)
	return distuv.UnitNormal.Survival(newNull(0, variance, third).strength(lead))
}

// behind returns the words that add most to a group's lead in a column.
func (w *wordTally) behind(g *group, column int32) []model.Text {
	const least = 0.1 // of what the first word adds
	adds := func(u user) float64 {
		own := g.words.shares[u.word]
		return float64(u.value) * (own/float64(g.covered) - (w.shares[u.word]-own)/(w.texts-float64(g.covered)))
	}
	list := top.List[user]{N: mostWords}
	for _, u := range w.users[column] {
		list.Add(adds(u), func() user { return u })
	}
	best, words := list.Items(), []model.Text{}
	for _, u := range best {
		if adds(u) >= least*adds(best[0]) {
			words = append(words, model.Text(w.table.Words[u.word]))
		}
	}
	return words
}
