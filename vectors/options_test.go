package vectors_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

func TestALimitPicksAPaddedTableAmongOthers(t *testing.T) {
	padded, short := []float32{1, 2, 0, 0}, []float32{9}
	for _, tensors := range []columns{
		{"table": padded, "bias": short},
		{"wte.weight": padded, "lm_head.weight": {5, 6, 0, 0}, "mlp": {7, 7, 7, 7, 7}, "bias": short},
		{"exact": {1, 2}, "taller": {3, 4, 5}},
	} {
		dir := storeFolder(t, files{"model.safetensors": checkpoint(t, tensors), "names.txt": "a\nb\n", "ids.json": `{"a": 0, "b": 1}`})
		for _, path := range []string{dir, filepath.Join(dir, "model.safetensors")} {
			for _, names := range []string{"names.txt", "ids.json"} {
				mustRead(t, path, vectors.Options{Words: filepath.Join(dir, names), Limit: 2}).expect(t, "a|b", 1, 2)
			}
		}
	}
	dir := storeFolder(t, files{"model.safetensors": checkpoint(t, columns{"one": padded, "other": {3, 4, 5}})})
	if _, err := read(t, dir, vectors.Options{Names: &vectors.Names{List: []string{"a", "b"}}, Limit: 2}); err == nil {
		t.Error("one of two tables that could be padded is chosen")
	}
}

func TestContentAndNamesTakeThePlaceOfFiles(t *testing.T) {
	options := func(names vectors.Names) vectors.Options {
		return vectors.Options{Content: strings.NewReader(checkpoint(t, columns{"x": {1, 2}})), Names: &names}
	}
	mustRead(t, "no file", options(vectors.Names{List: []string{"", "Iron Man 1"}})).expect(t, "|Iron Man 1", 1, 2)
	mustRead(t, "no file", options(vectors.Names{ByID: map[int]string{1: "b", 0: "a"}})).expect(t, "a|b", 1, 2)
	_, err := read(t, "rows", options(vectors.Names{Source: "mine", List: []string{"word", "a", "b"}}))
	if err == nil || !strings.HasPrefix(err.Error(), "rows: the matrix has 2 rows, but mine has 3 names") {
		t.Errorf("got %v", err)
	}
}

func TestEveryRowKeepsARepeatedWord(t *testing.T) {
	for _, text := range []string{"a 1 2\nb 3 4\na 5 6\n", "word,x1,x2\na,1,2\nb,3,4\na,5,6\n"} {
		mustRead(t, "text", vectors.Options{Content: strings.NewReader(text), EveryRow: true}).expect(t, "a|b|a", 1, 2, 3, 4, 5, 6)
	}
}
