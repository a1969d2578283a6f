package main

import (
	"slices"
	"testing"
)

// The Python package's tests, which make test-python runs, cover the rest of the worker.
func TestFlagsAreRewordedAsParameters(t *testing.T) {
	p := parameters(slices.Concat(encodeCommand().Flags, dimCommand().Flags))
	for text, want := range map[string]string{
		"try --alpha 0.2.":                        "try `alpha=0.2`.",
		"a larger --alpha or --tol is easier":     "a larger `alpha` or `tol` is easier",
		"--pos has no effect with --no-grammar":   "`pos` has no effect with `no_grammar=True`",
		"pass --trust-basis if aligned":           "pass `trust_basis=True` if aligned",
		"or --refit=false":                        "or `refit=False`",
		"use --backend cpu, or":                   "use `backend=\"cpu\"`, or",
		"choose one with --tensor NAME, from":     "choose one with `tensor`, from",
		"--count must be from 1":                  "`n` must be from 1",
		`"a --alpha" is not in the model`:         `"a --alpha" is not in the model`,
		"give it to wordeq encode --basis":        "give it to wordeq encode --basis",
		"a--alpha and --escape are no flags here": "a--alpha and --escape are no flags here",
	} {
		if got := p.reword(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
