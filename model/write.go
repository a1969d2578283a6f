package model

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"time"

	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/spelling"
	"github.com/wordeq/wordeq/matrix"
)

// Save writes the model to a file, whole or not at all.
func (m *Model) Save(ctx context.Context, path string) error {
	return files.Write(ctx, path, m.Write)
}

// Write writes what Save puts in the file.
func (m *Model) Write(w io.Writer) error {
	if err := m.Check(); err != nil {
		return err
	}
	return writeMembers(w, m.members([]Rows{m.Rows()}, termsOf(m.Codes)))
}

// SaveCodes writes a bare matrix as scipy.sparse.save_npz would, whole or not at all.
func SaveCodes(ctx context.Context, path string, codes matrix.Sparse) error {
	return save(ctx, path, codeMembers(codes))
}

type member struct {
	name  string
	write func(io.Writer) error
}

// terms is the bytes of a sparse matrix's Data and Indices, wherever they are kept.
type terms struct {
	count         int
	data, indices io.Reader
}

func termsOf(codes matrix.Sparse) terms {
	return terms{len(codes.Data), bytes.NewReader(npy.Bytes(codes.Data)), bytes.NewReader(npy.Bytes(codes.Indices))}
}

// members takes the rows in parts, which it does not join.
func (m *Model) members(parts []Rows, t terms) []member {
	meta := m.Meta
	meta.Version = Version
	var words [][]string
	var ends [][]int64
	var scales, errs [][]float32
	for _, part := range parts {
		words, ends = append(words, part.Words), append(ends, part.Codes.Ends)
		scales, errs = append(scales, part.Scale), append(errs, part.Error)
	}
	members := csrMembers(m.Codes.Cols, ends, t)
	if m.Kind() != Forest {
		members = append(members, array("atoms", m.Atoms.Data, m.Atoms.Rows, m.Atoms.Cols),
			vector("mean", m.Mean), vector("scale", scales...), vector("error", errs...))
	}
	if m.Kind() == Explained {
		members = append(members, m.explainedMembers(parts)...)
	}
	if m.Grammar != nil {
		members = append(members, lines(linksMember, linkLines(m.Grammar.Links)),
			member{grammarMember, func(w io.Writer) error { return json.NewEncoder(w).Encode(m.Grammar) }})
	}
	return append(members,
		lines("words.txt", words...), lines("labels.txt", m.Labels),
		member{"meta.json", func(w io.Writer) error { return json.NewEncoder(w).Encode(meta) }},
	)
}

func (m *Model) explainedMembers(parts []Rows) []member {
	members := []member{vector("direction", m.Direction)}
	if m.Lengths != nil {
		members = append(members, vector("lengths", m.Lengths))
	}
	var nearest matrix.Sparse
	for _, part := range parts {
		nearest.Append(part.Nearest)
	}
	if nearest.Rows() == 0 {
		return members
	}
	return append(members, vector("nearest_data", nearest.Data), vector("nearest_indices", nearest.Indices),
		vector("nearest_indptr", []int64{0}, nearest.Ends))
}

func codeMembers(codes matrix.Sparse) []member {
	return csrMembers(codes.Cols, [][]int64{codes.Ends}, termsOf(codes))
}

// csrMembers writes indptr in 64 bits, so that there may be over 2³¹ terms. The ends count from the first row of all.
func csrMembers(columns int, ends [][]int64, t terms) []member {
	return []member{
		stream("format", npy.Header{Type: "|S3"}, bytes.NewReader([]byte("csr"))),
		vector("shape", []int64{int64(totalLength(ends)), int64(columns)}),
		stream("data", npy.HeaderOf[float32](t.count), t.data),
		stream("indices", npy.HeaderOf[int32](t.count), t.indices),
		vector("indptr", slices.Concat([][]int64{{0}}, ends)...),
	}
}

func totalLength[T any](parts [][]T) (n int) {
	for _, part := range parts {
		n += len(part)
	}
	return n
}

func stream(name string, h npy.Header, values io.Reader) member {
	return member{name + ".npy", func(w io.Writer) error {
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(h.Bytes()), values))
		return err
	}}
}

func array[T npy.Number](name string, values []T, shape ...int) member {
	return stream(name, npy.HeaderOf[T](shape...), bytes.NewReader(npy.Bytes(values)))
}

func vector[T npy.Number](name string, parts ...[]T) member {
	return stream(name, npy.HeaderOf[T](totalLength(parts)), joined(parts))
}

func joined[T npy.Number](parts [][]T) io.Reader {
	readers := make([]io.Reader, len(parts))
	for i, part := range parts {
		readers[i] = bytes.NewReader(npy.Bytes(part))
	}
	return io.MultiReader(readers...)
}

// lines escapes the parts on all cores.
func lines(name string, parts ...[]string) member {
	return member{name, func(w io.Writer) error {
		_, err := io.Copy(w, io.MultiReader(parallel.Map(len(parts), 1, func(i, _ int) io.Reader {
			var text []byte
			for _, word := range parts[i] {
				text = append(append(text, spelling.Escape(word)...), '\n')
			}
			return bytes.NewReader(text)
		})...))
		return err
	}}
}

// One date for every member, so that the same model is the same bytes.
var zipEpoch = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

func save(ctx context.Context, path string, members []member) error {
	return files.Write(ctx, path, func(file io.Writer) error { return writeMembers(file, members) })
}

func writeMembers(file io.Writer, members []member) error {
	archive := zip.NewWriter(file)
	for _, m := range members {
		// Floats hardly compress, and deflating them would take longer than solving.
		w, err := archive.CreateHeader(&zip.FileHeader{Name: m.name, Method: zip.Store, Modified: zipEpoch})
		if err != nil {
			return err
		}
		if err := m.write(w); err != nil {
			return err
		}
	}
	return archive.Close()
}
