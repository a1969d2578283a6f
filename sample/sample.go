// Package sample embeds the 16,000 most frequent of Explosion's English word vectors (CC0),
// rounded to 8 bits by scripts/make_data.py.
package sample

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"io"
	"math"

	"github.com/klauspost/compress/gzip"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

//go:embed en-16k.gz
var packed []byte

const width = 300

// Load unpacks the first n words, or all if there are fewer.
func Load(n int) (vectors.Chunk, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return vectors.Chunk{}, err
	}
	records, err := io.ReadAll(unzipped)
	if err != nil {
		return vectors.Chunk{}, err
	}
	all := vectors.Chunk{Vectors: matrix.NewDense(min(n, len(records)/width), width)}
	for len(records) > 0 && len(all.Words) < n {
		word, rest, _ := bytes.Cut(records, []byte{'\n'})
		scale, row := math.Float32frombits(binary.LittleEndian.Uint32(rest)), all.Vectors.Row(len(all.Words))
		for k, steps := range rest[4:][:width] {
			row[k] = scale * float32(int8(steps))
		}
		all.Words, records = append(all.Words, string(word)), rest[4+width:]
	}
	all.Vectors = all.Vectors.Slice(0, len(all.Words))
	return all, nil
}
