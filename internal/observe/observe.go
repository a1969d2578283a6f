// Package observe has what a job tells its caller on the way: notices, progress and the times of its stages.
package observe

import "time"

// Seconds is the wall time of each stage.
type Seconds map[string]float64

// Since records a stage that began at start, and returns the time at which it ended.
func (s Seconds) Since(stage string, start time.Time) time.Time {
	now := time.Now()
	s[stage] = now.Sub(start).Seconds()
	return now
}

// Optional returns a caller's function, or one that does nothing if that is nil.
func Optional[T any](tell func(T)) func(T) {
	if tell == nil {
		return func(T) {}
	}
	return tell
}

// Stage returns the function for the progress of one stage. progress may be nil.
func Stage(progress func(stage string, share float64), name string) func(share float64) {
	return func(share float64) {
		if progress != nil {
			progress(name, share)
		}
	}
}
