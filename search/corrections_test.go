package search_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/model"
)

func TestEverySuggestionCanReplaceTheWholeText(t *testing.T) {
	s := unitModel(strings.Fields("king man woman Kingman e mail email Paris pairs France Italy New new York Los Angeles Los_Angeles well known well-known")...)
	for text, want := range map[string]string{
		"e-mail":                 "email; e - mail; mail",
		"king-man":               "king - man; Kingman",
		"king-man + woman":       "king - man + woman; Kingman + woman",
		"well-knwon":             "well-known; well - known", //nolint:misspell // the typo is the test
		"paris - france + italy": "Paris - France + Italy",
		"New York":               "New + York",
		"new york":               "new + York",
		"Paris - New York":       "Paris - New - York",
		"Los Angeles":            "Los_Angeles; Los + Angeles",
		"paris - xyzzy":          "",
		"New York New York New":  "",
	} {
		_, err := s.Find(text)
		unknown, ok := errors.AsType[*model.UnknownWordError](err)
		if !ok || strings.Join(unknown.Suggestions, "; ") != want {
			t.Errorf("%q gave %v, want %q", text, err, want)
			continue
		}
		for _, suggestion := range unknown.Suggestions {
			find(t, s, suggestion)
		}
	}
	if _, err := s.Find("paris - xyzzy"); !strings.Contains(err.Error(), "xyzzy") {
		t.Errorf("%v does not name the word that has no correction", err)
	}
}

func TestWordsMayCancel(t *testing.T) {
	s := unitModel("king", "man")
	for text, want := range map[string]bool{"king - king": true, "king - man + man - king": true, "king - king + man": false, "king": false} {
		if got := find(t, s, text).Cancels(); got != want {
			t.Errorf("%s cancels: %v", text, got)
		}
	}
}
