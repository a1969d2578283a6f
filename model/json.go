package model

import (
	"encoding/json"
	"unicode/utf8"

	"github.com/wordeq/wordeq/internal/spelling"
)

// Text is a word on its way to JSON.
type Text string

// JSON escapes a word with invalid UTF-8, which JSON cannot hold. Replacing it would merge words.
func (t Text) JSON() string {
	if utf8.ValidString(string(t)) {
		return string(t)
	}
	return spelling.Escape(string(t))
}

// MarshalText returns [Text.JSON].
func (t Text) MarshalText() ([]byte, error) { return []byte(t.JSON()), nil }

// MarshalJSON gives a term the keys label, weight and axis, and sense if it has one.
func (t Term) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Label  Text    `json:"label"`
		Weight float32 `json:"weight"`
		Axis   bool    `json:"axis"`
		Sense  int     `json:"sense,omitempty"`
	}{Text(t.Label), t.Weight, t.Axis, t.Sense})
}
