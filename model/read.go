package model

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/matrix"
)

const maxMeta = 1 << 24 // bytes

// ErrNotModel is the error for an .npz file that holds something else.
var ErrNotModel = errors.New("is not a model")

// Load reads a model file.
func Load(path string) (*Model, error) {
	r, err := open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return r.model(path)
}

// Read is like Load, for the content of a file, which errors call by name.
func Read(name string, content io.ReaderAt, size int64) (*Model, error) {
	r, err := newMemberReader(name, content, size)
	if err != nil {
		return nil, err
	}
	return r.model(name)
}

func (r *memberReader) model(path string) (*Model, error) {
	m := &Model{}
	r.json("meta.json", &m.Meta)
	switch {
	case errors.Is(r.err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s %w, for it has no meta.json; wordeq encode makes one", path, ErrNotModel)
	case m.Meta.Version > Version:
		return nil, fmt.Errorf("%s has format version %d, and this wordeq reads up to %d; upgrade wordeq", path, m.Meta.Version, Version)
	case r.err == nil && m.Meta.Version < 1:
		return nil, fmt.Errorf("%s %w, for its meta.json has no version; wordeq encode makes one", path, ErrNotModel)
	}
	m.Words, m.Labels, m.Codes = r.lines("words.txt"), r.lines("labels.txt"), r.codes()
	if m.Kind() != Forest {
		atoms, shape := readArray[float32](r, "atoms", 2)
		m.Atoms = matrix.Dense{Rows: shape[0], Cols: shape[1], Data: atoms}
		m.Mean, m.Scale, m.Error = readVector[float32](r, "mean"), readVector[float32](r, "scale"), readVector[float32](r, "error")
	}
	if m.Kind() == Explained {
		m.Direction = readVector[float32](r, "direction")
	}
	if r.has("lengths.npy") {
		m.Lengths = readVector[float32](r, "lengths")
	}
	if r.has("nearest_indptr.npy") {
		m.Nearest = r.sparse("nearest_")
	}
	if r.has(grammarMember) {
		m.Grammar = r.grammar()
	}
	if r.err == nil {
		r.err = m.Check()
	}
	if r.err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, r.err)
	}
	return m, nil
}

// LoadCodes reads the sparse matrix of a model, or of a file from SaveCodes.
func LoadCodes(path string) (matrix.Sparse, error) {
	r, err := open(path)
	if err != nil {
		return matrix.Sparse{}, err
	}
	defer func() { _ = r.Close() }()
	codes := r.codes()
	if err := cmp.Or(r.err, codes.Check()); err != nil {
		return matrix.Sparse{}, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return codes, nil
}

func open(path string) (*memberReader, error) {
	if path == "-" {
		return nil, errors.New("a model cannot come from standard input; save it as a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	size, _ := file.Seek(0, io.SeekEnd) // 0 for a pipe, which is then no zip
	r, err := newMemberReader(path, file, size)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	r.Closer = file
	return r, nil
}

func newMemberReader(name string, content io.ReaderAt, size int64) (*memberReader, error) {
	archive, err := zip.NewReader(content, size)
	if err != nil {
		return nil, fmt.Errorf("%s is not a model, or is cut off or compressed; wordeq encode makes one", name)
	}
	return &memberReader{archive: archive, size: size}, nil
}

// memberReader keeps the first error, and reads nothing after it.
type memberReader struct {
	io.Closer
	archive *zip.Reader
	size    int64 // of the file
	err     error
}

func (r *memberReader) read(name string, parse func(io.Reader) error) {
	if r.err != nil {
		return
	}
	member, err := r.archive.Open(name)
	if err != nil {
		r.err = err
		return
	}
	defer func() { _ = member.Close() }()
	if err = parse(member); err == nil {
		_, err = io.Copy(io.Discard, member) // the checksum is tested at the end
	}
	if err != nil {
		r.err = fmt.Errorf("%s: %w", name, err)
	}
}

func (r *memberReader) json(name string, value any) {
	r.read(name, func(member io.Reader) error { return json.NewDecoder(io.LimitReader(member, maxMeta)).Decode(value) })
}

func (r *memberReader) lines(name string) (words []string) {
	r.read(name, func(member io.Reader) error {
		var text strings.Builder
		_, err := io.Copy(&text, member)
		for line := range strings.Lines(text.String()) {
			words = append(words, spelling.Unescape(strings.TrimSuffix(line, "\n")))
		}
		return err
	})
	return words
}

func (r *memberReader) grammar() *Grammar {
	g := &Grammar{}
	r.json(grammarMember, g)
	if lines := r.lines(linksMember); r.err == nil {
		g.Links, r.err = parseLinks(lines)
	}
	return g
}

func (r *memberReader) has(name string) bool {
	_, err := fs.Stat(r.archive, name)
	return err == nil
}

func (r *memberReader) codes() matrix.Sparse { return r.sparse("") }

// sparse reads a matrix of the codes' shape, whose other members have a prefix.
func (r *memberReader) sparse(prefix string) matrix.Sparse {
	shape, starts := readVector[int64](r, "shape"), readVector[int64](r, prefix+"indptr")
	indices, data := readVector[int32](r, prefix+"indices"), readVector[float32](r, prefix+"data")
	if r.err == nil && (len(shape) != 2 || len(starts) == 0 || int64(len(starts)-1) != shape[0] || starts[0] != 0) {
		r.err = errors.New("the shape of the codes does not match their rows")
	}
	if r.err != nil {
		return matrix.Sparse{}
	}
	return matrix.Sparse{Cols: int(shape[1]), Ends: starts[1:], Indices: indices, Data: data}
}

func readArray[T npy.Number](r *memberReader, name string, dimensions int) (values []T, shape []int) {
	shape = make([]int, dimensions)
	r.read(name+".npy", func(member io.Reader) error {
		h, err := npy.ReadHeader(member)
		if err != nil {
			return err
		}
		if len(h.Shape) != dimensions || h.Fortran {
			return fmt.Errorf("not a row-major array of %d dimensions", dimensions)
		}
		shape = h.Shape
		values, err = npy.ReadValues[T](npy.Sized{Reader: member, Size: r.size}, h, h.Len())
		return err
	})
	return values, shape
}

func readVector[T npy.Number](r *memberReader, name string) []T {
	values, _ := readArray[T](r, name, 1)
	return values
}
