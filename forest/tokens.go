package forest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

const (
	// Rare stands for every word that is seen too seldom.
	Rare = "#rare#"
	// Number stands for every number.
	Number = "#number#"

	// A run of letters of more bytes than this is no word, and counts as Rare.
	longestWord = 100
	// Text goes to the cores in pieces of this many bytes. Larger ones repeat fewer words to merge.
	pieceSize = 1 << 22
	// lineEnd is the token that no window reaches across.
	lineEnd = -1
)

var errBinary = errors.New("this is binary data, not text; a corpus is plain or compressed UTF-8 text")

// nextPiece returns text that ends between two words, however long its line, and io.EOF after the last.
func nextPiece(text *bufio.Reader) ([]byte, error) {
	piece, err := text.Peek(text.Size())
	if err != nil && (!errors.Is(err, io.EOF) || len(piece) == 0) {
		return nil, err
	}
	if end := bytes.LastIndexFunc(piece, endsWord); err == nil && end > 0 {
		piece = piece[:end]
	}
	piece = bytes.Clone(piece)
	_, err = text.Discard(len(piece))
	return piece, err
}

func endsWord(r rune) bool { return unicode.IsSpace(r) || r == '。' }

// lexicon numbers words in the order in which they first come.
type lexicon struct {
	ids   map[string]int32
	words []string
}

func (l *lexicon) id(word []byte) int32 {
	id, known := l.ids[string(word)]
	if !known {
		id, l.words = int32(len(l.words)), append(l.words, string(word))
		l.ids[l.words[id]] = id
	}
	return id
}

// tokenised is a piece of text as the numbers of its own lexicon.
type tokenised struct {
	lexicon
	tokens  []int32
	invalid int // bytes that are not UTF-8
}

// tokenise splits text into runs of letters and digits. A number may hold points and commas.
func tokenise(text []byte, cased bool) (*tokenised, error) {
	text = norm.NFC.Bytes(text) // é is one letter, however it was typed
	t := &tokenised{lexicon: lexicon{ids: make(map[string]int32, len(text)/100)}, tokens: make([]int32, 0, len(text)/5)}
	var word []byte
	hasLetter, controls := false, 0
	endWord := func() {
		switch {
		case len(word) == 0:
			return
		case !hasLetter:
			word = append(word[:0], Number...)
		case len(word) > longestWord:
			word = append(word[:0], Rare...)
		}
		t.tokens, word, hasLetter = append(t.tokens, t.id(word)), word[:0], false
	}
	var size int
	for i := 0; i < len(text); i += size {
		size = 1
		if 'a' <= text[i] && text[i] <= 'z' { // most of most corpora
			word, hasLetter = append(word, text[i]), true
			continue
		}
		var r rune
		r, size = utf8.DecodeRune(text[i:])
		if r == utf8.RuneError && size == 1 {
			r, t.invalid = charmap.Windows1252.DecodeByte(text[i]), t.invalid+1
		}
		switch {
		case r == ' ':
			endWord()
		case unicode.IsLetter(r) || len(word) > 0 && r > unicode.MaxLatin1 && unicode.IsMark(r):
			if !cased {
				r = unicode.ToLower(r)
			}
			word, hasLetter = utf8.AppendRune(word, r), true
		case unicode.IsDigit(r):
			word = utf8.AppendRune(word, r)
		case (r == '.' || r == ',') && len(word) > 0 && !hasLetter && i+1 < len(text) && unicode.IsDigit(rune(text[i+1])):
		case r == '\n' || r == '\r':
			endWord()
			t.tokens = append(t.tokens, lineEnd)
		default:
			endWord()
			if r < ' ' && !unicode.IsSpace(r) {
				controls++
			}
		}
	}
	endWord()
	if controls > 1+len(text)/100 { // a tenth of random bytes are
		return nil, errBinary
	}
	return t, nil
}
