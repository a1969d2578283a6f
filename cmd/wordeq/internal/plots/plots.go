// Package plots draws and saves figures.
package plots

import (
	"context"
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/search"
)

const printDPI = 300

// Check finds out, before any work, whether Save will fail or destroy one of the inputs.
func Check(path string, inputs ...string) error {
	if _, err := newCanvas(path, 1, 1); err != nil {
		return err
	}
	return files.CheckOutput(path, inputs...)
}

// Save writes a picture as SVG or PNG, by the ending of the path, whole or not at all.
func Save(ctx context.Context, path string, width, height vg.Length, paint func(draw.Canvas)) error {
	canvas, err := newCanvas(path, width, height)
	if err != nil {
		return err
	}
	c := draw.New(canvas)
	fill(c, color.White, 0, width, height/2, height)
	paint(c)
	return files.Write(ctx, path, func(w io.Writer) error {
		_, err := canvas.WriteTo(w)
		return err
	})
}

func newCanvas(path string, width, height vg.Length) (vg.CanvasWriterTo, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".svg":
		// In any other font, text would run into what stands beside it.
		return vgsvg.NewWith(vgsvg.UseWH(width, height), vgsvg.EmbedFonts(true)), nil
	case ".png":
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(printDPI))}, nil
	}
	return nil, fmt.Errorf("cannot draw %s: its name must end in .svg or .png", path)
}

// fill paints a bar from one x to another, whose middle is at y.
func fill(c draw.Canvas, shade color.Color, from, to, y, thickness vg.Length) vg.Path {
	box := vg.Rectangle{Min: vg.Point{X: min(from, to), Y: y - thickness/2}, Max: vg.Point{X: max(from, to), Y: y + thickness/2}}.Path()
	c.SetColor(shade)
	c.Fill(box)
	return box
}

// Ticks labels the multiples of 1, 2 or 5 times a power of ten that part a range into at most so many
// steps. gonum's own would label only three.
func Ticks(low, high, steps float64) (ticks []plot.Tick) {
	const slack = 1e-9
	step := search.RoundStep((high - low) / steps)
	for i := int(math.Ceil(low/step - slack)); float64(i) <= high/step+slack; i++ {
		ticks = append(ticks, plot.Tick{Value: float64(i) * step, Label: strconv.FormatFloat(float64(i)*step, 'f', -1, 32)})
	}
	return ticks
}
