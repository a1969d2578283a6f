package eval

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/sample"
)

// Each word is written by near and random words, and a plain search in float64 guesses it.
func TestGuessesAgreeWithAPlainSearch(t *testing.T) {
	all, err := sample.Load(1200)
	check(t, err)
	words, random := all.Words, rand.New(rand.NewPCG(1, 2))
	unit, mean := make([][]float64, len(words)), make([]float64, all.Vectors.Cols)
	for i := range words {
		for _, x := range all.Vectors.Row(i) {
			unit[i] = append(unit[i], float64(x))
		}
		floats.AddScaled(mean, 1/float64(len(words)), unit[i])
	}
	stems := make([]string, len(words))
	for i, v := range unit {
		floats.Sub(v, mean)
		floats.Scale(1/floats.Norm(v, 2), v)
		stems[i] = basis.Stem(words[i])
	}
	m := &model.Model{Words: words, Labels: words, Codes: matrix.Sparse{Cols: len(words)}}
	var asked, first, topTen, related, terms, eligible int
	for i, word := range words {
		weights := make([]float64, len(words))
		var clues []int
		for j := range words {
			if floats.Dot(unit[i], unit[j]) > 0.5 || random.IntN(600) == 0 {
				m.Codes.Add(int32(j), float32(random.Float64()-0.1))
				if weights[j] = float64(m.Codes.Data[len(m.Codes.Data)-1]); stems[j] != stems[i] {
					clues = append(clues, j)
				}
			}
		}
		m.Codes.EndRow()
		if i < 500 || !isLetters(word) || len(word) < 3 || slices.Index(stems, stems[i]) < i {
			continue
		}
		if eligible++; eligible%4 != 1 {
			continue
		}
		for _, j := range clues {
			related += one(weights[j] > 0 && floats.Dot(unit[i], unit[j]) > 0.2)
		}
		asked, terms = asked+1, terms+len(clues)
		slices.SortFunc(clues, func(a, b int) int { return cmp.Compare(math.Abs(weights[b]), math.Abs(weights[a])) })
		sum, best := make([]float64, len(mean)), map[string]float64{}
		for _, j := range clues[:min(len(clues), 5)] {
			floats.AddScaled(sum, weights[j], unit[j])
		}
		for j, stem := range stems {
			if score, seen := best[stem]; isLetters(words[j]) && (!seen || floats.Dot(sum, unit[j]) > score) {
				best[stem] = floats.Dot(sum, unit[j])
			}
		}
		for _, j := range clues[:min(len(clues), 5)] {
			delete(best, stems[j])
		}
		rank := 10 * one(len(clues) == 0)
		for _, score := range best {
			rank += one(score > best[stems[i]])
		}
		first, topTen = first+one(rank == 0), topTen+one(rank < 10)
	}
	got, err := Guess(t.Context(), m, Dense(words, all.Vectors))
	want := Guesses{
		First: *share(first, asked), TopTen: *share(topTen, asked), Related: *share(related, terms),
		Terms: float64(len(m.Codes.Data)) / float64(len(words)), Asked: asked,
	}
	if err != nil || got != want || first == 0 || topTen == asked {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}

func TestFormsAreScoredByTheirEndings(t *testing.T) {
	m := &model.Model{Words: strings.Fields("cat cats dog dogs mice go going Cats 1s"), Labels: []string{"PLURAL-NOUN", "PARTICIPLE"}, Codes: matrix.Sparse{Cols: 2}}
	for _, word := range m.Words {
		if column, marked := map[string]int32{"cats": 0, "mice": 0, "Cats": 0, "1s": 0, "going": 1}[word]; marked {
			m.Codes.Add(column, 1)
		}
		m.Codes.EndRow()
	}
	if precision, recall := scoreForms(Sparse(m)); *precision != 3.0/4 || *recall != 2.0/3 {
		t.Errorf("got %v and %v", *precision, *recall)
	}
}
