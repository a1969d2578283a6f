// Package simdtest runs tests at every level of package simd.
package simdtest

import (
	"testing"

	"github.com/wordeq/wordeq/internal/simd"
)

// EachLevel runs test once a level, and skips aloud those that this processor lacks.
// The level is global, so the caller must not be a parallel test.
func EachLevel(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	usual := simd.Level()
	for _, level := range simd.Levels {
		t.Run(level, func(t *testing.T) {
			if err := simd.Use(level); err != nil {
				t.Skip(err)
			}
			test(t)
		})
	}
	if err := simd.Use(usual); err != nil {
		t.Fatal(err)
	}
}
