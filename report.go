package wordeq

import (
	"fmt"
	"slices"
	"time"

	"github.com/wordeq/wordeq/lasso"
)

// Report sums up a job.
type Report struct {
	Words       int      `json:"words"`
	MeanTerms   float64  `json:"mean_terms"`  // axes not counted
	MeanError   float64  `json:"mean_error"`  // of ‖y − xB‖²
	Unconverged int      `json:"unconverged"` // words whose gap is over the tolerance
	Empty       int      `json:"empty"`       // words with no term but the axes
	Backend     string   `json:"backend"`
	Seconds     Seconds  `json:"seconds"`
	Absent      []string `json:"absent,omitempty"` // of Options.Only
}

// Seconds is the wall time of each stage: "read" for the top words, "basis", "load" to ready the
// backend, and "solve", during which the rest are read.
type Seconds map[string]float64

// Since records a stage that began at start, and returns the time at which it ended.
func (s Seconds) Since(stage string, start time.Time) time.Time {
	now := time.Now()
	s[stage] = now.Sub(start).Seconds()
	return now
}

// A few empty codes tell what α would fill them, and each costs a pass over the atoms.
const emptySample = 32

// tally gathers a Report from batch after batch.
type tally struct {
	coder   *lasso.Coder
	options Options

	words, terms, unconverged, empty, zero int
	squaredError                           float64
	starved                                lasso.Batch // the first few signals whose codes are empty
}

func (t *tally) add(batch lasso.Batch, result lasso.Result) {
	for i, gap := range result.Gaps {
		atoms, _ := result.Codes.Row(i)
		t.words, t.terms, t.squaredError = t.words+1, t.terms+len(atoms), t.squaredError+result.Errors[i]
		if !(gap <= t.options.Tolerance) {
			t.unconverged++
		}
		if len(atoms) > 0 {
			continue
		}
		t.empty++
		if result.Errors[i] == 0 {
			t.zero++
		} else if len(t.starved.Barred) < emptySample {
			t.starved.Signals.Cols, t.starved.Barred = batch.Signals.Cols, append(t.starved.Barred, batch.BarredAtoms(i))
			t.starved.Signals.Append(batch.Signals.Row(i))
		}
	}
}

// finish gives the notices, and the report.
func (t *tally) finish(seconds Seconds) Report {
	o := t.options
	if t.zero > 0 {
		o.Notice(fmt.Sprintf("zero vectors, which get empty codes: %d", t.zero))
	}
	if starved := t.empty - t.zero; 2*starved > t.words-t.zero && o.Terms == 0 {
		text := fmt.Sprintf("at α = %g, %.0f%% of the codes are empty", o.Alpha, 100*float64(starved)/float64(t.words-t.zero))
		var emptying []float64
		for i, barred := range t.starved.Barred {
			emptying = append(emptying, t.coder.EmptyingAlpha(t.starved.Signals.Row(i), barred, o.Penalty))
		}
		slices.Sort(emptying)
		// The paper's α is about 0.4 of what would empty a typical word.
		if better := 0.4 * emptying[len(emptying)/2]; better > 0 {
			text += fmt.Sprintf("; try --alpha %.2g", better)
		}
		o.Notice(text)
	}
	if t.unconverged > 0 {
		o.Notice(fmt.Sprintf("%d of the %d codes did not reach a duality gap of %g; a larger --alpha or --tol is easier",
			t.unconverged, t.words, o.Tolerance))
	}
	return t.report(seconds)
}

func (t *tally) report(seconds Seconds) Report {
	words := float64(max(t.words, 1))
	return Report{t.words, float64(t.terms) / words, t.squaredError / words, t.unconverged, t.empty, t.options.Backend.Name(), seconds, nil}
}
