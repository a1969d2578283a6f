package backends

import (
	"math"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Job is the size of some solving.
type Job struct {
	Rows, Atoms, Width int
	Params             lasso.Params // α is for signals and atoms of unit length
	Reloads            int          // how often the atoms change
	WarmPasses         int          // how often the rows are solved again, each time from their last codes
}

const (
	// What a whole command takes longer with a card, in seconds, and what new atoms add, on an H100.
	cardStart, cardReload = 0.8, 0.1
	// The time grows with this power of usualAlpha/α.
	usualAlpha, alphaPower = 0.35, 1.6
	// The dense form takes about so many times as long, and a budget as long for every so many terms.
	denseFactor, termsAPass = 100, 5
	// A solve that starts from the codes of a nearby α takes about this share of the time.
	warmShare = 0.4
)

// picoseconds is a core's time for a row and one value of the atoms at usualAlpha, at each level of
// kernel. The figures for x86 are rounded from docs/benchmarks.md, and those for NEON are guesses.
var picoseconds = map[string]float64{"avx512": 15, "avxvnni": 20, "avx2": 30, "neondot": 25, "neon": 60, "go": 500}

// Scaled returns the job with the α that it would have if these atoms and signals were of unit length.
func (j Job) Scaled(atoms, signals matrix.Dense) Job {
	for _, m := range []matrix.Dense{atoms, signals} {
		const sample = 64
		if rows := min(m.Rows, sample); rows > 0 && m.Check() == nil {
			j.Params.Alpha /= simd.Norm(m.Slice(0, rows).Data) / math.Sqrt(float64(rows))
		}
	}
	return j
}

// repaysCard guesses whether the CPU would take longer than a card takes to start.
func (j Job) repaysCard(cores int, level string) bool {
	effort := math.Pow(max(usualAlpha/j.Params.Alpha, 1), alphaPower)
	switch {
	case j.Params.Terms > 0:
		effort = max(float64(j.Params.Terms)/termsAPass, 1)
	case j.Params.Form == lasso.Dense:
		effort *= denseFactor
	}
	effort *= 1 + warmShare*float64(j.WarmPasses)
	seconds := 1e-12 * picoseconds[level] * effort * float64(j.Rows) * float64(j.Atoms) * float64(j.Width) / float64(cores)
	return seconds > cardStart+cardReload*float64(j.Reloads)
}
