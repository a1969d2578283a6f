package explorer

import (
	"cmp"
	"slices"
)

// treeCharts sorts rows into their trees, and keeps the heaviest of those.
func (x *explorer) treeCharts(rows []row, words int, span scale) (charts []chart) {
	const most = 6
	byLabel := map[string]row{}
	for _, r := range rows {
		byLabel[r.Label] = r
	}
	for _, tree := range x.trees {
		c := chart{Title: string(tree[0].Label), Scale: span}
		for _, n := range tree {
			r, used := byLabel[string(n.Label)]
			if !used {
				r = row{Label: string(n.Label), Weights: make([]float32, words)}
			}
			r.Guides = n.Guides
			c.Rows = append(c.Rows, r)
		}
		charts = append(charts, c)
	}
	slices.SortStableFunc(charts, func(a, b chart) int { return cmp.Compare(b.mass(), a.mass()) })
	return charts[:min(len(charts), most)]
}

func (c chart) mass() (sum float32) {
	for _, r := range c.Rows {
		for _, weight := range r.Weights {
			sum += weight * weight
		}
	}
	return sum
}
