package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/plot/plotter"

	"github.com/wordeq/wordeq"
	"github.com/wordeq/wordeq/cmd/wordeq/internal/plots"
	"github.com/wordeq/wordeq/eval"
	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/sheet"
)

type sweepRow struct {
	wordeq.Point
	Scores []eval.Score `json:"scores,omitempty"`
}

// sweepTable is the result of a sweep, as text, CSV or a picture.
type sweepTable []sweepRow

func (t sweepTable) cells(digits int) [][]string {
	table := [][]string{strings.Fields("method alpha terms terms_with_axes error rescaled_error empty unconverged")}
	for _, score := range t[0].Scores {
		table[0] = append(table[0], filepath.Base(score.Set), "covered")
	}
	for _, r := range t {
		row := []string{r.Method, fmt.Sprint(r.Alpha)}
		for _, x := range []float64{r.Terms, r.TermsWithAxes, r.Error, r.RescaledError, r.Empty, r.Unconverged} {
			row = append(row, strconv.FormatFloat(x, 'f', digits, 64))
		}
		for _, score := range r.Scores {
			row = append(row, strconv.FormatFloat(score.Value(), 'f', digits, 64), fmt.Sprint(score.Covered))
		}
		table = append(table, row)
	}
	return table
}

func (t sweepTable) lines() []string {
	rows, seconds := t.cells(3), 0.0
	for i := range rows {
		rows[i] = append(rows[i], "") // the last cell of a row is never aligned
	}
	for _, r := range t {
		seconds += r.Seconds
	}
	return append(aligned(rows, tabwriter.AlignRight), fmt.Sprintf("%d words (%s, %.2f s of solving)", t[0].Words, t[0].Backend, seconds))
}

// save writes whichever of the two files has a name.
func (t sweepTable) save(ctx context.Context, csv, picture string) error {
	if csv != "" {
		if err := files.Write(ctx, csv, func(w io.Writer) error { return sheet.Write(w, t.cells(6)) }); err != nil {
			return err
		}
	}
	if picture == "" {
		return nil
	}
	var curves []plots.Curve
	for i, r := range t {
		if i == 0 || r.Alpha >= t[i-1].Alpha {
			curves = append(curves, plots.Curve{Name: r.Method, Dashed: strings.HasPrefix(r.Method, "learn")})
		}
		curve := &curves[len(curves)-1]
		curve.Alphas, curve.Points = append(curve.Alphas, r.Alpha), append(curve.Points, plotter.XY{X: r.TermsWithAxes, Y: r.Error})
	}
	return plots.Tradeoff(ctx, picture, curves)
}
