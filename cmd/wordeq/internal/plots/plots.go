// Package plots draws and saves figures.
package plots

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/wordeq/wordeq/internal/files"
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
	paint(draw.New(canvas))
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
