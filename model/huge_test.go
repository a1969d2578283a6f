package model_test

import (
	"archive/zip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// It leaves the file in place, for other programs to read.
func TestAModelOfOverTwoBillionTerms(t *testing.T) {
	folder := os.Getenv("WORDEQ_HUGE")
	if folder == "" {
		t.Skip("WORDEQ_HUGE does not name a folder with 35 GB free")
	}
	const columns, words = 1 << 14, 1<<17 + 1
	path := filepath.Join(folder, "huge.npz")
	w, err := model.NewWriter(path, &model.Model{Labels: make([]string, columns), Atoms: matrix.NewDense(columns, 1), Mean: []float32{0}})
	must(t, err)
	row := model.Rows{Scale: []float32{1}, Error: []float32{0}}
	for j := range int32(columns) {
		row.Codes.Add(j, 1)
	}
	row.Codes.EndRow()
	for i := range words {
		row.Codes.Data = slices.Clone(row.Codes.Data)
		row.Words, row.Codes.Data[columns-1] = []string{strconv.Itoa(i)}, float32(i)
		must(t, w.Append(row))
	}
	must(t, w.Commit(t.Context()), w.Close())

	archive, err := zip.OpenReader(path)
	must(t, err)
	for name, want := range map[string][]float64{
		"indptr.npy": {words + 1, columns * words}, "data.npy": {columns * words, words - 1}, "indices.npy": {columns * words, columns - 1},
	} {
		member, err := archive.Open(name)
		must(t, err)
		h, err := npy.ReadHeader(member)
		must(t, err)
		_, size, _ := h.Element()
		_, err = io.CopyN(io.Discard, member, int64(h.Len()-1)*int64(size))
		last, lastErr := npy.ReadValues[float64](member, h, 1)
		_, sumErr := io.ReadAll(member)
		if must(t, err, lastErr, sumErr); !slices.Equal([]float64{float64(h.Len()), last[0]}, want) {
			t.Errorf("%s has %d values, ending in %v", name, h.Len(), last)
		}
	}
	must(t, archive.Close())
}
