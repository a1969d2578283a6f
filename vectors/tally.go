package vectors

import (
	"fmt"
	"strings"
)

// tally counts the odd rows of a file.
type tally struct {
	rows                       int
	wordless, repeated, spaced oddity
}

type oddity struct{ count, firstLine int }

func (o *oddity) add(line int) {
	if o.count++; o.count == 1 {
		o.firstLine = line
	}
}

// count reports whether to keep a row, and if so adds its word to seen.
func (t *tally) count(word string, line int, seen map[string]struct{}) bool {
	t.rows++
	if word == "" {
		t.wordless.add(line)
		return false
	}
	if _, repeat := seen[word]; repeat {
		t.repeated.add(line)
		return false
	}
	if strings.ContainsAny(word, " \t") {
		t.spaced.add(line)
	}
	seen[word] = struct{}{}
	return true
}

func (t *tally) notices(l layout, wholeFile bool) (notices []string) {
	if l.titled {
		notices = append(notices, fmt.Sprintf("skipped the text above the header on line %d", l.firstLine-1))
	}
	if wholeFile && l.promised != noHeader && l.promised != t.rows {
		notices = append(notices, fmt.Sprintf("the header says %d words, but the file has %d", l.promised, t.rows))
	}
	for _, kind := range []struct {
		oddity
		text string
	}{
		{t.wordless, "rows skipped for having no word"},
		{t.repeated, "rows skipped for repeating an earlier word"},
		{t.spaced, "words that hold a space"},
	} {
		if kind.count > 0 {
			notices = append(notices, fmt.Sprintf("%s: %d, the first on line %d", kind.text, kind.count, kind.firstLine))
		}
	}
	return notices
}
