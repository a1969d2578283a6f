package spelling_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/spelling"
)

func TestTheLikeliestSpellingComesFirst(t *testing.T) {
	words := strings.Fields("ten tea The the back beak Bank bank furnace France école écoles Monday")
	for typed, want := range map[string]string{
		"teh": "the", "Teh": "The", "bnak": "bank", "Frnace": "France", "furnase": "furnace", "céole": "école", "monday": "Monday", //nolint:misspell // the typos are the test
	} {
		if got := spelling.Suggest(words, typed); len(got) == 0 || got[0] != want {
			t.Errorf("%s gave %q, want %s first", typed, got, want)
		}
	}
	if got := spelling.Suggest(words, "zebra"); got != nil {
		t.Errorf("zebra gave %q", got)
	}
}

func TestCompletion(t *testing.T) {
	words := []string{"Carbon", "cars", "scar", "car", "Élan", "care", "Hurricane", "hurricane"}
	for prefix, want := range map[string][]string{
		"car": {"car", "cars", "Carbon"}, "él": {"Élan"}, "x": nil, "hurrica": {"hurricane", "Hurricane"}, "Hurrica": {"Hurricane", "hurricane"},
	} {
		if got := spelling.Complete(words, prefix, 3); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", prefix, got)
		}
	}
}
