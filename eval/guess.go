package eval

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

const (
	guessWords   = 30_000 // the most frequent, which are the candidates
	guessSkipped = 500    // of those, the first are mostly function words, and are not asked
	guessStride  = 4      // one in so many of the other stems is
	guessClues   = 5
	guessTop     = 10
	nearCosine   = 0.2 // a term is related to its word above this cosine
)

// Guesses is how well the equations of a model identify their words. It is a proxy for what people see.
type Guesses struct {
	First   float64 `json:"first"`   // how often the word's stem is the first guess
	TopTen  float64 `json:"top_ten"` // or among the first ten
	Related float64 `json:"related"` // the share of word terms that are positive and near the word
	Terms   float64 `json:"terms"`   // a word's mean, with the axes
	Error   float64 `json:"error"`

	// Whether PLURAL-NOUN and PARTICIPLE go with words in -s and -ing. They are nil without those columns.
	FormPrecision *float64 `json:"form_precision,omitempty"`
	FormRecall    *float64 `json:"form_recall,omitempty"`

	Asked int `json:"-"` // words
}

// Guess has a judge, an embedding that was trained apart, guess words from their equations. The
// clues are the five heaviest word terms that lack the word's stem; a topic gives each word of its name. The judge adds up its own
// centred unit vectors for them, and ranks the other stems by their nearest spelling.
func Guess(ctx context.Context, m *model.Model, judge *Space) (Guesses, error) {
	codes, score := Sparse(m).Restrict(guessWords), Guesses{}
	for i := range codes.words {
		columns, _ := codes.row(i)
		score.Terms += float64(len(columns))
		if len(m.Error) > 0 { // a forest has none
			score.Error += float64(m.Error[codes.rows[i]])
		}
	}
	score.Terms /= float64(len(codes.words))
	score.Error /= float64(len(codes.words))
	g := newGuesser(judge, codes.words, m)
	var asked []int
	for k := 0; k < len(g.eligible); k += guessStride {
		asked = append(asked, g.eligible[k])
	}
	if len(asked) == 0 {
		return score, errors.New("there is no word to guess: past the model's first 500, the judge must know one of three letters or more")
	}
	outcomes := make([]outcome, len(asked))
	parallel.Chunks(len(asked), 8*simd.TileRows, func(from, to int) {
		if ctx.Err() == nil {
			g.play(outcomes[from:to], asked[from:to], codes.row)
		}
	})
	var first, topTen, related, terms int
	for _, o := range outcomes {
		first += one(o.rank == 0)
		topTen += one(o.rank < guessTop)
		related += o.related
		terms += o.terms
	}
	if terms == 0 {
		return score, cmp.Or(ctx.Err(), errors.New("no equation has a term that the judge knows as a word"))
	}
	score.Asked = len(asked)
	score.First, score.TopTen, score.Related = *share(first, len(asked)), *share(topTen, len(asked)), *share(related, terms)
	score.FormPrecision, score.FormRecall = scoreForms(codes)
	return score, ctx.Err()
}

// share is nil if the whole is 0.
func share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

func isLetters(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
}

// known is a word or a label as the judge sees it.
type known struct {
	vector []float32 // padded; nil if the judge lacks it
	stem   string
}

type guesser struct {
	words     []known
	labels    [][]known // the words of each column's name; none for an axis
	mostClues int
	pool      simd.Panels[float32] // the candidates: each of the judge's vectors once
	poolStems []string
	eligible  []int            // the words that may be asked; a stem goes by its most frequent
	spellings map[string][]int // the candidates with each stem
	width     int
}

