// Package textfile reads text as users store it: wrapped in any way that package unpack knows,
// in UTF-8 or, with a byte-order mark, UTF-16. Bytes that are not valid UTF-8 pass through.
//
// It also holds the one rule for lists, sets and tables. A header names the roles of the columns. Without
// one, a column has one role in the whole file, and two possible readings are an [AmbiguousError].
package textfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wordeq/wordeq/internal/unpack"
)

// maxSize is the most bytes that Read takes: 3 million lines of 170 bytes.
const maxSize = 1 << 29

// The errors of Read.
var (
	ErrEmpty   = errors.New("the file is empty") // but for white space
	ErrBinary  = errors.New("this is binary data, not a list; save it as UTF-8 text")
	errTooLong = fmt.Errorf("a list is limited to %d bytes", maxSize)
)

// Decode returns the text of r in UTF-8, less any byte-order mark.
func Decode(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Read gives the whole text of a list to parse, and names the file in any error.
func Read[T any](ctx context.Context, path string, parse func(text string) (T, error)) (result T, err error) {
	err = unpack.Read(ctx, path, func(file *unpack.File) error {
		text, err := readAll(file)
		if err = cmp.Or(err, checkText(text)); err == nil {
			result, err = parse(text)
		}
		return err
	})
	return result, err
}

func checkText(text string) error {
	switch {
	case strings.Trim(text, " \t\r\n") == "":
		return ErrEmpty
	case strings.Count(text, "\x00") > 1+len(text)/1000: // a vocabulary may hold a few
		return ErrBinary
	}
	return nil
}

// readAll joins the text only once it has ended, so that one past the limit never takes more memory than that.
func readAll(file *unpack.File) (string, error) {
	if plain := file.Rest(); plain != nil && plain.Size() > maxSize {
		return "", errTooLong
	}
	var pieces []string
	r, buffer := Decode(file), make([]byte, 1<<16)
	for size := 0; size <= maxSize; {
		n, err := r.Read(buffer)
		pieces = append(pieces, string(buffer[:n]))
		size += n
		if err == io.EOF && size <= maxSize {
			return strings.Join(pieces, ""), nil
		}
		if err != nil && err != io.EOF {
			return "", err
		}
	}
	return "", errTooLong
}

// Lines splits text at LF, CRLF or, where there is neither, CR. It trims spaces and tabs.
func Lines(text string) []string {
	lines := strings.Split(strings.TrimRight(withLineFeeds(text), " \t\r\n"), "\n")
	for i, line := range lines {
		lines[i] = Trim(line)
	}
	return lines
}

func withLineFeeds(text string) string {
	if strings.Contains(text, "\n") {
		return text
	}
	return strings.ReplaceAll(text, "\r", "\n")
}
