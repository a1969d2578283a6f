package basis

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

var universalTags = strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X SPACE")

func isTag(cell string) bool { return slices.Contains(universalTags, strings.ToUpper(cell)) }

var tagList = textfile.Format{
	Row:    "a word and a Universal Dependencies tag, such as NOUN, VERB or ADJ",
	Roles:  map[string]*regexp.Regexp{"word": textfile.WordHeader, "tag": textfile.Header(`u?pos( tag)?|tag|part of speech`)},
	Names:  2,
	Values: func(*textfile.Table, int) func(string) bool { return isTag },
}

// ReadLexicon reads a table of words and their Universal Dependencies tags. Of a repeated word it
// keeps the first tag. Choices such as "word=2" and "tag=upos" give columns their roles.
// Notice, which may be nil, is told of lines that are passed over.
func ReadLexicon(ctx context.Context, path string, notice func(string), choices ...string) (*Lexicon, error) {
	format := tagList
	format.Notice = notice
	return textfile.Read(ctx, path, func(text string) (*Lexicon, error) { return textfile.Parse(text, format, choices, readTags) })
}

func readTags(t *textfile.Table) (*Lexicon, error) {
	pos, err := t.One("tag", t.Find("tag", func(column int) bool { return t.Share(column, isTag) >= 0.5 }))
	if err != nil {
		return nil, err
	}
	word, err := t.WordColumn()
	if err != nil {
		return nil, err
	}
	l := newLexicon(make(map[string]tag, len(t.Rows)), false)
	return l, t.Each(func(r textfile.Row) error {
		if !l.add(r.Cell(word), r.Cell(pos)) {
			return textfile.ErrRow
		}
		return nil
	})
}

// UnmarshalJSON reads a list of pairs of a word and its tag, the most frequent word first.
func (l *Lexicon) UnmarshalJSON(text []byte) error {
	var pairs [][2]string
	err := json.Unmarshal(text, &pairs)
	*l = *newLexicon(make(map[string]tag, len(pairs)), false)
	for _, pair := range pairs {
		if !l.add(pair[0], pair[1]) {
			return fmt.Errorf("%.40q is not a Universal Dependencies tag, such as NOUN, VERB or ADJ", pair[1])
		}
	}
	return err
}

// add gives a word its first tag, and reports whether pos is a tag at all.
func (l *Lexicon) add(word, pos string) bool {
	if _, repeat := l.tags[word]; !repeat {
		l.tags[word] = tag{pos: strings.ToUpper(pos), rank: int32(len(l.tags) + 1), listed: true}
	}
	return isTag(pos)
}

// ReadFrequencies reads a table of words and their counts or ranks, or else words alone, the most
// frequent first. Of a repeated word it keeps the highest. Choices such as "rank=1" give columns their roles.
// Notice, which may be nil, is told of lines that are passed over.
func ReadFrequencies(ctx context.Context, path string, notice func(string), choices ...string) (Frequencies, error) {
	format := textfile.WordList
	format.Row = "a word and its count"
	format.Notice = notice
	return textfile.Read(ctx, path, func(text string) (Frequencies, error) {
		f, err := textfile.Parse(text, format, choices, readCounts)
		if !textfile.IsNoTable(err) {
			return f, err
		}
		words, err := textfile.ParseList(text, notice, choices...)
		f = Frequencies{}
		for i, word := range slices.Backward(words) {
			f[word] = -float64(i)
		}
		return f, err
	})
}

func readCounts(t *textfile.Table) (Frequencies, error) {
	word, err := t.WordColumn()
	if err != nil {
		return nil, err
	}
	role, columns := "count", t.Find("count", t.Numbers)
	if t.Named("count") == nil && t.Named("rank") != nil {
		role, columns = "rank", t.Named("rank")
	}
	stated := t.Named(role) != nil
	if len(columns) > 1 && t.HoldsIDs(columns[0]) && !stated {
		columns = columns[1:] // row numbers
	}
	column, err := t.One(role, columns)
	if err != nil {
		return nil, err
	}
	numbers := t.Counts(column)
	if !stated && textfile.CountsUp(numbers) { // they number the lines
		role, stated = "rank", true
	}
	f, row := make(Frequencies, len(t.Rows)), -1
	err = t.Each(func(r textfile.Row) error {
		row++
		x := numbers[row]
		if role == "rank" {
			x = -x
		}
		if math.IsNaN(x) {
			return textfile.ErrRow
		} else if count, repeat := f[r.Cell(word)]; !repeat || x > count {
			f[r.Cell(word)] = x
		}
		return nil
	})
	if err == nil && !stated && !t.Falls(column) && (t.HoldsIDs(column) || f.putsRareWordsFirst()) {
		err = textfile.Ambiguous(t.Reading("count", column), t.Reading("rank", column))
	}
	return f, err
}

// putsRareWordsFirst reports whether the words seem to get rarer as their numbers rise, as they do with ranks.
func (f Frequencies) putsRareWordsFirst() bool {
	return ByFrequency(slices.SortedFunc(maps.Keys(f), func(a, b string) int { return cmp.Or(cmp.Compare(f[a], f[b]), cmp.Compare(a, b)) }))
}
