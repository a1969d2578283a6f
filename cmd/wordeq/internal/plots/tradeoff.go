package plots

import (
	"context"
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Curve is one method's nonzeros and error at each α.
type Curve struct {
	Name   string
	Dashed bool
	Alphas []float64
	Points plotter.XYs
}

// Okabe and Ito's colours, which colour-blind readers tell apart. The marks serve in grey print.
var (
	colours = []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}}
	marks   = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}}
)

// Tradeoff saves a figure of error against nonzeros, with the α of some points of the first curve.
func Tradeoff(ctx context.Context, path string, curves []Curve) error {
	p, grid := plot.New(), plotter.NewGrid()
	p.X.Label.Text, p.Y.Label.Text = "Nonzeros a word, grammar axes included", "Squared reconstruction error"
	p.X.Padding, p.Y.Padding, p.X.Label.Padding, p.Y.Label.Padding = 0, 0, 4, 4
	p.Legend.Top, p.Legend.XOffs, p.Legend.YOffs, p.Legend.Padding, p.Legend.ThumbnailWidth = true, -8, -6, 2, 26
	p.Legend.TextStyle.Font.Size = 11
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 232}, color.Gray{Y: 232}
	p.Add(grid)
	for i, curve := range curves {
		line, points, err := plotter.NewLinePoints(curve.Points)
		if err != nil {
			return err
		}
		line.Color, line.Width = colours[i%len(colours)], 1.3
		if curve.Dashed {
			line.Color, line.Dashes = color.Gray{Y: 70}, []vg.Length{5, 3}
		}
		points.GlyphStyle = draw.GlyphStyle{Color: line.Color, Radius: 2.2, Shape: marks[i%len(marks)]}
		p.Add(line, points)
		p.Legend.Add(curve.Name, line, points)
	}
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, max(1.13*p.X.Max, 1), 0, max(1.1*p.Y.Max, 0.01)
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.ConstantTicks(Ticks(0, p.X.Max, 10)), plot.ConstantTicks(Ticks(0, p.Y.Max, 10))
	labels, err := alphaLabels(curves[0], p.Y.Max)
	if err != nil {
		return err
	}
	p.Add(labels)
	return Save(ctx, path, 5.5*vg.Inch, 3.8*vg.Inch, func(c draw.Canvas) { p.Draw(draw.Crop(c, 4, -8, 4, -6)) })
}

// alphaLabels skips the points that would crowd the last label.
func alphaLabels(curve Curve, height float64) (*plotter.Labels, error) {
	var some plotter.XYLabels
	last := math.Inf(1)
	for i, point := range curve.Points {
		if math.Abs(point.Y-last) > height/16 {
			some.XYs, some.Labels, last = append(some.XYs, point), append(some.Labels, fmt.Sprintf("α = %g", curve.Alphas[i])), point.Y
		}
	}
	labels, err := plotter.NewLabels(some)
	if err != nil {
		return nil, err
	}
	labels.Offset = vg.Point{X: 4, Y: 3}
	for i := range labels.TextStyle {
		labels.TextStyle[i].Font.Size, labels.TextStyle[i].Color = 9, color.Gray{Y: 70}
	}
	return labels, nil
}
