package vectors

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
)

// Info is what the start of a file tells.
type Info struct {
	Format   string   `json:"format"`             // such as "word2vec binary"
	Layers   []string `json:"layers,omitempty"`   // the wrapping, such as gz and tar
	Width    int      `json:"width"`              // numbers in a vector
	Type     string   `json:"type,omitempty"`     // of binary values, such as float16
	Tensor   string   `json:"tensor,omitempty"`   // the one that is read from a checkpoint
	Turned   bool     `json:"turned,omitempty"`   // the vectors are the columns of the stored matrix
	Subwords bool     `json:"subwords,omitempty"` // words outside the vocabulary have vectors too
}

// format is an open file of one kind.
type format struct {
	Info
	unit     string // what a row is called in messages: line, record or row
	promised int    // the header's count of rows, or noHeader
	bare     bool   // the file has no words of its own
	numbered bool   // nor do its rows have names from elsewhere
	exact    bool   // its rows are all kept, whatever their words
	table    bool   // it is text in columns, where a word with a space is nothing odd
	remarks  []string
	ifPadded error // the error, if any, that a first row of zeros is
	norm     LastNorm

	next     func() (piece, error) // io.EOF after the last
	array    *Array                // of a bare matrix
	subwords *subwordModel         // of a fastText model
}

// piece is the work of parsing some rows. Pieces run in parallel.
type piece func() parsed

// parsed is a piece's rows, up to any that is at fault. A row with no word has "".
type parsed struct {
	Chunk
	places []int // where each row is, in the format's unit
	err    error
}

func detect(ctx context.Context, in *input) (f format, err error) {
	o := in.options
	switch head := in.Head(); {
	case isArray(head):
		f, err = in.openArray(ctx)
	case isFastText(head):
		f, err = openFastText(in.File)
	case isJSONLines(head):
		f, err = openJSONLines(in.File)
	case isWord2vecBinary(head):
		f, err = openWord2vecBinary(in.File)
	default:
		f, err = openText(ctx, in)
	}
	switch {
	case err != nil:
	case o.Words != "" && !f.bare:
		err = fmt.Errorf("%w, being %s", ErrHasWords, f.Format)
	case o.Tensor != "" && f.Tensor == "":
		err = fmt.Errorf("%w, being %s", ErrNoTensors, f.Format)
	case o.Transpose && !f.Turned:
		f, err = in.asMatrix(ctx, f)
	}
	f.Layers = in.Layers
	return f, err
}

// finite numbers a chunk's rows from first, and cuts it at a value that is not finite.
func finite(chunk Chunk, unit string, first int) parsed {
	p := parsed{Chunk: chunk, places: make([]int, len(chunk.Words))}
	for i := range p.places {
		p.places[i] = first + i
	}
	if m := chunk.Vectors; !simd.Finite(m.Data) {
		i := slices.IndexFunc(m.Data, func(x float32) bool { return !isFinite(x) }) / m.Cols
		p.Words, p.err = p.Words[:i], fmt.Errorf("%s %d: %w", unit, first+i, checkFinite(p.Words[i], m.Row(i)))
	}
	return p
}

func checkFinite(word string, vector []float32) error {
	if k := slices.IndexFunc(vector, func(x float32) bool { return !isFinite(x) }); k >= 0 {
		return notFinite(word, fmt.Sprint(vector[k]))
	}
	return nil
}

func isFinite(x float32) bool {
	const exponent = 0xff << 23
	return math.Float32bits(x)&exponent != exponent
}

func notFinite(word, value string) error {
	return fmt.Errorf("the vector of %.40q holds %.40s, which is not a finite float32", word, value)
}
