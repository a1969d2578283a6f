package basis

import (
	"bytes"
	_ "embed"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"

	"github.com/wordeq/wordeq/internal/spelling"
)

const (
	// Coverage is judged on this many frequent words, which any dictionary of the language has.
	coverageSample = 5000
	leastCoverage  = 0.6
)

// Lexicon gives words their parts of speech.
type Lexicon struct {
	tags    map[string]tag
	folded  func() map[string]tag // by lower-case spelling: the most frequent word that has it
	english bool
}

type tag struct {
	pos    string // a Universal Dependencies tag; "" for an unknown word
	rank   int32  // 1 for the most frequent word
	listed bool   // in the dictionary
}

func newLexicon(tags map[string]tag, english bool) *Lexicon {
	return &Lexicon{tags: tags, english: english, folded: sync.OnceValue(func() map[string]tag {
		folded := make(map[string]tag, len(tags))
		for word, t := range tags {
			word = strings.ToLower(word)
			if other, taken := folded[word]; !taken || t.rank < other.rank {
				folded[word] = t
			}
		}
		return folded
	})}
}

//go:embed lexicon.tsv.gz
var packedEnglish []byte

// english returns the table that scripts/make_data.py wrote.
var english = sync.OnceValue(func() *Lexicon {
	text := unzip(packedEnglish)
	tags := make(map[string]tag, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		word, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		pos, _, unlisted := strings.Cut(rest, "\t")
		tags[word] = tag{pos, int32(len(tags) + 1), !unlisted}
	}
	return newLexicon(tags, true)
})

func unzip(packed []byte) string {
	var text strings.Builder
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		_, err = io.Copy(&text, unzipped)
	}
	if err != nil {
		panic("the embedded lexicon is damaged: " + err.Error())
	}
	return text.String()
}

// lookup returns a way to tag these words. In an uncased vocabulary, paris stands for Paris.
func (l *Lexicon) lookup(words []string) map[string]tag {
	if IsCased(words) {
		return l.tags
	}
	return l.folded()
}

// checkCoverage returns ErrNotEnglish if the dictionary lacks too many of the most frequent words.
func (l *Lexicon) checkCoverage(words []string) error {
	table := l.lookup(words)
	sampled, listed := 0, 0
	for _, word := range words {
		if sampled < coverageSample && isWord(word) {
			sampled++
			if table[word].listed {
				listed++
			}
		}
	}
	if float64(listed) < leastCoverage*float64(sampled) {
		return fmt.Errorf("%w: only %d of the first %d are in the dictionary", ErrNotEnglish, listed, sampled)
	}
	return nil
}

// prefersSmall reports whether a word would have an atom in small letters, by the lexicon's ranks.
func (l *Lexicon) prefersSmall(word string) bool {
	small, own := l.tags[strings.ToLower(word)].rank, l.tags[word].rank
	return small > 0 && (own == 0 || small < max(mostRowRatio*own, commonRows))
}

// allowsAtom reports whether a word would make a readable dimension.
func (l *Lexicon) allowsAtom(word string, t tag) bool {
	if !t.listed || t.pos != "NOUN" && t.pos != "VERB" && t.pos != "ADJ" {
		return false
	}
	if l.english {
		return len(word) > 1 && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) })
	}
	return isWord(word)
}

// isWord tells words from punctuation, numbers and markup such as </s>.
func isWord(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return unicode.IsLetter(first)
}

// IsCased reports whether a vocabulary has more capitals than a few tokens such as UNK.
func IsCased(words []string) bool {
	return count(words, spelling.IsCapitalised) > len(words)/100
}
