package sums_test

import (
	"testing"

	"github.com/wordeq/wordeq/internal/sums"
)

func TestTheLastOperandIsTheOneBeingTyped(t *testing.T) {
	if head, word := sums.LastOperand("e-mail - man + wo"); head != "e-mail - man + " || word != "wo" {
		t.Errorf("got %q and %q", head, word)
	}
}
