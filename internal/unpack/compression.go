package unpack

import (
	"io"
	"regexp"

	"github.com/dsnet/compress/bzip2" // the standard library's is slower, and cannot write
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	xzreader "github.com/mikelolasagasti/xz" // it reads in two thirds of the other's time, but cannot write
	xzwriter "github.com/ulikunitz/xz"
)

// Compression is a way in which a file can be compressed.
type Compression struct {
	Name      string // the ending of such a file, less the dot
	NewWriter func(io.Writer) (io.WriteCloser, error)

	newReader func(io.Reader) (io.ReadCloser, error)
	magic     *regexp.Regexp // of the first bytes, in hexadecimal
	zipMethod uint16         // its number inside a zip, or 0
}

// Compressions are all that are known.
var Compressions = []Compression{
	{
		Name:      "gz",
		magic:     regexp.MustCompile(`^1f8b08`),
		newReader: func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
		NewWriter: func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	},
	{
		Name:      "bz2",
		magic:     regexp.MustCompile(`^425a683[1-9](314159265359|177245385090)`), // BZh alone could start a word
		zipMethod: 12,
		newReader: func(r io.Reader) (io.ReadCloser, error) { return bzip2.NewReader(r, nil) },
		NewWriter: func(w io.Writer) (io.WriteCloser, error) { return bzip2.NewWriter(w, nil) },
	},
	{
		Name:      "xz",
		magic:     regexp.MustCompile(`^fd377a585a00`),
		zipMethod: 95,
		newReader: func(r io.Reader) (io.ReadCloser, error) {
			inner, err := xzreader.NewReader(r, 0)
			return io.NopCloser(inner), err
		},
		NewWriter: func(w io.Writer) (io.WriteCloser, error) { return xzwriter.NewWriter(w) },
	},
	{
		Name:      "zst",
		magic:     regexp.MustCompile(`^(28b52ffd|5.2a4d18)`), // pzstd starts with a frame to skip
		zipMethod: 93,
		newReader: func(r io.Reader) (io.ReadCloser, error) {
			inner, err := zstd.NewReader(r)
			if err != nil {
				return nil, err
			}
			return inner.IOReadCloser(), nil
		},
		NewWriter: func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) },
	},
}
