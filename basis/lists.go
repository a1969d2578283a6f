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
		words, counts, err := parseCounts(textfile.Lines(text))
		f := make(Frequencies, len(words))
		for i, word := range words {
			if count, repeat := f[word]; !repeat || counts[i] > count {
				f[word] = counts[i]
			}
		}
		return f, err
	})
}

func parseCounts(lines []string) (words []string, counts []float64, err error) {
	entries, err := textfile.Pairs(lines, "its count", func(cell string) (string, bool) {
		return cell, wholeNumber.MatchString(cell) || !math.IsNaN(parseDecimal(cell))
	})
	// 12.000 is twelve thousand only among whole numbers.
	parse := parseWhole
	if slices.ContainsFunc(entries, func(e textfile.Entry[string]) bool { return !wholeNumber.MatchString(e.Value) }) {
		parse = parseDecimal
	}
	for _, e := range entries {
		words, counts = append(words, e.Word), append(counts, parse(e.Value))
	}
	if errors.Is(err, textfile.ErrOneColumn) {
		words, err = textfile.Words(lines), nil
	} else if !areRanks(counts) {
		return words, counts, err
	}
	counts = make([]float64, len(words))
	for i := range counts {
		counts[i] = -float64(i)
	}
	return words, counts, err
}

// areRanks knows a column of ranks or ids by its running from 0 or 1, as counts never do.
func areRanks(column []float64) bool {
	for i, x := range column {
		if x != column[0]+float64(i) {
			return false
		}
	}
	return len(column) > 0 && (column[0] == 0 || column[0] == 1)
}

var wholeNumber = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})+)$`)

func parseWhole(cell string) float64 {
	return parseDecimal(strings.Join(strings.FieldsFunc(cell, func(r rune) bool { return r < '0' || r > '9' }), ""))
}

// parseDecimal takes a point or a comma, and returns NaN for anything but a finite number.
func parseDecimal(cell string) float64 {
	x, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	if err != nil || math.IsInf(x, 0) {
		return math.NaN()
	}
	return x
}
