package model

import (
	"archive/zip"
	"bufio"
	"encoding/json"
	"io"
	"time"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/output"
	"github.com/wordeq/wordeq/matrix"
)

// Save writes the model to a file, whole or not at all.
func (m *Model) Save(path string) error {
	if err := m.Check(); err != nil {
		return err
	}
	meta := m.Meta
	meta.Version = Version
	return save(path, append(csrMembers(m.Codes),
		array("atoms", m.Atoms.Data, m.Atoms.Rows, m.Atoms.Cols),
		vector("mean", m.Mean), vector("scale", m.Scale), vector("error", m.Error),
		lines("words.txt", m.Words), lines("labels.txt", m.Labels),
		member{"meta.json", func(w io.Writer) error { return json.NewEncoder(w).Encode(meta) }},
	))
}

// SaveCodes writes a bare matrix as scipy.sparse.save_npz would, whole or not at all.
func SaveCodes(path string, codes matrix.Sparse) error { return save(path, csrMembers(codes)) }

type member struct {
	name  string
	write func(io.Writer) error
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

func csrMembers(codes matrix.Sparse) []member {
	return []member{
		{"format.npy", func(w io.Writer) error { return npy.WriteString(w, "csr") }},
		vector("shape", []int64{int64(codes.Rows()), int64(codes.Cols)}),
		vector("data", codes.Data),
		vector("indices", codes.Indices),
		vector("indptr", append([]int64{0}, codes.Ends...)),
	}
}

// One date for every member, so that the same model is the same bytes.
var zipEpoch = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

func save(path string, members []member) error {
	return output.Write(path, func(file io.Writer) error {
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
