package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
)

// Two groups of atoms are one sense if their mean cosine reaches this. The values were chosen on words
// such as bank, bass and mouse. The paper's atoms lie further apart, since its axes take out much that
// they share, and topics lie closer, since each is a mean of many words.
var senseCosines = map[model.Kind]float64{model.Paper: 0.12, model.Topics: 0.3}

const usualSenseCosine = 0.2

// Senses puts a query's word terms in groups whose atoms are alike, the heaviest group first. One
// term may be a group. It sets the Sense of each in q.Terms too. Forms and axes are in no group, and
// a forest has none.
//
// A group is often a sense of the word, and sometimes only a subject that it is used in.
func (s *Space) Senses(q Query) [][]model.Term {
	var groups []*sense
	for k, column := range q.columns {
		if int(column) >= s.Meta.Axes && s.Kind() != model.Forest {
			g := &sense{[]string{s.Labels[column]}, make([]float32, s.Atoms.Cols), math.Abs(float64(q.weights[k]))}
			s.Rebuild(g.sum, []int32{column}, []float32{q.weights[k]})
			simd.Normalize(g.sum) // with the term's sign
			groups = append(groups, g)
		}
	}
	groups = mergeSenses(groups, cmp.Or(senseCosines[s.Kind()], usualSenseCosine))
	slices.SortStableFunc(groups, func(a, b *sense) int { return cmp.Compare(b.weight, a.weight) })
	numbers := map[string]int{}
	for i, g := range groups {
		for _, label := range g.labels {
			numbers[label] = i + 1
		}
	}
	senses := slices.Grow([][]model.Term(nil), len(groups))[:len(groups)]
	for i, t := range q.Terms {
		if n := numbers[t.Label]; n > 0 && !t.Axis {
			q.Terms[i].Sense = n
			senses[n-1] = append(senses[n-1], q.Terms[i])
		}
	}
	return senses
}

type sense struct {
	labels []string
	sum    []float32 // of its unit atoms: the product of two such is the sum of all their cosines
	weight float64
}

func (a *sense) meanCosine(b *sense) float64 {
	return simd.Dot(a.sum, b.sum) / float64(len(a.labels)*len(b.labels))
}

// mergeSenses clusters by average linkage, until no two groups have a mean cosine of least. It follows a
// chain of nearest neighbours to a pair that is each other's nearest, which takes quadratic time.
func mergeSenses(open []*sense, least float64) (closed []*sense) {
	var chain []*sense
	for len(open)+len(chain) > 0 {
		last, bar := len(chain)-1, least
		if last > 0 {
			bar = chain[last].meanCosine(chain[last-1])
		}
		nearest := -1
		for i, g := range open {
			if last < 0 {
				nearest = 0
			} else if cosine := chain[last].meanCosine(g); cosine > bar {
				nearest, bar = i, cosine
			}
		}
		switch {
		case nearest >= 0:
			chain = append(chain, open[nearest])
			open = slices.Delete(open, nearest, nearest+1)
		case last == 0:
			closed, chain = append(closed, chain[0]), nil
		default:
			a, b := chain[last-1], chain[last]
			a.labels, a.weight = append(a.labels, b.labels...), a.weight+b.weight
			linear.AddDense(a.sum, 1, b.sum)
			open, chain = append(open, a), chain[:last-1]
		}
	}
	return closed
}
