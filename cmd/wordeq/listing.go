package main

import (
	"bytes"
	"encoding/json"
	"os"
)

// listing prints a list a few items at a time, as [console.result] would print it whole, so that
// its length costs no memory.
type listing struct {
	ui    *console
	count int
	json  bytes.Buffer
	lines []string
}

func (l *listing) add(value any, lines func() []string) error {
	l.count++
	if !l.ui.json {
		l.lines = append(l.lines, lines()...)
		return nil
	}
	if l.count == 1 {
		l.json.WriteString("[\n  ")
	} else {
		l.json.WriteString(",\n  ")
	}
	encoder := json.NewEncoder(&l.json)
	encoder.SetIndent("  ", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	l.json.Truncate(l.json.Len() - len("\n"))
	return nil
}

// flush prints the items so far.
func (l *listing) flush() error {
	if lines := l.lines; len(lines) > 0 {
		l.lines = nil
		return l.ui.result(nil, lines...)
	}
	if l.json.Len() == 0 {
		return nil
	}
	l.ui.clear()
	_, err := l.json.WriteTo(os.Stdout)
	return err
}

// end closes a list, which must have an item.
func (l *listing) end() error {
	if l.ui.json {
		l.json.WriteString("\n]\n")
	}
	return l.flush()
}
