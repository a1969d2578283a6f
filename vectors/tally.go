package vectors

import (
	"fmt"
	"slices"
	"strings"
)

// tally counts the odd rows of a file.
type tally struct {
	seen                       map[string]struct{} // nil if every row is to be kept
	rows, kept                 int
	wordless, repeated, spaced oddity
}

type oddity struct{ count, first int }

func (o *oddity) add(place int) {
	if o.count++; o.count == 1 {
		o.first = place
	}
}

// count reports whether to keep a row.
func (t *tally) count(word string, place int) bool {
	t.rows++
	if t.seen != nil {
		if word == "" {
			t.wordless.add(place)
			return false
		}
		if t.seen[word] = struct{}{}; len(t.seen) == t.kept {
			t.repeated.add(place)
			return false
		}
		if strings.ContainsAny(word, " \t") {
			t.spaced.add(place)
		}
	}
	t.kept++
	return true
}

func (t *tally) notices(f format, wholeFile bool) []string {
	notices := slices.Clone(f.remarks)
	if wholeFile && f.promised != noHeader && f.promised != t.rows {
		notices = append(notices, fmt.Sprintf("the header says %d words, but the file has %d", f.promised, t.rows))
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
			notices = append(notices, fmt.Sprintf("%s: %d, the first on %s %d", kind.text, kind.count, f.unit, kind.first))
		}
	}
	return notices
}
