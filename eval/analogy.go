package eval

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wordeq/wordeq/internal/observe"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/spelling"
)

const (
	// Candidates that are scored at once: few enough that most blocks hold no near miss.
	blockWords = 64
	// Scores this close are a tie, given float32. A tie is not a right answer.
	tie = 1e-6
)

// question asks for the word x that has the largest cos(x, b) − cos(x, a) + cos(x, c): 3CosAdd.
type question struct {
	rows    []int32 // of a, b, c and the answer
	a, b, c int     // places in quiz.asked
	target  float32 // the answer's score
	wrong   atomic.Bool
}

// quiz never finds the best word, but only whether any beats the answer. Questions share few
// words, so it takes the cosines of each such word once, and not those of each question.
type quiz struct {
	space     *Space
	questions []question
	asked     []int32
	first     []int32 // for each word, the first of its spellings
}

// answer marks the questions that the space gets wrong. No spelling of a, b or c is a candidate,
// and any spelling of the answer is right.
func (s *Space) answer(ctx context.Context, rows [][]int32, progress func(float64)) []question {
	z := s.newQuiz(rows)
	blocks := sync.Pool{New: func() any { return z.newBlock() }}
	var done atomic.Int64
	parallel.Chunks(len(s.words), blockWords, func(from, to int) {
		if ctx.Err() != nil {
			return
		}
		b := blocks.Get().(*block)
		defer blocks.Put(b)
		z.fill(b, from, to)
		z.challenge(b, z.first[from:to])
		observe.Optional(progress)(float64(done.Add(int64(to-from))) / float64(len(s.words)))
	})
	return z.questions
}

func (s *Space) newQuiz(rows [][]int32) *quiz {
	z := &quiz{space: s, questions: make([]question, len(rows)), first: make([]int32, len(s.words))}
	spellings := map[int32][]int32{}
	for i, word := range s.words {
		z.first[i] = s.first()[spelling.Fold(word)]
		if z.first[i] != int32(i) {
			spellings[z.first[i]] = append(spellings[z.first[i]], int32(i))
		}
	}
	for _, r := range rows {
		z.asked = append(z.asked, r[:3]...)
	}
	slices.Sort(z.asked)
	z.asked = slices.Compact(z.asked)
	place := func(row int32) int {
		at, _ := slices.BinarySearch(z.asked, row)
		return at
	}
	parallel.Chunks(len(rows), 256, func(from, to int) {
		for i := from; i < to; i++ {
			q, r := &z.questions[i], rows[i]
			score := func(x int32) float32 { return float32(s.cosine(x, r[1]) - s.cosine(x, r[0]) + s.cosine(x, r[2])) }
			q.rows, q.a, q.b, q.c, q.target = r, place(r[0]), place(r[1]), place(r[2]), score(r[3])
			for _, x := range spellings[r[3]] {
				q.target = max(q.target, score(x))
			}
			q.wrong.Store(slices.Contains(r[:3], r[3]))
		}
	})
	return z
}

// block is the cosines of some candidates with every word that is asked about.
type block struct {
	candidates simd.Rows[float32] // a unit column each, so that sparse and dense rows multiply alike
	cosines    [][blockWords]float32
	low, high  []float32 // the range of each row of cosines
	scales     []float32
}

func (z *quiz) newBlock() *block {
	n := len(z.asked)
	b := &block{simd.NewRows[float32](len(z.space.labels), blockWords), make([][blockWords]float32, n), make([]float32, n), make([]float32, n), nil}
	for _, row := range z.asked {
		_, values := z.space.row(int(row))
		b.scales = append(b.scales, float32(inverseLength(values)))
	}
	return b
}

func (z *quiz) fill(b *block, from, to int) {
	clear(b.candidates.Data)
	for i := from; i < to; i++ {
		columns, values := z.space.row(i)
		scale := float32(-inverseLength(values)) // the kernel subtracts
		for k, column := range columns {
			b.candidates.Data[int(column)*blockWords+i-from] = scale * values[k]
		}
	}
	var zero [blockWords]float32
	for u, row := range z.asked {
		columns, values := z.space.row(int(row))
		cosines := &b.cosines[u]
		simd.Subtract(cosines[:], zero[:], b.candidates, columns, values)
		var low, high float32
		for j, x := range cosines {
			x *= b.scales[u]
			cosines[j] = x
			if x < low {
				low = x
			} else if x > high {
				high = x
			}
		}
		b.low[u], b.high[u] = low, high
	}
}

// challenge marks the questions whose answer one of the candidates beats.
func (z *quiz) challenge(b *block, candidates []int32) {
	for i := range z.questions {
		q := &z.questions[i]
		enough := q.target - tie
		if b.high[q.b]-b.low[q.a]+b.high[q.c] < enough || q.wrong.Load() {
			continue
		}
		withA, withB, withC := &b.cosines[q.a], &b.cosines[q.b], &b.cosines[q.c]
		for j := range min(len(candidates), blockWords) {
			if withB[j]-withA[j]+withC[j] >= enough && !slices.Contains(q.rows, candidates[j]) {
				q.wrong.Store(true)
				break
			}
		}
	}
}

// tally fills in the accuracies of a set, of its two halves and of its sections.
func (set *Set) tally(score *Score, covered []item, questions []question) {
	type count struct{ right, covered, total int }
	counts := make([]count, 1+len(set.sections))
	for _, it := range set.items {
		counts[it.section].total++
	}
	for i, it := range covered {
		counts[it.section].covered++
		counts[it.section].right += one(!questions[i].wrong.Load())
	}
	accuracy := func(counts ...count) *float64 {
		var sum count
		for _, c := range counts {
			sum.right, sum.covered = sum.right+c.right, sum.covered+c.covered
		}
		return share(sum.right, sum.covered)
	}
	halves := map[bool][]count{}
	for k, name := range set.sections {
		c, grammatical := counts[k+1], strings.HasPrefix(spelling.Fold(name), "GRAM")
		halves[grammatical] = append(halves[grammatical], c)
		score.Sections = append(score.Sections, Score{Set: name, Covered: c.covered, Total: c.total, Accuracy: accuracy(c)})
	}
	score.Accuracy = accuracy(counts...)
	if halves[true] != nil {
		score.Grammatical, score.Semantic = accuracy(halves[true]...), accuracy(halves[false]...)
	}
}
