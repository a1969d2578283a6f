package model

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/output"
	"github.com/wordeq/wordeq/matrix"
)

// Save writes the model to a file, whole or not at all.
func (m *Model) Save(ctx context.Context, path string) error {
	if err := m.Check(); err != nil {
		return err
	}
	return save(ctx, path, m.members(termsOf(m.Codes)))
}

// SaveCodes writes a bare matrix as scipy.sparse.save_npz would, whole or not at all.
func SaveCodes(ctx context.Context, path string, codes matrix.Sparse) error {
	return save(ctx, path, csrMembers(codes, termsOf(codes)))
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

func (m *Model) members(t terms) []member {
	meta := m.Meta
	meta.Version = m.FileVersion()
	members := csrMembers(m.Codes, t)
	if !m.IsForest() {
		members = append(members, array("atoms", m.Atoms.Data, m.Atoms.Rows, m.Atoms.Cols),
			vector("mean", m.Mean), vector("scale", m.Scale), vector("error", m.Error))
	}
	if m.IsExplained() {
		members = append(members, vector("direction", m.Direction))
	}
	return append(members,
		lines("words.txt", m.Words), lines("labels.txt", m.Labels),
		member{"meta.json", func(w io.Writer) error { return json.NewEncoder(w).Encode(meta) }},
	)
}

// csrMembers writes indptr in 64 bits, so that there may be over 2³¹ terms.
func csrMembers(codes matrix.Sparse, t terms) []member {
	return []member{
		stream("format", npy.Header{Type: "|S3"}, bytes.NewReader([]byte("csr"))),
		vector("shape", []int64{int64(codes.Rows()), int64(codes.Cols)}),
		stream("data", npy.HeaderOf[float32](t.count), t.data),
		stream("indices", npy.HeaderOf[int32](t.count), t.indices),
		vector("indptr", append([]int64{0}, codes.Ends...)),
	}
}

func stream(name string, h npy.Header, values io.Reader) member {
	return member{name + ".npy", func(w io.Writer) error {
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(h.Bytes()), values))
		return err
	}}
}

func array[T npy.Number](name string, values []T, shape ...int) member {
	return member{name + ".npy", func(w io.Writer) error { return npy.Write(w, values, shape...) }}
}

func vector[T npy.Number](name string, values []T) member { return array(name, values, len(values)) }

func lines(name string, words []string) member {
	return member{name, func(w io.Writer) error {
		buffered := bufio.NewWriter(w)
		for _, word := range words {
			_, _ = buffered.WriteString(Escape(word) + "\n") // Flush reports any error
		}
		return buffered.Flush()
	}}
}

// One date for every member, so that the same model is the same bytes.
var zipEpoch = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

func save(ctx context.Context, path string, members []member) error {
	return output.Write(ctx, path, func(file io.Writer) error {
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
	})
}
