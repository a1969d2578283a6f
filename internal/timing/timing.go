// Package timing records how long the stages of a job take.
package timing

import "time"

// Seconds is the wall time of each stage.
type Seconds map[string]float64

// Since records a stage that began at start, and returns the time at which it ended.
func (s Seconds) Since(stage string, start time.Time) time.Time {
	now := time.Now()
	s[stage] = now.Sub(start).Seconds()
	return now
}
