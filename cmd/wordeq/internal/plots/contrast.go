package plots

import (
	"context"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/wordeq/wordeq/contrast"
	"github.com/wordeq/wordeq/model"
)

// Contrast saves a figure of the strongest findings of each group: its mean beside that of the others,
// and the words that make the difference. noun is what the rows are, such as "texts".
func Contrast(ctx context.Context, path string, groups []contrast.Group, most int, noun string) error {
	const (
		mostGroups, mostFindings = 30, 120 // more would not be read at any size
		line, bars, gap          = 14, 170, 7
	)
	title, label, remark, tick := style(11, color.Black), style(labelSize, color.Black), style(8, grey), style(8, grey)
	label.XAlign, tick.XAlign = draw.XRight, draw.XCenter
	heading := func(g contrast.Group) string {
		g.Name = model.Text(shortened(string(g.Name)))
		return g.Summary(noun, most)
	}
	footer := fmt.Sprintf("Coloured bars are a group's mean, and grey ones that of all other %s.", noun)
	if count := len(groups); count > mostGroups {
		groups = slices.DeleteFunc(slices.Clone(groups), func(g contrast.Group) bool { return len(g.Findings) == 0 })
		groups = groups[:min(len(groups), mostGroups)]
		footer += fmt.Sprintf(" %d of %d groups are shown.", len(groups), count)
	}
	most = min(most, mostFindings/max(len(groups), 1))
	shown := func(g contrast.Group) []contrast.Finding { return g.Findings[:min(most, len(g.Findings))] }

	var left, right vg.Length
	var low, high float64
	width, height := remark.Width(footer), vg.Length(2*margin+2*line)
	for _, g := range groups {
		width, height = max(width, title.Width(heading(g))), height+line*(1.5+vg.Length(len(shown(g))))
		for _, f := range shown(g) {
			left, right = max(left, label.Width(shortened(string(f.Label)))), max(right, remark.Width(shortened(f.WordList())))
			low, high = min(low, f.Others), max(high, f.Mean)
		}
	}
	width = 2*margin + max(width, left+bars+right+3*gap)
	x := func(value float64) vg.Length { return margin + left + gap + bars*vg.Length((value-low)/(high-low)) }
	return Save(ctx, path, width, height, func(c draw.Canvas) {
		var ticks []plot.Tick
		if high > low {
			ticks = Ticks(low, high, 5)
		}
		y := height - margin - line/2
		for i, g := range groups {
			c.FillText(title, vg.Point{X: margin, Y: y}, heading(g))
			for _, f := range shown(g) {
				y -= line
				for _, t := range ticks {
					fill(c, color.Gray{Y: 225}, x(t.Value)-0.25, x(t.Value)+0.25, y, line)
				}
				fill(c, colours[i%len(colours)], x(0), x(f.Mean), y+2, 6.5)
				fill(c, color.Gray{Y: 165}, x(0), x(f.Others), y-3.25, 4)
				c.FillText(label, vg.Point{X: margin + left, Y: y}, shortened(string(f.Label)))
				c.FillText(remark, vg.Point{X: x(high) + gap, Y: y}, shortened(f.WordList()))
			}
			y -= 1.5 * line
		}
		for _, t := range ticks {
			c.FillText(tick, vg.Point{X: x(t.Value), Y: y + line/2}, t.Label)
		}
		c.FillText(remark, vg.Point{X: margin, Y: y - line*0.7}, footer)
	})
}
