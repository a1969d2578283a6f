// Package browsertest drives pages in Chromium and WebKit, for tests.
package browsertest

import (
	"fmt"
	"testing"
	"time"
)

const stepTimeout = 60 * time.Second // long enough for a busy machine

// Browser is what a test can do in both [Tab] and [WebKit].
// In a script, $ selects one element and $$ an array of them.
type Browser interface {
	Open(page string)
	Type(selector, text string)
	Back()
	Run(script string)
	Expect(expression string, want any)
}

const helpers = "const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)]; "

func expect(t *testing.T, script string, want any, evaluate func() (any, error)) {
	t.Helper()
	eventually(t, func() error {
		got, err := evaluate()
		if err != nil {
			return fmt.Errorf("%s: %w", script, err)
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			return fmt.Errorf("%s gave %v, want %v", script, got, want)
		}
		return nil
	})
}

// eventually repeats a check until it passes, and fails the test if that takes too long.
func eventually(t *testing.T, check func() error) {
	t.Helper()
	deadline := time.Now().Add(stepTimeout)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(10 * time.Millisecond)
	}
}
