package basis

import (
	"context"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

var universalTags = strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X SPACE")

// ReadLexicon reads a word and its Universal Dependencies tag from each line of a file, split
// by a tab, spaces, a comma or a semicolon. Of a repeated word it keeps the first tag.
func ReadLexicon(ctx context.Context, path string) (*Lexicon, error) {
	return textfile.Read(ctx, path, func(text string) (*Lexicon, error) {
		entries, err := textfile.Pairs(textfile.Lines(text), "a Universal Dependencies tag, such as NOUN, VERB or ADJ", func(cell string) (string, bool) {
			pos := strings.ToUpper(cell)
			return pos, slices.Contains(universalTags, pos)
		})
		tags := make(map[string]tag, len(entries))
		for i, e := range slices.Backward(entries) {
			tags[e.Word] = tag{e.Value, int32(i + 1), true}
		}
		return newLexicon(tags, false), err
	})
}

// ReadFrequencies reads a word and its count from each line of a file, in either order, or else
// a word alone, the most frequent first. Of a repeated word it keeps the highest.
func ReadFrequencies(ctx context.Context, path string) (Frequencies, error) {
	return textfile.Read(ctx, path, func(text string) (Frequencies, error) {
		lines := textfile.Lines(text)
		entries, err := textfile.Pairs(lines, "its count", parseCount)
		if errors.Is(err, textfile.ErrOneColumn) {
			entries, err = nil, nil
			for i, word := range textfile.Words(lines) {
				entries = append(entries, textfile.Entry[float64]{Word: word, Value: -float64(i)})
			}
		}
		if areRanks(entries) {
			for i := range entries {
				entries[i].Value *= -1
			}
		}
		f := make(Frequencies, len(entries))
		for _, e := range entries {
			if count, repeat := f[e.Word]; !repeat || e.Value > count {
				f[e.Word] = e.Value
			}
		}
		return f, err
	})
}

// areRanks knows a column of ranks or ids by its running from 0 or 1, as counts never do.
func areRanks(entries []textfile.Entry[float64]) bool {
	for i, e := range entries {
		if e.Value != entries[0].Value+float64(i) {
			return false
		}
	}
	return len(entries) > 0 && (entries[0].Value == 0 || entries[0].Value == 1)
}

// 1.234 is left out: it could be either, and then so are its neighbours.
var groupedDigits = regexp.MustCompile(`^[1-9]\d{0,2}([,' \x{a0}\x{202f}]\d{3})+$`)

// parseCount also takes grouped digits and a decimal comma.
func parseCount(cell string) (float64, bool) {
	if groupedDigits.MatchString(cell) {
		cell = strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return r < '0' || r > '9' }), "")
	}
	count, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return count, err == nil && math.Abs(count) <= math.MaxFloat64
}
