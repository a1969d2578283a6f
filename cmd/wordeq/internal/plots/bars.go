package plots

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/model"
)

// Bars is an equation to draw, with a bar for each term.
type Bars struct {
	Title, Note string
	Terms       []model.Term // if they have senses, each sense has a colour, and its terms stand together
	Hidden      int          // terms that are left out
}

// ends returns the range of the weights and 0.
func (e Bars) ends() (lowest, highest float32) {
	for _, t := range e.Terms {
		lowest, highest = min(lowest, t.Weight), max(highest, t.Weight)
	}
	return lowest, highest
}

// mostBars is the most that one picture holds. A PNG of more would take gigabytes.
const mostBars = 600

// Lengths in points.
const (
	pageWidth      = 470 // of the text on A4 or Letter paper
	longestBar     = 80
	barHeight      = 9
	labelGap       = 4
	panelGap       = 16
	titleHeight    = 17
	labelSize      = 9
	lift           = 0.8 // text is centred with room for descenders, and so seems low
	mostCharacters = 48  // of a title or a label
)

// Equations saves a panel for each equation, on one scale, and as many side by side as a page holds.
func Equations(ctx context.Context, path string, equations []Bars) error {
	count, largest := 0, float32(0)
	for _, e := range equations {
		count += max(len(e.Terms), 1)
		lowest, highest := e.ends()
		largest = max(largest, highest, -lowest)
	}
	if count > mostBars {
		return fmt.Errorf("%s would have %d bars, and the limit is %d; draw fewer words or terms", path, count, mostBars)
	}
	p := panel{unit: vg.Length(longestBar / cmp.Or(largest, 1))}
	p.measure(equations)
	across := max(min(len(equations), int((pageWidth+panelGap)/(p.width+panelGap))), 1)
	height := vg.Length(2*margin - panelGap)
	for row := range slices.Chunk(equations, across) {
		height += heightOf(row) + panelGap
	}
	return Save(ctx, path, 2*margin+vg.Length(across)*(p.width+panelGap)-panelGap, height, func(c draw.Canvas) {
		top := height - margin
		for row := range slices.Chunk(equations, across) {
			for i, e := range row {
				p.paint(c, vg.Point{X: margin + vg.Length(i)*(p.width+panelGap), Y: top}, e)
			}
			top -= heightOf(row) + panelGap
		}
	})
}

func heightOf(row []Bars) vg.Length {
	lines := 0
	for _, e := range row {
		lines = max(lines, len(e.Terms)+min(e.Hidden, 1))
	}
	return titleHeight + vg.Length(lines)*rowHeight
}

// panel is the layout that all equations share. Its places count from the left edge.
type panel struct {
	unit             vg.Length // a weight of 1
	labelsEnd, width vg.Length
}

func (p *panel) measure(equations []Bars) {
	var bars, number vg.Length
	for _, e := range equations {
		lowest, highest := e.ends()
		bars = max(bars, vg.Length(highest-lowest)*p.unit)
		p.width = max(p.width, style(11, nil).Width(shortened(e.Title))+2*labelGap+style(8, nil).Width(e.Note))
		for _, t := range e.Terms {
			p.labelsEnd = max(p.labelsEnd, style(labelSize, nil).Width(shortened(t.Label)))
			number = max(number, style(8, nil).Width(weightText(t)))
		}
	}
	p.width = max(p.width, p.labelsEnd+labelGap+bars+labelGap+number)
}

func (p *panel) paint(c draw.Canvas, corner vg.Point, e Bars) {
	at := func(x, y vg.Length) vg.Point { return vg.Point{X: corner.X + x, Y: corner.Y - y} }
	title, label := style(11, color.Black), style(labelSize, color.Black)
	title.YAlign, label.XAlign = draw.YBottom, draw.XRight
	note := style(8, grey)
	note.YAlign = draw.YBottom
	c.FillText(title, at(0, titleHeight-labelGap), shortened(e.Title))
	c.FillText(note, at(title.Width(shortened(e.Title))+2*labelGap, titleHeight-labelGap-0.6), e.Note)

	lowest, _ := e.ends()
	zero := p.labelsEnd + labelGap - vg.Length(lowest)*p.unit
	y := vg.Length(titleHeight + rowHeight/2.0)
	bySense := func(a, b model.Term) int { return cmp.Or(a.Sense, math.MaxInt) - cmp.Or(b.Sense, math.MaxInt) }
	for _, t := range slices.SortedStableFunc(slices.Values(e.Terms), bySense) {
		end := zero + vg.Length(t.Weight)*p.unit
		c.FillText(label, at(p.labelsEnd, y-lift), shortened(t.Label))
		fill(c, barColour(t), corner.X+zero, corner.X+end, corner.Y-y, barHeight)
		c.FillText(style(8, grey), at(max(zero, end)+labelGap, y-lift), weightText(t))
		y += rowHeight
	}
	if len(e.Terms) > 0 {
		c.StrokeLines(lineStyle, []vg.Point{at(zero, titleHeight), at(zero, y-rowHeight/2.0)})
	}
	if e.Hidden > 0 {
		c.FillText(style(8, grey), at(zero, y), fmt.Sprintf("and %d more", e.Hidden))
	}
}

func barColour(t model.Term) color.Color {
	switch {
	case t.Axis:
		return color.Gray{Y: 165}
	case t.Sense > 0:
		return colours[(t.Sense-1)%len(colours)]
	case t.Weight < 0:
		return colours[1]
	}
	return colours[0]
}

func weightText(t model.Term) string {
	if t.Weight < 0 {
		return "−" + t.Size()
	}
	return t.Size()
}

func shortened(name string) string {
	if runes := []rune(spelling.Printable(name)); len(runes) > mostCharacters {
		return string(runes[:mostCharacters-1]) + "…"
	}
	return spelling.Printable(name)
}
