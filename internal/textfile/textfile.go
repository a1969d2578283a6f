// Package textfile reads text as users store it: wrapped in any way that package unpack knows,
// in UTF-8 or, with a byte-order mark, UTF-16. Bytes that are not valid UTF-8 pass through.
package textfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/wordeq/wordeq/internal/unpack"
)

// MaxSize is the most bytes that Read takes: 3 million lines of 170 bytes.
const MaxSize = 1 << 29

// Decode returns the text of r in UTF-8, less any byte-order mark.
func Decode(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Read gives the whole text of a list to parse, and names the file in any error.
func Read[T any](ctx context.Context, path string, parse func(text string) (T, error)) (result T, err error) {
	file, err := unpack.Open(ctx, path)
	if err != nil {
		return result, err
	}
	defer func() { _ = file.Close() }()
	var text strings.Builder
	_, err = io.Copy(&text, io.LimitReader(Decode(file), MaxSize+1))
	switch {
	case err != nil:
	case text.Len() > MaxSize:
		err = fmt.Errorf("a list is limited to %d bytes", MaxSize)
	case strings.Trim(text.String(), " \t\r\n") == "":
		err = errors.New("the file is empty")
	case strings.Count(text.String(), "\x00") > 1+text.Len()/1000: // a vocabulary may hold a few
		err = errors.New("this is binary data, not a list; save it as UTF-8 text")
	default:
		result, err = parse(text.String())
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w", file.Name, err)
	}
	return result, nil
}

// Lines splits text at LF, CRLF or, where there is neither, CR. It trims spaces and tabs.
func Lines(text string) []string {
	newline := "\n"
	if !strings.Contains(text, newline) {
		newline = "\r"
	}
	lines := strings.Split(strings.TrimRight(text, " \t\r\n"), newline)
	for i, line := range lines {
		lines[i] = strings.Trim(line, " \t\r")
	}
	return lines
}
