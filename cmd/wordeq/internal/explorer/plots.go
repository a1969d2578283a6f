package explorer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/search"
)

// Plots are laid out in per cent of their box. The browser then stretches them to any width, while
// their text keeps its size, and their colours follow the page's theme.

type scale struct{ from, to float64 }

func (s scale) at(x float64) float64 { return math.Round(1e4*(x-s.from)/(s.to-s.from)) / 100 }

type tick struct {
	At    float64
	Label string
}

func (s scale) ticks() (ticks []tick) {
	for _, t := range plots.Ticks(min(s.from, s.to), max(s.from, s.to), 6) {
		ticks = append(ticks, tick{s.at(t.Value), minus(t.Label)})
	}
	return ticks
}

// axes is the ticks of a plot.
type axes struct{ X, Y []tick }

// including widens a rising scale to include some weights.
func (s scale) including(weights ...float32) scale {
	for _, weight := range weights {
		s = scale{min(s.from, float64(weight)), max(s.to, float64(weight))}
	}
	return s
}

type bar struct {
	Zero, X, Width float64
	Negative       bool
}

func newBar(weight float32, s scale) bar {
	if s.from == s.to {
		return bar{}
	}
	zero, end := s.at(0), s.at(float64(weight))
	return bar{zero, min(zero, end), math.Abs(end - zero), weight < 0}
}

type histogram struct {
	Axes    axes
	Columns []column
}

type column struct {
	search.Bin
	X, Y, Width, Height float64
}

func newHistogram(bins []search.Bin) (h histogram) {
	if len(bins) == 0 {
		return h
	}
	tallest := slices.MaxFunc(bins, func(a, b search.Bin) int { return a.Words - b.Words }).Words
	x, y := scale{bins[0].From, bins[len(bins)-1].To}, scale{float64(max(tallest, 5)), 0} // 5 keeps the ticks whole
	for _, b := range bins {
		if b.Words > 0 {
			top := min(y.at(float64(b.Words)), 99) // a lone word still shows
			h.Columns = append(h.Columns, column{b, x.at(b.From), top, x.at(b.To) - x.at(b.From), 100 - top})
		}
	}
	h.Axes = axes{x.ticks(), y.ticks()}
	return h
}

// pathPlot shows each term's weight at each α that was solved. A line joins two neighbouring points
// only if the term is in both equations, since between them it may enter or leave anywhere.
type pathPlot struct {
	Axes             axes
	Named, Rest      []line
	Least, Own, Most float64 // α
}

// At returns where an α is.
func (p pathPlot) At(alpha float64) float64 { return scale{p.Least, p.Most}.at(alpha) }

type line struct {
	Term         model.Term
	Stroke, Dots string // as the d of an SVG path
	last         int    // the step of its latest point
}

// newPathPlot draws steps of falling α. The equation that the page shows is one of the points, so
// that the plot agrees with it. It does not change the colours or the scale.
func newPathPlot(steps []pathStep, shown pathStep, own float64) *pathPlot {
	const named = 6 // the colours of the style sheet
	x, y := scale{steps[len(steps)-1].Alpha, steps[0].Alpha}, scale{0, 0.1}
	areas := map[string]float64{}
	for _, step := range steps {
		for _, t := range wordTerms(len(step.Terms), step.Terms) {
			areas[t.Label] += math.Abs(float64(t.Weight))
			y = y.including(1.05 * t.Weight)
		}
	}
	y = scale{y.to, y.from}
	if shown.Alpha > 0 {
		steps = append(slices.DeleteFunc(slices.Clone(steps), func(s pathStep) bool { return s.Alpha == shown.Alpha }), shown)
		slices.SortFunc(steps, func(a, b pathStep) int { return cmp.Compare(b.Alpha, a.Alpha) })
	}

	var lines []line
	places := map[string]int{}
	for i, step := range steps {
		for _, t := range wordTerms(len(step.Terms), step.Terms) {
			if _, seen := places[t.Label]; !seen {
				places[t.Label], lines = len(lines), append(lines, line{Term: t})
			}
			l, point := &lines[places[t.Label]], fmt.Sprintf("%g,%g", x.at(step.Alpha), y.at(float64(t.Weight)))
			dot := "M" + point + "h0"
			if l.Stroke != "" && l.last == i-1 {
				l.Stroke += "L" + point
			} else {
				l.Stroke += dot
			}
			l.Dots, l.last = l.Dots+dot, i
		}
	}
	slices.SortFunc(lines, func(a, b line) int {
		return cmp.Or(cmp.Compare(areas[b.Term.Label], areas[a.Term.Label]), strings.Compare(a.Term.Label, b.Term.Label))
	})
	n := min(named, len(lines))
	return &pathPlot{axes{x.ticks(), y.ticks()}, lines[:n], lines[n:], x.from, own, x.to}
}
