package search

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

func TestEveryWordTermHasASense(t *testing.T) {
	m := &model.Model{
		Meta:   model.Meta{Axes: 1, Forms: 1, Training: model.Training{Method: string(model.Readable)}},
		Labels: []string{"snow", "river", "loan", "shore", "cash", "snow"}, Words: []string{"banks", "odd", "none"}, Error: make([]float32, 3),
		Atoms: matrix.Dense{Rows: 6, Cols: 3, Data: []float32{1, 0, 0, 1, 0, 0, 0, 1, 0, 0.8, 0.1, -0.6, 0.1, 0.99, 0, 0, 0, 1}},
	}
	m.Codes.AppendRow([]int32{0, 1, 2, 3, 4, 5}, []float32{0.5, 0.25, 0.4, 0.2, 0.1, 0.3})
	m.Codes.AppendRow([]int32{2, 4}, []float32{-0.9, 0.1})
	m.Codes.AppendRow(nil, nil)
	s := New(m)
	for row, want := range []string{"snow 0 loan 1 snow 3 river 2 shore 2 cash 1 [2 2 1]", "loan 1 cash 2 [1 1]", "[]"} {
		q, got, sizes := s.At(row), "", []int{}
		for _, group := range s.Senses(q) {
			sizes = append(sizes, len(group))
		}
		for _, term := range q.Terms {
			got += fmt.Sprint(term.Label, " ", term.Sense, " ")
		}
		if got += fmt.Sprint(sizes); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// The plain algorithm merges the closest two groups, again and again.
func TestTheChainFindsTheGroupsOfAverageLinkage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var open []*sense
		var atoms [][]float32
		plain := map[int][]int{}
		for i := range 1 + random.IntN(20) {
			atom := []float32{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}
			simd.Normalize(atom)
			atoms, plain[i], open = append(atoms, atom), []int{i}, append(open, &sense{[]string{fmt.Sprint(i)}, slices.Clone(atom), 1})
		}
		for {
			first, second, best := 0, 0, 0.2
			for i, a := range plain {
				for j, b := range plain {
					mean := 0.0
					for k := range len(a) * len(b) {
						mean += simd.Dot(atoms[a[k/len(b)]], atoms[b[k%len(b)]]) / float64(len(a)*len(b))
					}
					if i < j && mean > best {
						first, second, best = i, j, mean
					}
				}
			}
			if first == second {
				break
			}
			plain[first] = append(plain[first], plain[second]...)
			delete(plain, second)
		}
		got, want := map[string]int{}, map[string]int{}
		for _, g := range mergeSenses(open, 0.2) {
			for _, label := range g.labels {
				got[label] = len(g.labels)
			}
		}
		for _, group := range plain {
			for _, i := range group {
				want[fmt.Sprint(i)] = len(group)
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("the atoms' groups have the sizes %v, want %v", got, want)
		}
	}
}
