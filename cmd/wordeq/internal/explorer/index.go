package explorer

import (
	"context"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

type indexView struct {
	Words      int           `json:"words"`
	Dimensions int           `json:"dimensions"`
	MeanTerms  float64       `json:"mean_terms"` // without the axes
	Meta       model.Meta    `json:"meta"`
	Examples   []numberedRow `json:"examples"`

	OverChance int              `json:"-"` // rows of an explained model
	Sums       []string         `json:"-"`
	Axes       []search.Summary `json:"-"`
	Listed     []search.Summary `json:"-"`
}

// How many of each the front page shows.
const examples, frontAxes = 8, 16

// The front page shows those of these that the model has.
var (
	exampleWords = strings.Fields("hurricane running Mozart bicycle bigger cathedral guitar submarine winter piano dentist")
	exampleSums  = []string{"king - man + woman", "Berlin - Germany + Spain", "years - year + month"}
)

func (x *explorer) index(context.Context, parameters) (any, error) { return x.frontPage(), nil }

func (x *explorer) newFrontPage() indexView {
	v := indexView{Words: len(x.Words), Dimensions: len(x.Labels), Meta: x.Meta, Axes: x.Columns[:min(x.Meta.Axes, frontAxes)]}
	for _, column := range x.Columns[x.Meta.Axes:] {
		v.MeanTerms += float64(column.Words) / float64(len(x.Words))
	}
	for row := range x.Words {
		if columns, _ := x.Codes.Row(row); x.Kind() == model.Explained && len(columns) > 0 && 1-float64(x.Error[row]) > x.ChanceAt(len(columns)) {
			v.OverChance++
		}
	}
	if byUse := x.columnsByUse(); x.Kind() == model.Topics { // the most used topics are the vaguest, so take some of every size
		topics := len(byUse) - x.Meta.Axes
		for i, n := 0, min(examples, topics); i < n; i++ {
			v.Listed = append(v.Listed, x.Columns[byUse[(2*i+1)*topics/(2*n)]])
		}
	} else if x.Meta.Axes == 0 {
		v.Listed = x.summaries(byUse[:min(len(byUse), examples)])
	}
	if x.Kind() == model.Explained {
		v.Examples = x.numbered(x.rowOrders[0].items()[:min(len(x.Words), examples)])
		return v
	}
	v.Examples = x.numbered(x.exampleRows())
	for _, sum := range exampleSums {
		for _, spelling := range []string{sum, strings.ToLower(sum)} {
			words := strings.Fields(spelling)
			if x.Index(words[0]) >= 0 && x.Index(words[2]) >= 0 && x.Index(words[4]) >= 0 {
				v.Sums = append(v.Sums, spelling)
				break
			}
		}
	}
	return v
}

// exampleRows returns the example words that have a strong word term. In another language it takes
// examples of the first forms. If those are too few, it divides the frequent words into equal ranges and adds a word from each.
func (x *explorer) exampleRows() (rows []int32) {
	const strong, formExamples = 0.25, 4
	known := slices.DeleteFunc(x.Indexes(exampleWords), func(row int) bool { return row < 0 })
	if len(known) <= len(exampleWords)/2 { // they are only loanwords
		known = nil
		for _, label := range x.Labels[:min(x.Meta.Forms, formExamples)] {
			if pairs := x.Describe(label).Examples; len(pairs) > 0 && x.Index(pairs[0].Word) >= 0 {
				known = append(known, x.Index(pairs[0].Word))
			}
		}
	}
	for _, row := range known {
		if terms := wordTerms(1, x.EquationAt(row).Terms); len(terms) > 0 && math.Abs(float64(terms[0].Weight)) >= strong {
			rows = append(rows, int32(row))
		}
	}
	frequent := min(len(x.Words), 4000)
	for i := examples; i > 0 && len(rows) < examples; i-- { // the rarer words first, since they have more meaning
		row := int32(x.bestExample((i-1)*frequent/examples, i*frequent/examples))
		if row >= 0 && !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	return rows[:min(len(rows), examples)]
}

// bestExample returns the best explained of some rows, or -1 if there are none.
// It prefers a long word with several terms to punctuation, a number or a variant of another word.
func (x *explorer) bestExample(from, to int) int {
	const fewestLetters, fewestTerms = 5, 3
	best, bestScore := -1, -1.0
	for row := from; row < to; row++ {
		e := x.EquationAt(row)
		score := e.Explained
		if x.Kind() == model.Forest && len(e.Terms) > 0 { // a forest has no explained share, so prefer a word with one dominant node
			_, weights := x.Codes.Row(row)
			score = math.Abs(float64(e.Terms[0].Weight)) / simd.Norm(weights)
		}
		if utf8.RuneCountInString(e.Word) >= fewestLetters && !strings.ContainsFunc(e.Word, func(r rune) bool { return !unicode.IsLetter(r) }) {
			score += 2
		}
		if len(wordTerms(fewestTerms, e.Terms)) == fewestTerms {
			score++
		}
		if score > bestScore {
			best, bestScore = row, score
		}
	}
	return best
}
