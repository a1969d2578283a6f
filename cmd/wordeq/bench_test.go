package main

import (
	"os"
	"os/exec"
	"testing"
)

// BenchmarkLookUp times whole processes on the English model that WORDEQ_MODEL names.
func BenchmarkLookUp(b *testing.B) {
	path := os.Getenv("WORDEQ_MODEL")
	if path == "" {
		b.Skip("WORDEQ_MODEL names no model")
	}
	for _, job := range [][2]string{{"show", "hurricane"}, {"show", "king - man + woman"}, {"similar", "hurricane"}, {"dim", "CAPITALIZATION"}} {
		b.Run(job[0]+" "+job[1], func(b *testing.B) {
			for b.Loop() {
				if output, err := exec.Command("wordeq", job[0], path, job[1]).CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, output)
				}
			}
		})
	}
}
