package vectors

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/internal/textfile"
)

// vocabulary is the names of a matrix's rows.
type vocabulary struct {
	path    string
	names   []string
	notices []string // from reading the file

	// A tokenizer's file gives each token its row, so the matrix need not end where it does.
	tokenizer bool
	unused    []int // the ids that no token has, in order

	exact  bool // the names are from no file, so none is a heading or a blank line
	padded bool // the user's limit says that any rows past the names are padding
}

// slack is by how many rows, 2%, a table of tokens may differ from its tokenizer. Models pad their
// tables to a round size, and tokenizers list a few tokens for other kinds of input.
func slack(rows int) int { return rows / 50 }

// rowName names a row that has no word.
func rowName(row int) string { return fmt.Sprintf("<row_%d>", row) }

// newVocabulary spells a tokenizer's tokens, and the added ones, which are plain text.
func newVocabulary(byID, added map[int]string, notationOf func(tokens []string) notation) (*vocabulary, error) {
	maps.Copy(byID, added)
	count := 0
	for id := range byID {
		if id < 0 || id > 2*len(byID) {
			return nil, fmt.Errorf("the ids of %d tokens cannot be rows, since they are not all from 0 to about %[1]d", len(byID))
		}
		count = max(count, id+1)
	}
	v := &vocabulary{tokenizer: true}
	tokens, plain := make([]string, count), map[int]bool{}
	for id := range tokens {
		token, used := byID[id]
		if !used {
			token = rowName(id)
			v.unused = append(v.unused, id)
		}
		if _, isAdded := added[id]; isAdded || !used {
			plain[id] = true
		}
		tokens[id] = token
	}
	v.names = notationOf(tokens).spell(tokens, plain)
	return v, nil
}

// fit returns the names for a matrix, and whether they suit it. They are fewer than its rows if
// the last rows are padding. The notices say what did not match.
func (v *vocabulary) fit(rows int) (names, notices []string, ok bool) {
	if v.exact {
		return v.names, nil, len(v.names) == rows
	}
	names = v.names
	if !v.tokenizer {
		names = textfile.FitNames(names, rows)
		for _, text := range v.notices {
			notices = append(notices, v.path+": "+text)
		}
		return names, notices, len(names) == rows
	}
	if v.countsFromOne(rows) {
		return names[1:], []string{fmt.Sprintf("the ids of %s go from 1 to %d, so id 1 names the first row", v.path, rows)}, true
	}
	unused, _ := slices.BinarySearch(v.unused, rows)
	misfits := unused + max(len(names)-rows, rows-len(names))
	if unused > 0 {
		notices = append(notices, fmt.Sprintf("rows that no token of %s has: %d, the first named %s", v.path, unused, names[v.unused[0]]))
		if v.unused[0] == 0 {
			misfits-- // Keras keeps id 0 for padding, however few the tokens
		}
	}
	switch {
	case len(names) < rows:
		notices = append(notices, fmt.Sprintf("rows left out as padding, past the last token of %s: %d", v.path, rows-len(names)))
	case len(names) > rows:
		notices = append(notices, fmt.Sprintf("tokens of %s left out for having no row: %d, the first %.40q", v.path, len(names)-rows, names[rows]))
	}
	return names[:min(len(names), rows)], notices, misfits <= slack(rows)
}

// countsFromOne reports whether the ids go from 1 to the number of rows.
func (v *vocabulary) countsFromOne(rows int) bool {
	return len(v.names) == rows+1 && (slices.Equal(v.unused, []int{0}) || !v.tokenizer && v.names[0] == "")
}

// miscount returns the error for a matrix that the names do not fit.
func (v *vocabulary) miscount(rows, cols int) error {
	e := &NamesError{Path: v.path, Names: len(v.names), Rows: rows, Cols: cols}
	switch extra := e.Names - rows; {
	case len(v.unused) > 1 || len(v.unused) == 1 && v.unused[0] > 0:
		e.Names -= len(v.unused)
		e.cause = fmt.Sprintf("; nothing names row %d", v.unused[0])
	case len(v.notices) > 0:
		e.cause = "; " + v.notices[0]
	case e.Names == cols:
		e.cause = ", as many as the columns; a vector must be a row"
	case extra > 0 && extra <= 3 && !v.tokenizer:
		e.cause = fmt.Sprintf("; if %.40q is a heading, remove it", v.names[0])
	}
	return e
}

func (v *vocabulary) fits(rows int) bool {
	_, _, ok := v.fit(rows)
	return ok
}

// readVocabulary reads a file of names. The tokens in added, by id, complete a tokenizer's.
func readVocabulary(ctx context.Context, path string, added map[int]string, columns []string) (*vocabulary, error) {
	v, err := textfile.Read(ctx, path, func(text string) (*vocabulary, error) { return parseVocabulary(text, added, columns) })
	if errors.Is(err, textfile.ErrBinary) { // the ids of SentencePiece are not always the model's: XLM-R's are all one less
		return nil, fmt.Errorf("%w, or for a SentencePiece model use its .vocab file or the checkpoint's tokenizer.json", err)
	} else if err != nil {
		return nil, err
	}
	v.path = path
	return v, nil
}

var (
	// A list of words may start with a bracket too, as BERT's does with [PAD].
	jsonStart = regexp.MustCompile(`^\s*(\{\s*"[^\n]*"\s*:|\[\s*"[^\n]*"\s*,|\[\s*"[^\n]*"\s*\]\s*$)`)
	// SentencePiece's .vocab starts with a special token, whose score is 0.
	scoredStart = regexp.MustCompile(`^[<\[]\w+[>\]]\t-?0(\.0)?\r?\n`)
	// BERT's vocab.txt starts with a special token too, and has one for unknown words.
	wordPieceStart = regexp.MustCompile(`^[<\[]\w+[>\]]\r?\n`)
)

// parseVocabulary reads JSON, the text that tokenizers save, or a list of names.
func parseVocabulary(text string, added map[int]string, columns []string) (v *vocabulary, err error) {
	switch {
	case jsonStart.MatchString(text):
		return parseJSON([]byte(text), added)
	case scoredStart.MatchString(text) && strings.Contains(text, "\n"+sentencePieceSpace):
		return newVocabulary(tokenLines(text, "\t"), added, func([]string) notation {
			return notation{space: sentencePieceSpace, byteFallback: true}
		})
	case tiktokenStart.MatchString(text):
		return parseTiktoken(text, added)
	case isWordPieces(text):
		return newVocabulary(tokenLines(text, ""), added, func([]string) notation { return notation{prefix: spelling.FragmentMark} })
	}
	v = &vocabulary{}
	v.names, err = textfile.ParseNames(text, func(text string) { v.notices = append(v.notices, text) }, columns...)
	return v, err
}

// isWordPieces leaves a file with blank lines to be read as any list, since they may be no tokens.
func isWordPieces(text string) bool {
	text = strings.TrimRight(text, "\r\n")
	return wordPieceStart.MatchString(text) && strings.Contains(text, "[UNK]") && strings.Contains(text, "\n"+spelling.FragmentMark) &&
		!strings.Contains(text, "\n\n") && !strings.Contains(text, "\n\r\n")
}

// tokenLines returns the token on each line, which is all that stands before any last separator.
func tokenLines(text, separator string) map[int]string {
	byID := map[int]string{}
	for line := range strings.Lines(strings.TrimRight(text, "\r\n")) {
		line = strings.TrimRight(line, " \t\r\n")
		if end := strings.LastIndex(line, separator); end >= 0 {
			line = line[:end]
		}
		byID[len(byID)] = line
	}
	return byID
}
