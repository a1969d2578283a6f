package plots

import (
	"context"
	"fmt"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/wordeq/wordeq/internal/spelling"
)

// Lengths in points.
const (
	margin, gutter      = 10, 12
	rowHeight, indent   = 13, 13
	boxWidth, boxHeight = 30, 10.5
	treeGap, header     = 7, 20
)

var (
	grey      = color.Gray{Y: 110}
	lineStyle = draw.LineStyle{Color: color.Gray{Y: 150}, Width: 0.6}
)

func style(size vg.Length, ink color.Color) text.Style {
	face := font.Font{Typeface: plot.DefaultFont.Typeface, Variant: "Sans", Size: size}
	return text.Style{Color: ink, Font: face, YAlign: draw.YCenter, Handler: plot.DefaultTextHandler}
}

// column is text with a place for each node.
type column struct {
	title string
	ink   color.Color
	text  func(Node) string
}

var columns = []column{
	{"node", grey, func(n Node) string { return spelling.Printable(string(n.Label)) }},
	{"highest words", color.RGBA{33, 102, 172, 255}, func(n Node) string { return name(n.Highest) }},
	{"lowest words", color.RGBA{178, 24, 43, 255}, func(n Node) string { return name(n.Lowest) }},
}

// Save draws each word's trees side by side, then the nodes' names, as SVG or PNG.
func (d *Trees) Save(ctx context.Context, path string) error {
	lefts, height := d.layout()
	return Save(ctx, path, lefts[len(lefts)-1]-gutter+margin, height, func(c draw.Canvas) {
		y, nameLefts := height-margin-header/2, lefts[len(d.words):]
		for i, word := range d.words {
			c.FillText(style(11, color.Black), vg.Point{X: lefts[i], Y: y}, word)
		}
		for i, column := range columns {
			c.FillText(style(9, color.Black), vg.Point{X: nameLefts[i], Y: y}, column.title)
		}
		y -= header / 2
		for _, tree := range d.trees {
			for _, node := range tree {
				middle := y - rowHeight/2.0
				for i, weights := range d.weights {
					d.paintNode(c, vg.Point{X: lefts[i], Y: middle}, node.Guides, weights[string(node.Label)])
				}
				for i, column := range columns {
					c.FillText(style(8.5, column.ink), vg.Point{X: nameLefts[i], Y: middle}, column.text(node))
				}
				y -= rowHeight
			}
			y -= gapAfter(tree)
		}
	})
}

func gapAfter(tree []Node) vg.Length { return treeGap * vg.Length(min(len(tree)-1, 1)) }

// layout returns where each word and each column starts, and then where a next one would.
func (d *Trees) layout() (lefts []vg.Length, height vg.Length) {
	widths := make([]vg.Length, len(d.words))
	for i, word := range d.words {
		widths[i] = style(11, nil).Width(word)
	}
	for _, column := range columns {
		widths = append(widths, style(9, nil).Width(column.title))
	}
	height = 2*margin + header
	for _, tree := range d.trees {
		height += vg.Length(len(tree))*rowHeight + gapAfter(tree)
		for _, node := range tree {
			for i := range d.words {
				widths[i] = max(widths[i], vg.Length(len(node.Guides))*indent+boxWidth)
			}
			for i, column := range columns {
				widths[len(d.words)+i] = max(widths[len(d.words)+i], style(8.5, nil).Width(column.text(node)))
			}
		}
	}
	lefts = []vg.Length{margin}
	for i, width := range widths {
		lefts = append(lefts, lefts[i]+width+gutter)
	}
	return lefts, height
}

// paintNode draws a row from the middle of its left edge.
func (d *Trees) paintNode(c draw.Canvas, at vg.Point, guides []Guide, weight float32) {
	for _, guide := range guides {
		x, top := at.X+indent/2.0, at.Y+rowHeight-boxHeight/2
		if guide == Fork || guide == Stem {
			c.StrokeLine2(lineStyle, x, top, x, at.Y-rowHeight/2.0)
		}
		if at.X += indent; guide == Fork || guide == End {
			c.StrokeLines(lineStyle, []vg.Point{{X: x, Y: top}, {X: x, Y: at.Y}, at})
		}
	}
	shade, ink := d.shade(weight)
	box := fill(c, shade, at.X, at.X+boxWidth, at.Y, boxHeight)
	c.SetLineStyle(lineStyle)
	c.Stroke(box)
	if weight != 0 {
		number := style(7, ink)
		number.XAlign = draw.XCenter
		c.FillText(number, vg.Point{X: at.X + boxWidth/2, Y: at.Y}, fmt.Sprintf("%+.2f", weight))
	}
}
