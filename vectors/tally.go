package vectors

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/textfile"
)

// tally counts the odd rows of a file.
type tally struct {
	seen                       wordSet
	kept                       int
	wordless, repeated, spaced oddity
	lastWord                   string
}

type oddity struct{ count, first int }

func (o *oddity) add(place int) {
	o.count++
	o.first = cmp.Or(o.first, place) // lines and records count from 1
}

// examined is a piece with all that can be known of its words apart from the other pieces.
type examined struct {
	parsed
	fingerprints []fingerprint // nil if every row is to be kept
	spaced       []bool
}

func examine(p parsed, f format) examined {
	if i := slices.IndexFunc(p.Words, func(word string) bool { return len(word) > maxWord }); i >= 0 {
		p.Words, p.err = p.Words[:i], fmt.Errorf("%s %d: %w", f.unit, p.places[i], errLongWord)
	}
	if f.ifPadded != nil && len(p.Words) > 0 && p.places[0] == 0 && simd.Norm(p.Vectors.Row(0)) == 0 {
		p.Words, p.err = nil, f.ifPadded
	}
	if f.exact {
		return examined{parsed: p}
	}
	e := examined{parsed: p, fingerprints: make([]fingerprint, len(p.Words)), spaced: make([]bool, len(p.Words))}
	for i, word := range p.Words {
		e.fingerprints[i] = fingerprintOf(word)
		e.spaced[i] = !f.table && (strings.Contains(word, " ") || strings.Contains(word, "\t"))
	}
	return e
}

// sift moves the rows to keep to the start of a piece, and counts them. A limit of 0 is none.
func (t *tally) sift(p examined, limit, promised int) (kept int) {
	room := cmp.Or(limit, math.MaxInt) - t.kept
	t.seen.reserve(len(p.fingerprints), promised)
	t.seen.prefetch(p.fingerprints)
	for i := 0; i < len(p.Words) && kept < room; i++ {
		switch {
		case p.fingerprints == nil:
		case p.Words[i] == "":
			t.wordless.add(p.places[i])
			continue
		case !t.seen.add(p.fingerprints[i]):
			t.repeated.add(p.places[i])
			continue
		case p.spaced[i]:
			t.spaced.add(p.places[i])
		}
		if kept != i {
			p.Words[kept] = p.Words[i]
			copy(p.Vectors.Row(kept), p.Vectors.Row(i))
		}
		kept++
	}
	t.kept += kept
	if kept > 0 {
		t.lastWord = p.Words[kept-1]
	}
	return kept
}

var totalName = textfile.Header(`(grand )?totals?|sum|mean|average`)

func (t *tally) notices(f format, wholeFile bool) []string {
	notices := slices.Clone(f.remarks)
	if rows := t.kept + t.wordless.count + t.repeated.count; wholeFile && f.promised != noHeader && f.promised != rows {
		notices = append(notices, fmt.Sprintf("the header says %d words, but the file has %d", f.promised, rows))
	}
	if wholeFile && f.table && totalName.MatchString(t.lastWord) {
		notices = append(notices, fmt.Sprintf("the last row, %q, is read as a word; remove it if it sums up the others", t.lastWord))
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