func newGuesser(judge *Space, words []string, m *model.Model) *guesser {
	rowOf, mean := spelling.Places(judge.words), judge.mean()
	all := slices.Clone(words)
	for column := m.Meta.Axes; column < len(m.Labels); column++ {
		all = append(all, m.LabelWords(column)...)
	}
	seen, judged := make([]known, len(all)), make([]int32, len(all))
	vectors := simd.NewRows[float32](len(all), len(mean))
	parallel.Chunks(len(all), 1024, func(from, to int) {
		for i := from; i < to; i++ {
			row, ok := rowOf[all[i]]
			if !ok {
				row, ok = rowOf[strings.ToLower(all[i])]
			}
			if ok {
				seen[i], judged[i] = known{vectors.Row(i), basis.Stem(all[i])}, row
				unit := vectors.Row(i)[:len(mean)]
				columns, values := judge.row(int(row))
				linear.AddScaled(unit, 1, columns, values)
				simd.Centre(unit, unit, mean)
			}
		}
	})
	g := &guesser{words: seen[:len(words)], labels: make([][]known, len(m.Labels)), spellings: map[string][]int{}, width: len(mean)}
	for column, rest := m.Meta.Axes, seen[len(words):]; column < len(m.Labels); column++ {
		n := len(m.LabelWords(column))
		g.labels[column], rest, g.mostClues = rest[:n], rest[n:], max(g.mostClues, guessClues*n)
	}
	pool, pooled := simd.Rows[float32]{Width: vectors.Width, Stride: vectors.Stride}, make([]bool, len(judge.words))
	for i, word := range g.words {
		if word.vector != nil && isLetters(words[i]) && !pooled[judged[i]] {
			pooled[judged[i]] = true
			if g.spellings[word.stem] == nil && i >= guessSkipped && utf8.RuneCountInString(words[i]) > 2 {
				g.eligible = append(g.eligible, i)
			}
			g.spellings[word.stem] = append(g.spellings[word.stem], pool.Count)
			g.poolStems = append(g.poolStems, word.stem)
			pool.Data = append(pool.Data, word.vector...)
			pool.Count++
		}
	}
	g.pool = simd.Pack(pool)
	return g
}

// outcome is how the guess of one word went.
type outcome struct {
	rank           int // how many stems beat the word's, up to guessTop
	terms, related int
}

type clue struct {
	known
	weight float32
}

// play guesses a few words by one product.
func (g *guesser) play(outcomes []outcome, asked []int, code func(word int) ([]int32, []float32)) {
	sums, scores := simd.NewRows[float32](len(asked), g.width), simd.NewRows[float32](len(asked), len(g.poolStems))
	var sumRows, scoreRows [][]float32
	clues := make([][]clue, len(asked))
	for k, i := range asked {
		columns, weights := code(i)
		for n, column := range columns {
			for _, label := range g.labels[column] {
				if label.vector == nil || label.stem == g.words[i].stem {
					continue
				}
				clues[k] = append(clues[k], clue{label, weights[n]})
				if weights[n] > 0 && simd.Dot(label.vector, g.words[i].vector) > nearCosine {
					outcomes[k].related++
				}
			}
		}
		outcomes[k].terms = len(clues[k])
		slices.SortStableFunc(clues[k], func(a, b clue) int { return cmp.Compare(max(b.weight, -b.weight), max(a.weight, -a.weight)) })
		clues[k] = clues[k][:min(len(clues[k]), g.mostClues)]
		sum := sums.Row(k)
		for _, c := range clues[k] {
			linear.AddDense(sum, c.weight, c.vector)
		}
		sumRows, scoreRows = append(sumRows, sum), append(scoreRows, scores.Row(k))
	}
	simd.Product(scoreRows, sumRows, g.pool)
	for k, i := range asked {
		outcomes[k].rank = g.rank(g.words[i].stem, clues[k], scoreRows[k][:len(g.poolStems)])
	}
}

// rank counts the stems that beat a word's. Those of its clues are no candidates.
func (g *guesser) rank(stem string, clues []clue, scores []float32) int {
	if len(clues) == 0 {
		return guessTop
	}
	best := float32(math.Inf(-1))
	for _, candidate := range g.spellings[stem] {
		best = max(best, scores[candidate])
	}
	stems := make([]string, 0, guessClues+guessTop)
	for _, c := range clues {
		stems = append(stems, c.stem)
	}
	for candidate, score := range scores {
		if score > best && !slices.Contains(stems, g.poolStems[candidate]) {
			stems = append(stems, g.poolStems[candidate])
			if len(stems) == len(clues)+guessTop {
				break
			}
		}
	}
	return len(stems) - len(clues)
}

// scoreForms returns the share of the words marked with a form that have its ending, and the
// share of the regular forms, such as cats beside cat, that are marked.
func scoreForms(codes *Space) (precision, recall *float64) {
	vocabulary := spelling.Places(codes.words)
	var marked, markedRightly, regular, regularMarked int
	for label, ending := range map[string]string{"PLURAL-NOUN": "s", "PARTICIPLE": "ing"} {
		column := slices.Index(codes.labels, label)
		if column < 0 {
			return nil, nil
		}
		for i, word := range codes.words {
			if !isLetters(word) {
				continue
			}
			base, hasEnding := strings.CutSuffix(word, ending)
			_, hasBase := vocabulary[base]
			isRegular := hasEnding && hasBase && word == strings.ToLower(word)
			isMarked := codes.at(i, int32(column)) > 0
			marked += one(isMarked)
			markedRightly += one(isMarked && hasEnding)
			regular += one(isRegular)
			regularMarked += one(isRegular && isMarked)
		}
	}
	return share(markedRightly, marked), share(regularMarked, regular)
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
