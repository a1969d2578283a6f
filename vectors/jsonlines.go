package vectors

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/internal/unpack"
)

// A request to an embedding service may have 2,048 texts, whose answer is one line.
const maxJSONLine = 1 << 28

// jsonRecord is a line of JSON, or a part of one. The output of OpenAI's and Mistral's batches has
// the vectors at response.body.data[i].embedding, and the name of the request at custom_id.
type jsonRecord struct {
	Word, Token, Text, Sentence, Input, Name, ID any
	CustomID                                     any `json:"custom_id"`
	Embedding, Vector                            json.RawMessage
	Response, Body                               *jsonRecord
	Data                                         []jsonRecord
}

// name returns the first field that could name a row, or "".
func (r *jsonRecord) name() string {
	for _, field := range []any{r.Word, r.Token, r.Text, r.Sentence, r.Input, r.CustomID, r.Name, r.ID} {
		switch value := field.(type) {
		case string:
			return value
		case json.Number:
			return value.String()
		}
	}
	return ""
}

// vectors returns those of a record, unparsed.
func (r *jsonRecord) vectors() (found []json.RawMessage) {
	switch {
	case r == nil:
		return nil
	case r.Embedding != nil:
		return []json.RawMessage{r.Embedding}
	case r.Vector != nil:
		return []json.RawMessage{r.Vector}
	}
	for _, item := range r.Data {
		found = append(found, item.vectors()...)
	}
	return append(append(found, r.Response.vectors()...), r.Body.vectors()...)
}

var errNoEmbedding = errors.New(`this is JSON with no "embedding" or "vector" in it; ` +
	"remove the line if its request failed, and for a model's tokens, name its folder")

// parseJSONLine returns the rows of a line. One with no name goes by its line, and several by the name and a number.
func parseJSONLine(text []byte, line int) (rows Chunk, err error) {
	var record jsonRecord
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&record)
	if _, otherType := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !otherType || decoder.More() { // a "body" may be a text
		return rows, errors.New("the JSON is cut off or damaged, or is not one record a line; for a model's tokens, name its folder")
	}
	found, name := record.vectors(), cmp.Or(record.name(), rowName(line-1))
	if found == nil {
		return rows, errNoEmbedding
	}
	for i, raw := range found {
		vector, err := parseJSONVector(raw)
		rows.Vectors.Cols = cmp.Or(rows.Vectors.Cols, len(vector))
		if err == nil && len(vector) != rows.Vectors.Cols {
			err = errors.New("the vectors differ in width")
		}
		if err = cmp.Or(err, checkShape(1, len(vector)), checkFinite(name, vector)); err != nil {
			return rows, err
		}
		rows.Vectors.Append(vector)
		if len(found) == 1 {
			rows.Words = append(rows.Words, name)
		} else {
			rows.Words = append(rows.Words, name+"#"+strconv.Itoa(i))
		}
	}
	return rows, nil
}

// parseJSONVector reads a list of numbers, or float32 values in base64.
func parseJSONVector(raw json.RawMessage) (vector []float32, err error) {
	if raw[0] == '"' {
		values, err := base64.StdEncoding.DecodeString(string(bytes.ReplaceAll(raw[1:len(raw)-1], []byte(`\/`), []byte("/"))))
		if err == nil && len(values)%4 == 0 {
			return npy.ReadValues[float32](bytes.NewReader(values), npy.Header{Type: npy.Float32}, len(values)/4)
		}
	}
	for _, item := range textfile.ListItems(string(raw)) {
		value, err := parseValue(item)
		if err != nil {
			return nil, fmt.Errorf("the vector %w", err)
		}
		vector = append(vector, value)
	}
	if bytes.Count(raw, []byte("[")) > 1 {
		return nil, errors.New("the vector is a list of lists; give each vector a line of its own")
	}
	return vector, nil
}

func isJSONLines(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \r\n"), []byte(`{"`))
}

func openJSONLines(file *unpack.File) (format, error) {
	lines, number := bufio.NewScanner(textfile.Decode(file)), 0
	lines.Buffer(nil, maxJSONLine)
	width := 0
	next := func() (piece, error) {
		for lines.Scan() {
			number++
			if len(bytes.TrimSpace(lines.Bytes())) == 0 {
				continue
			}
			text, line, share := bytes.Clone(lines.Bytes()), number, file.Share()
			return func() parsed {
				rows, err := parseJSONLine(text, line)
				if err == nil && width > 0 && rows.Vectors.Cols != width {
					err = fmt.Errorf("found %d numbers, expected %d", rows.Vectors.Cols, width)
				}
				if err != nil {
					return parsed{err: fmt.Errorf("line %d: %w", line, err)}
				}
				rows.Share = share
				return parsed{Chunk: rows, places: slices.Repeat([]int{line}, len(rows.Words))}
			}, nil
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			return nil, fmt.Errorf("line %d is longer than the limit of %d bytes", number+1, maxJSONLine)
		}
		return nil, cmp.Or(lines.Err(), io.EOF)
	}
	// The first line tells the width, and is then parsed again as any other.
	first, err := next()
	if err != nil {
		return format{}, err
	}
	head := first()
	width = head.Vectors.Cols
	return format{
		Info: Info{Format: "JSON lines", Width: width}, unit: "line", promised: noHeader, table: true,
		next: func() (p piece, err error) {
			if p, first = first, nil; p == nil {
				return next()
			}
			return p, nil
		},
	}, head.err
}
