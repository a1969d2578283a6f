package vectors

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wordeq/wordeq/internal/npy"
)

// encoding is how one format is written.
type encoding struct {
	name   string
	bare   bool                   // the words go in a file of their own
	holds  func(word string) bool // whether the word would read back as it is
	header func(rows, width int) string
	row    func(dst []byte, word string, vector []float32) []byte
}

var (
	wordText  = encoding{"word2vec text", false, fitsRow, countsHeader, appendText}
	gloveText = encoding{"GloVe text", false, fitsRow, func(int, int) string { return "" }, appendText}
	encodings = map[string]encoding{
		".vec":         wordText,
		".txt":         wordText,
		".bin":         {"word2vec binary", false, fitsRecord, countsHeader, appendRecord},
		".npy":         {"NumPy", true, fitsLine, npyHeader, appendValues},
		".safetensors": {"safetensors", true, fitsLine, safetensorsHeader, appendValues},
	}
)

func fitsLine(word string) bool {
	return strings.Trim(word, " \t\r") == word && !strings.Contains(word, "\n")
}

func fitsRow(word string) bool {
	// In a row, a CR at the word's end is not at the line's.
	return fitsLine(strings.ReplaceAll(word, "\r", "r")) && !slices.ContainsFunc(split(word + " 0")[1:], isFraction)
}

func fitsRecord(word string) bool { return !strings.ContainsAny(word, " \n") }

func countsHeader(rows, width int) string { return fmt.Sprintln(rows, width) }

func npyHeader(rows, width int) string {
	return string(npy.Header{Type: npy.Float32, Shape: []int{rows, width}}.Bytes())
}

func safetensorsHeader(rows, width int) string {
	const size = 120 // padded with spaces, so that the values are aligned
	text := fmt.Sprintf(`{"vectors":{"dtype":"F32","shape":[%d,%d],"data_offsets":[0,%d]}}`, rows, width, 4*rows*width)
	return fmt.Sprintf("%s%-*s", binary.LittleEndian.AppendUint64(nil, size), size, text)
}

func appendText(dst []byte, word string, vector []float32) []byte {
	dst = append(dst, word...)
	for _, x := range vector {
		if math.Float32bits(x) == 0 { // nearly all of a sparse vector
			dst = append(dst, " 0"...)
		} else {
			dst = strconv.AppendFloat(append(dst, ' '), float64(x), 'g', -1, 32)
		}
	}
	return append(dst, '\n')
}

func appendRecord(dst []byte, word string, vector []float32) []byte {
	return append(appendValues(append(append(dst, word...), ' '), "", vector), '\n')
}

func appendValues(dst []byte, _ string, vector []float32) []byte {
	for _, x := range vector {
		dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(x))
	}
	return dst
}
