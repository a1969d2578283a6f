package explorer

import (
	"cmp"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

// Two groups of atoms are one sense if their mean cosine reaches this. It was chosen on words such as bank,
// bass and mouse. The paper's atoms lie further apart, since its axes take out much that they share.
const readableSense, paperSense = 0.2, 0.12

// senses returns the columns of a word's positive terms in groups of two or more, if their atoms fall
// into several clusters by average linkage, and otherwise nil. The heaviest group comes first.
func senses(m *model.Model, q search.Query) [][]int32 {
	const mostTerms = 100 // the work grows with their cube
	columns, weights := q.Code()
	if q.IsSum() || len(columns) > mostTerms || m.Kind() != model.Readable && m.Kind() != model.Paper {
		return nil
	}
	least := paperSense
	if m.Kind() == model.Readable {
		least = readableSense
	}
	var clusters []cluster
	for k, column := range columns {
		if int(column) >= m.Meta.Axes && weights[k] > 0 {
			clusters = append(clusters, cluster{[]int32{column}, slices.Clone(m.Atoms.Row(int(column))), weights[k]})
		}
	}
	for {
		i, j, cosine := closest(clusters)
		if cosine < least {
			break
		}
		clusters[i].absorb(clusters[j])
		clusters = slices.Delete(clusters, j, j+1)
	}
	clusters = slices.DeleteFunc(clusters, func(c cluster) bool { return len(c.columns) < 2 })
	if len(clusters) < 2 {
		return nil
	}
	slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(b.weight, a.weight) })
	groups := make([][]int32, len(clusters))
	for i, c := range clusters {
		groups[i] = c.columns
	}
	return groups
}

type cluster struct {
	columns []int32
	sum     []float32 // of its atoms: the product of two such is the sum of all their cosines
	weight  float32
}

func (c *cluster) absorb(other cluster) {
	c.columns = append(c.columns, other.columns...)
	c.weight += other.weight
	for k, x := range other.sum {
		c.sum[k] += x
	}
}

// closest returns the two clusters with the highest positive mean cosine, and that, or else 0.
func closest(clusters []cluster) (first, second int, cosine float64) {
	for j, b := range clusters {
		for i, a := range clusters[:j] {
			if mean := simd.Dot(a.sum, b.sum) / float64(len(a.columns)*len(b.columns)); mean > cosine {
				first, second, cosine = i, j, mean
			}
		}
	}
	return first, second, cosine
}
