package search_test

import (
	"testing"

	"github.com/wordeq/wordeq/search"
)

func TestTheLastOperandIsTheOneBeingTyped(t *testing.T) {
	if head, word := search.LastOperand("e-mail - man + wo"); head != "e-mail - man + " || word != "wo" {
		t.Errorf("got %q and %q", head, word)
	}
}
