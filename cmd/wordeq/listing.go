package main

import (
	"bytes"
	"encoding/json"
	"os"

	"github.com/wordeq/wordeq/internal/spelling"
)

// listing prints a list a few items at a time, as [console.result] would print it whole, so that
// its length costs no memory.
type listing struct {
	ui    *console
	count int
	text  bytes.Buffer
}

func (l *listing) add(value any, lines func() []string) error {
	l.count++
	if !l.ui.json {
		for _, line := range lines() {
			l.text.WriteString(spelling.Printable(line) + "\n")
		}
		return nil
	}
	if l.count == 1 {
		l.text.WriteString("[\n  ")
	} else {
		l.text.WriteString(",\n  ")
	}
	encoder := json.NewEncoder(&l.text)
	encoder.SetIndent("  ", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	l.text.Truncate(l.text.Len() - len("\n"))
	return nil
}

// flush prints the items so far. It returns EPIPE once the reader has had enough, as head does.
func (l *listing) flush() error {
	if l.text.Len() == 0 {
		return nil
	}
	defer l.text.Reset()
	l.ui.clear()
	_, err := l.text.WriteTo(os.Stdout)
	return err
}

// end closes a list, which must have an item.
func (l *listing) end() error {
	if l.ui.json {
		l.text.WriteString("\n]\n")
	}
	return unlessUnread(l.flush())
}
