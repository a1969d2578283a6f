package backends

import (
	"testing"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Each of these jobs was timed both ways on an H100 beside 16 cores.
func TestTheCardIsChosenWhereItWasFaster(t *testing.T) {
	usual := lasso.Params{Alpha: 0.35}
	for name, c := range map[string]struct {
		Job
		card bool
	}{
		"demo":             {Job{Rows: 16_000, Params: usual}, false},
		"encode":           {Job{Rows: 30_000, Params: usual}, false},
		"learn":            {Job{Rows: 16 * 30_000, Params: usual, Reloads: 15}, false},
		"encode at α 0.02": {Job{Rows: 30_000, Params: lasso.Params{Alpha: 0.02}}, true},
		"2 million rows":   {Job{Rows: 2_000_000, Params: usual}, true},
	} {
		c.Atoms, c.Width = 3000, 300
		if c.repaysCard(16, "avx512") != c.card {
			t.Errorf("%s: want the card: %t", name, c.card)
		}
	}
}

func TestTheChoiceFollowsTheKernels(t *testing.T) {
	english := Job{Rows: 30_000, Atoms: 17_049, Width: 300, Params: lasso.Params{Alpha: 0.35}}
	for _, level := range simd.Levels {
		if want := level == "neon" || level == "go"; picoseconds[level] == 0 || english.repaysCard(8, level) != want {
			t.Errorf("30,000 words on 8 cores with %s: want the card: %t", level, want)
		}
	}
}

func TestAlphaIsJudgedAtUnitLength(t *testing.T) {
	atoms := matrix.Dense{Rows: 2, Cols: 2, Data: []float32{0, 2, 2, 0}}
	signals := matrix.Dense{Rows: 1, Cols: 2, Data: []float32{3, 4}}
	if got := (Job{Params: lasso.Params{Alpha: 5}}).Scaled(atoms, signals).Params.Alpha; !(got > 0.4999 && got < 0.5001) {
		t.Errorf("got %g, want 0.5", got)
	}
}
