package coding

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

const (
	// A few empty codes tell what α would fill them, and each costs a pass over the atoms.
	emptySample = 32
	// The paper's α is about this share of what would empty a typical word.
	fittingShare = 0.4
)

// ErrUnconverged is the warning that some codes' gaps are over the tolerance.
var ErrUnconverged = errors.New("did not reach a duality gap")

// EmptyCodesError is the warning that α is too large for most signals.
type EmptyCodesError struct {
	Alpha  float64
	Share  float64 // of the codes that are empty
	Better float64 // an α that suits them; 0 if no atom helps
}

func (e EmptyCodesError) Error() string {
	return fmt.Sprintf("at α = %g, %.0f%% of the codes are empty", e.Alpha, 100*e.Share)
}

// Tally sums up some codes.
type Tally struct {
	Rows, Terms, Unconverged int
	Empty                    int // zero signals too
	SquaredError             float64

	zero    int
	emptied []signal // the first few whose codes are empty
}

type signal struct {
	values []float32
	barred []int32
}

func (j Job) count(batch lasso.Batch, result lasso.Result) Tally {
	t, tolerance := Tally{Rows: len(result.Gaps)}, j.Params.WithDefaults().Tolerance
	for i, gap := range result.Gaps {
		atoms, _ := result.Codes.Row(i)
		for len(atoms) > 0 && int(atoms[0]) < j.Uncounted {
			atoms = atoms[1:]
		}
		t.Terms += len(atoms)
		t.SquaredError += result.Errors[i]
		if !(gap <= tolerance) {
			t.Unconverged++
		}
		if len(atoms) > 0 {
			continue
		}
		t.Empty++
		if simd.Norm(batch.Signals.Row(i)) == 0 {
			t.zero++
		} else if len(t.emptied) < emptySample {
			t.emptied = append(t.emptied, signal{slices.Clone(batch.Signals.Row(i)), batch.BarredAtoms(i)})
		}
	}
	return t
}

func (t *Tally) add(other Tally) {
	t.Rows += other.Rows
	t.Terms += other.Terms
	t.Unconverged += other.Unconverged
	t.Empty += other.Empty
	t.SquaredError += other.SquaredError
	t.zero += other.zero
	t.emptied = append(t.emptied, other.emptied[:min(len(other.emptied), emptySample-len(t.emptied))]...)
}

// Warn tells what a user should know of a job's codes.
func (j Job) Warn(t Tally, warn func(error)) {
	p := j.Params.WithDefaults()
	if t.zero > 0 {
		warn(fmt.Errorf("zero vectors, which get empty codes: %d", t.zero))
	}
	if empty, rows := t.Empty-t.zero, t.Rows-t.zero; 2*empty > rows && p.Terms == 0 {
		var emptying []float64
		for _, s := range t.emptied {
			emptying = append(emptying, j.Coder.EmptyingAlpha(s.values, s.barred, p.Penalty))
		}
		slices.Sort(emptying)
		warn(EmptyCodesError{p.Alpha, float64(empty) / float64(rows), fittingShare * emptying[len(emptying)/2]})
	}
	if t.Unconverged > 0 {
		warn(fmt.Errorf("%d of the %d codes %w of %g", t.Unconverged, t.Rows, ErrUnconverged, p.Tolerance))
	}
}
