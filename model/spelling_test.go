package model_test

import (
	"strings"
	"testing"

	"github.com/wordeq/wordeq/model"
)

func TestTheLikeliestSpellingComesFirst(t *testing.T) {
	words := strings.Fields("ten tea The the back beak Bank bank furnace France école écoles Monday")
	for typed, want := range map[string]string{
		"teh": "the", "Teh": "The", "bnak": "bank", "Frnace": "France", "furnase": "furnace", "céole": "école", "monday": "Monday", //nolint:misspell // the typos are the test
	} {
		if got := model.Suggest(words, typed); len(got) == 0 || got[0] != want {
			t.Errorf("%s gave %q, want %s first", typed, got, want)
		}
	}
	if got := model.Suggest(words, "zebra"); got != nil {
		t.Errorf("zebra gave %q", got)
	}
}
