package plots

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/internal/top"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

const (
	// By default, trees are drawn until they have this many nodes, which fill a page.
	pageNodes = 52
	// The words at each end of a node that name it.
	nameWords = 3
)

// Trees is some trees, with a column of weights for each word.
type Trees struct {
	Hidden  int // trees that are left out
	words   []string
	weights []map[string]float32 // for each word, by label
	trees   [][]Node
	largest float32 // weight, by size
}

// NewTrees draws the n trees in which the words weigh most, in the forest's order. 0 means a page of them.
func NewTrees(space *search.Space, words []model.Equation, n int) *Trees {
	d, masses := &Trees{}, map[string]float64{}
	for _, e := range words {
		weights := map[string]float32{}
		for _, t := range e.Terms {
			weights[t.Label], masses[t.Label] = t.Weight, masses[t.Label]+float64(t.Weight*t.Weight)
			d.largest = max(d.largest, t.Weight, -t.Weight)
		}
		d.words, d.weights = append(d.words, spelling.Printable(e.Word)), append(d.weights, weights)
	}
	all := Outlines(space.Meta.Parents, space.Summaries(nameWords))
	heaviest := top.List[int]{N: cmp.Or(n, max(pageNodes/len(all[0]), 1))}
	for i, tree := range all {
		var mass float64
		for _, node := range tree {
			mass += masses[string(node.Label)]
		}
		heaviest.Add(mass, func() int { return i })
	}
	for _, i := range slices.Sorted(slices.Values(heaviest.Items())) {
		d.trees = append(d.trees, all[i])
	}
	d.Hidden = len(all) - len(d.trees)
	return d
}

// ColorBrewer's darkest blue and red, which colour-blind readers tell apart.
var blue, red = color.RGBA{5, 48, 97, 255}, color.RGBA{103, 0, 31, 255}

// shade returns the colour of a box, and one for the text on it.
func (d *Trees) shade(weight float32) (fill, ink color.RGBA) {
	ramp := []color.RGBA{{255, 255, 255, 255}, {146, 197, 222, 255}, {33, 102, 172, 255}, blue}
	if weight < 0 {
		ramp = []color.RGBA{ramp[0], {244, 165, 130, 255}, {178, 24, 43, 255}, red}
	}
	place := float64(len(ramp)-1) * math.Abs(float64(weight)) / max(float64(d.largest), math.SmallestNonzeroFloat32)
	i := min(int(place), len(ramp)-2)
	mix := func(from, to uint8) uint8 {
		return uint8(float64(from) + (place-float64(i))*(float64(to)-float64(from)))
	}
	fill, ink = color.RGBA{mix(ramp[i].R, ramp[i+1].R), mix(ramp[i].G, ramp[i+1].G), mix(ramp[i].B, ramp[i+1].B), 255}, color.RGBA{A: 255}
	if place > 1.6 {
		ink = ramp[0]
	}
	return fill, ink
}

func name(uses []search.Use) string {
	var words []string
	for _, use := range uses {
		words = append(words, spelling.Printable(string(use.Word)))
	}
	return strings.Join(words, " ")
}
