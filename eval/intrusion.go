package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

const (
	// Choices is how many words a Question shows.
	Choices = 5
	// The paper draws them from so many of the most frequent words.
	familiarWords = 20_000
)

// Question asks which word does not belong: the others are the highest on one dimension.
type Question struct {
	Number    int
	Words     []string
	Intruder  string
	Dimension string
	Hint      string // the dimension's label, or nothing
}

// Questions makes up to n, each on another random dimension, with an intruder from its lower
// half. A seed gives the same questions with hints as without.
func Questions(ctx context.Context, s *Space, n int, seed uint64, hints bool) (questions []Question, err error) {
	var rows []int
	seen := map[string]bool{} // a bare matrix may repeat a name
	for i, word := range s.words[:min(len(s.words), familiarWords)] {
		if isPlain(word) && !seen[word] {
			rows, seen[word] = append(rows, i), true
		}
	}
	random := rand.New(rand.NewPCG(seed, seed))
	values := make([]float32, len(rows))
	for _, column := range random.Perm(len(s.labels)) {
		if len(questions) == n || len(rows) < Choices || ctx.Err() != nil {
			break
		}
		for k, row := range rows {
			values[k] = s.at(row, int32(column))
		}
		picks := pick(values, random)
		if picks == nil {
			continue
		}
		q := Question{Number: len(questions) + 1, Intruder: s.words[rows[picks[Choices-1]]], Dimension: s.labels[column]}
		for _, k := range picks {
			q.Words = append(q.Words, s.words[rows[k]])
		}
		random.Shuffle(Choices, reflect.Swapper(q.Words))
		if hints {
			q.Hint = q.Dimension
		}
		questions = append(questions, q)
	}
	if len(questions) == 0 {
		err = fmt.Errorf("no dimension has four words that stand out, among the %d in lower case", len(rows))
	}
	return questions, cmp.Or(ctx.Err(), err)
}

// isPlain is the paper's filter, with the letters of any script for those of ASCII.
func isPlain(word string) bool {
	return utf8.RuneCountInString(word) > 1 && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.In(r, unicode.Ll, unicode.Lo, unicode.Lm, unicode.M)
	})
}

// pick returns the places of the four highest values and of one in the lower half, or nil unless
// four are positive and above that half.
func pick(values []float32, random *rand.Rand) (places []int) {
	sorted := slices.Sorted(slices.Values(values))
	median, fourth := sorted[(len(sorted)-1)/2], sorted[len(sorted)-(Choices-1)]
	if fourth <= max(median, 0) {
		return nil
	}
	var low []int
	for k, x := range values {
		if x >= fourth {
			places = append(places, k)
		} else if x <= median {
			low = append(low, k)
		}
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return append(places[:Choices-1], low[random.IntN(len(low))])
}

// Answer is the word that someone chose for a question.
type Answer struct {
	Question int // its place in the list
	Word     string
}

// Proxy answers in place of people, the questions of which a judge has every word. It chooses the
// word with the least sum of cosines to the others and to the hint. The judge should be another
// embedding than the one that the questions came from, which would only agree with itself.
func Proxy(judge *Space, questions []Question) (answers []Answer, err error) {
	for i, q := range questions {
		rows, ok := judge.find(q.Words...)
		if !ok {
			continue
		}
		hint, _ := judge.find(strings.Split(q.Hint, model.TopicSeparator)...)
		sums := make([]float64, len(rows))
		for k, row := range rows {
			for _, other := range slices.Concat(rows[:k], rows[k+1:], hint) {
				sums[k] += judge.cosine(row, other)
			}
		}
		answers = append(answers, Answer{i, q.Words[slices.Index(sums, slices.Min(sums))]})
	}
	if len(answers) == 0 {
		return nil, errors.New("the judge of the proxy lacks a word of every question")
	}
	return answers, nil
}

// Grade is how often the intruder was found.
type Grade struct {
	Covered  int        `json:"covered"` // questions with an answer
	Total    int        `json:"total"`
	Answers  int        `json:"answers"`
	Accuracy float64    `json:"accuracy"`
	Interval [2]float64 `json:"interval"` // Wilson's, at 95%
}

// Mark grades one answer or more. Answers to the same question tend to agree, so the interval
// counts them as only so many independent ones as the spread between questions shows.
func Mark(questions []Question, answers []Answer) Grade {
	right, given := make([]float64, len(questions)), make([]float64, len(questions))
	n, p := float64(len(answers)), 0.0
	for _, a := range answers {
		given[a.Question]++
		if spelling.Fold(a.Word) == spelling.Fold(questions[a.Question].Intruder) {
			right[a.Question]++
			p++
		}
	}
	p /= n
	g, variance := Grade{Total: len(questions), Answers: len(answers), Accuracy: p}, 0.0
	for i := range questions {
		surplus := (right[i] - p*given[i]) / n
		g.Covered, variance = g.Covered+min(int(given[i]), 1), variance+surplus*surplus
	}
	independent := float64(g.Covered)
	if variance > 0 {
		independent = min(p*(1-p)/variance, n)
	}
	const z = 1.959964
	centre, reach := p+z*z/(2*independent), z*math.Sqrt(p*(1-p)/independent+z*z/(4*independent*independent))
	scale := 1 + z*z/independent
	g.Interval = [2]float64{max((centre-reach)/scale, 0), min((centre+reach)/scale, 1)}
	return g
}
