package basis

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

var universalTags = strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X SPACE")

func isTag(cell string) bool { return slices.Contains(universalTags, strings.ToUpper(cell)) }

var tagList = textfile.Format{
	Row:   "a word and a Universal Dependencies tag, such as NOUN, VERB or ADJ",
	Roles: map[string]*regexp.Regexp{"word": textfile.WordHeader, "tag": textfile.Header(`u?pos( tag)?|tag|part of speech`)},
	Names: 2, Free: "word",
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
	pos, err := t.One("tag", t.Find("tag", func(column int) bool { return column != t.Joined && t.Share(column, isTag) >= 0.5 }))
	if err != nil {
		return nil, err
	}
	word, err := t.WordColumn()
	if err != nil {
		return nil, err
	}
	tags := make(map[string]tag, len(t.Rows))
	err = t.Each(func(r textfile.Row) error {
		if !isTag(r.Cell(pos)) {
			return textfile.ErrRow
		}
		if _, repeat := tags[r.Cell(word)]; !repeat {
			tags[r.Cell(word)] = tag{pos: strings.ToUpper(r.Cell(pos)), rank: int32(len(tags) + 1), listed: true}
		}
		return nil
	})
	return newLexicon(tags, false), err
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
		list, err := textfile.ParseList(text, choices...)
		list.NoteHeader(notice)
		f = Frequencies{}
		for i, word := range slices.Backward(list.Words(nil)) {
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
	if len(columns) > 1 && t.Counting(columns[0]) && !stated {
		columns = columns[1:] // row numbers
	}
	column, err := t.One(role, columns)
	if err != nil {
		return nil, err
	}
	// 12.000 is twelve thousand only among whole numbers.
	whole := t.Share(column, func(cell string) bool { return strings.ContainsAny(cell, ".,") && !textfile.IsGrouped(cell) }) == 0
	entries := make([]numberedWord, 0, len(t.Rows))
	err = t.Each(func(r textfile.Row) error {
		cell := r.Cell(column)
		if whole && textfile.IsGrouped(cell) {
			cell = ungroup.Replace(cell)
		}
		x, ok := textfile.Number(cell)
		if !ok {
			return textfile.ErrRow
		}
		entries = append(entries, numberedWord{r.Cell(word), x})
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !stated {
		role = countOrRank(entries, t.Counting(column))
		if role == "" {
			return nil, textfile.Ambiguous(t.Reading("count", column), t.Reading("rank", column))
		}
	}
	f := make(Frequencies, len(entries))
	for _, e := range entries {
		if role == "rank" {
			e.number = -e.number
		}
		if count, repeat := f[e.word]; !repeat || e.number > count {
			f[e.word] = e.number
		}
	}
	return f, nil
}

var ungroup = strings.NewReplacer(",", "", ".", "", "'", "", " ", "", "\u00a0", "", "\u202f", "")

type numberedWord struct {
	word   string
	number float64
}

// countOrRank tells what the numbers of a list are by the order that they put its words in, and by
// whether they are counting numbers, 1 to n. It returns "" if they could be either.
func countOrRank(entries []numberedWord, counting bool) string {
	rising := func(a, b numberedWord) int { return cmp.Compare(a.number, b.number) }
	falling := func(a, b numberedWord) int { return rising(b, a) }
	ordersWords := func(order func(a, b numberedWord) int) bool {
		var words []string
		for _, e := range slices.SortedStableFunc(slices.Values(entries), order) {
			words = append(words, e.word)
		}
		return ByFrequency(words)
	}
	switch {
	case ordersWords(falling) || slices.IsSortedFunc(entries, falling) && !ordersWords(rising):
		return "count"
	case counting && (slices.IsSortedFunc(entries, rising) || ordersWords(rising)):
		return "rank"
	case counting || ordersWords(rising):
		return ""
	}
	return "count"
}
