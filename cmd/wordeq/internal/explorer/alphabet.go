package explorer

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

const (
	byName       = "name"  // the key of the order from A to Z
	otherInitial = "Other" // for digits, signs and scripts with no capitals
	maxGuides    = 30
)

// alphabeticalIndex leads to any name in two clicks: on its letter, and on the first name of its page.
type alphabeticalIndex struct {
	Letters []string
	Guides  []guide // of the chosen letter
}

type guide struct {
	Page int
	Name string
}

func (x *explorer) columnsByName() []int32 {
	columns, keys := x.listedColumns(), make([][]byte, len(x.Columns))
	collator, buffer := collate.New(language.Und, collate.Numeric), &collate.Buffer{}
	for _, j := range columns {
		keys[j] = collator.KeyFromString(buffer, x.name(int(j), 0))
	}
	slices.SortStableFunc(columns, func(a, b int32) int { return bytes.Compare(keys[a], keys[b]) })
	return columns
}

// columnInitials returns the first letter of each column's name, as a capital with no accent.
func (x *explorer) columnInitials() []string {
	initials := make([]string, len(x.Columns))
	for j := range initials {
		initial, _ := utf8.DecodeRuneInString(norm.NFKD.String(x.name(j, 0)))
		if initial = unicode.ToUpper(initial); unicode.IsUpper(initial) {
			initials[j] = string(initial)
		} else {
			initials[j] = otherInitial
		}
	}
	return initials
}

// alphabeticalIndex takes columns from A to Z. It keeps those that start with a letter, or all for "".
func (x *explorer) alphabeticalIndex(columns []int32, letter string) (kept []int32, index alphabeticalIndex) {
	initials, seen := x.initials(), map[string]bool{}
	for _, j := range columns {
		if !seen[initials[j]] {
			seen[initials[j]], index.Letters = true, append(index.Letters, initials[j])
		}
		if letter == "" || initials[j] == letter {
			kept = append(kept, j)
		}
	}
	if letter != "" && len(kept) > perPage {
		stride := perPage * (len(kept)/perPage/maxGuides + 1)
		for i := 0; i < len(kept); i += stride {
			index.Guides = append(index.Guides, guide{i/perPage + 1, x.name(int(kept[i]), 0)})
		}
	}
	return kept, index
}
