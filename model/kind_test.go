package model_test

import (
	"archive/zip"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

func smallForest() *model.Model {
	return &model.Model{
		Meta:   model.Meta{Version: model.Version, Alpha: 0.1, Parents: []int32{-1, 0, 0}, Counting: model.Counting{Window: 5}},
		Labels: []string{"tree1", "tree1.1", "tree1.2"}, Words: []string{"oak", "none"},
		Codes: matrix.Sparse{Cols: 3, Ends: []int64{2, 2}, Indices: []int32{0, 2}, Data: []float32{1, -2}},
	}
}

func TestAForestHasCodesAndParentsOnly(t *testing.T) {
	m, path := smallForest(), filepath.Join(t.TempDir(), "forest.npz")
	must(t, m.Save(t.Context(), path))
	if got := mustLoad(t, path); !reflect.DeepEqual(got, m) {
		t.Errorf("got %+v", got)
	}
	archive, err := zip.OpenReader(path)
	must(t, err)
	var names []string
	for _, member := range archive.File {
		names = append(names, member.Name)
	}
	if must(t, archive.Close()); strings.Join(names, " ") != "format.npy shape.npy data.npy indices.npy indptr.npy words.txt labels.txt meta.json" {
		t.Errorf("the members are %v", names)
	}
	if e, err := m.Equation("oak"); err != nil || e.String() != "oak = -2 * tree1.2 + 1 * tree1" {
		t.Errorf("got %v and %v", e, err)
	}
}

func TestParentsMustFormAForest(t *testing.T) {
	for _, parents := range [][]int32{{-1, 0}, {-1, 1, 0}, {-1, 2, 0}, {-2, 0, 0}} {
		m := smallForest()
		if m.Meta.Parents = parents; m.Check() == nil {
			t.Errorf("the parents %v passed", parents)
		}
	}
}
