package main

import (
	"errors"
	"slices"

	"github.com/wordeq/wordeq/forest"
)

// A remedy returns what to do about an error, or "" if it is not of the remedy's kind.
type remedy func(err error) string

// The library's errors name no flag, so their advice is here.
var remedies = []remedy{
	onType(ambiguityAdvice),
	onError(forest.ErrTooSmall, "lower --min-count, or --trees and --branching"),
	onError(forest.ErrEmptyCodes, "try a smaller --alpha"),
}

// onError is the remedy for a sentinel.
func onError(target error, advice string) remedy {
	return func(err error) string {
		if errors.Is(err, target) {
			return advice
		}
		return ""
	}
}

// onType is the remedy for an error that carries values.
func onType[E error](advice func(E) string) remedy {
	return func(err error) string {
		if typed, ok := errors.AsType[E](err); ok {
			return advice(typed)
		}
		return ""
	}
}

// adviceFor returns what to do about an error, as the end of its message.
func adviceFor(err error) string {
	for _, r := range slices.Concat(remedies, jobRemedies, explainRemedies, basisRemedies, vectorsRemedies) {
		if advice := r(err); advice != "" {
			return "; " + advice
		}
	}
	return ""
}
