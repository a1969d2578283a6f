package wordeq

import (
	"github.com/wordeq/wordeq/internal/coding"
	"github.com/wordeq/wordeq/internal/observe"
)

// Report sums up a job.
type Report struct {
	Words       int      `json:"words"`
	MeanTerms   float64  `json:"mean_terms"`  // forms and axes not counted
	MeanError   float64  `json:"mean_error"`  // of ‖y − xB‖²
	Unconverged int      `json:"unconverged"` // words whose gap is over the tolerance
	Empty       int      `json:"empty"`       // words with no term but forms and axes
	Backend     string   `json:"backend"`
	Seconds     Seconds  `json:"seconds"`
	Absent      []string `json:"absent,omitempty"` // of Options.Only
}

// Seconds is the wall time of each stage: "read" for the top words, "basis", "load" to ready the
// backend, and "solve", during which the rest are read.
type Seconds = observe.Seconds

func newReport(t coding.Tally, backend string, seconds Seconds) Report {
	words := float64(max(t.Rows, 1))
	return Report{t.Rows, float64(t.Terms) / words, t.SquaredError / words, t.Unconverged, t.Empty, backend, seconds, nil}
}
