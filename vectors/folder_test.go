package vectors_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

// columns are the tensors of a checkpoint, each a matrix of one column.
type columns map[string][]float32

func checkpoint(t testing.TB, tensors columns) string {
	matrices := map[string]shaped{}
	for name, values := range tensors {
		matrices[name] = shaped{[]int{len(values), 1}, values}
	}
	return shapedCheckpoint(t, matrices)
}

type files map[string]string

func storeFolder(t testing.TB, all files) string {
	dir := filepath.Join(t.TempDir(), "model [1]")
	for name, content := range all {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	}
	return dir
}

const (
	smallTokenizer = `{"decoder": {"type": "ByteLevel"}, "model": {"vocab": {"Ġa": 0, "b": 1, "Ġc": 2}}}`
	smallIndex     = `{"metadata": {}, "weight_map": {"lm_head.weight": "1.safetensors", "mlp": "1.safetensors", "model.embed_tokens.weight": "2.safetensors"}}`
)

var inputTable, outputTable, layer = []float32{1, 2, 3}, []float32{4, 5, 6}, []float32{7, 8, 9, 10}

func shards(t testing.TB) files {
	return files{
		"tokenizer.json":               smallTokenizer,
		"model.safetensors.index.json": smallIndex,
		"1.safetensors":                checkpoint(t, columns{"lm_head.weight": outputTable, "mlp": layer}),
		"2.safetensors":                checkpoint(t, columns{"model.embed_tokens.weight": inputTable}),
	}
}

func without(all files, name string) files {
	delete(all, name)
	return all
}

func TestAFolderMeansItsTableOfInputTokens(t *testing.T) {
	// The filler is longer than a buffer, so that the table is reached by seeking.
	weights := checkpoint(t, columns{"a.filler": make([]float32, 50_000), "lm_head.weight": outputTable, "transformer.wte.weight": inputTable})
	for name, all := range map[string]files{
		"one file":              {"model.safetensors": weights, "tokenizer.json": smallTokenizer, "vocab.txt": "x\ny\nz\n", "other.safetensors": weights},
		"shards":                shards(t),
		"only the needed shard": without(shards(t), "1.safetensors"),
		"shards with no index":  without(shards(t), "model.safetensors.index.json"),
		"vocab.json":            {"model.safetensors": weights, "vocab.json": `{"Ġa": 0, "b": 1}`, "added_tokens.json": `{"c": 2}`},
		"vocab.txt":             {"model.safetensors": weights, "vocab.txt": "a\n##b\nc\n"},
		"an unknown name":       {"model.safetensors": checkpoint(t, columns{"table": inputTable, "mlp": layer}), "tokenizer.json": smallTokenizer},
		"two sides": {"tokenizer.json": smallTokenizer, "model.safetensors": checkpoint(t, columns{
			"decoder.embed_tokens.weight": outputTable, "encoder.embed_tokens.weight": inputTable,
		})},
		"sentence-transformers": {
			"modules.json":                    `[{"idx": 0, "path": "0_Transformer"}, {"idx": 1, "path": "1_Dense"}]`,
			"0_Transformer/model.safetensors": weights, "0_Transformer/tokenizer.json": smallTokenizer,
			"1_Dense/model.safetensors": checkpoint(t, columns{"linear.weight": outputTable}),
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := storeFolder(t, all)
			mustRead(t, dir, vectors.Options{}).expect(t, "a|##b|c", inputTable...)
			if m, err := vectors.ReadArray(t.Context(), dir); err != nil || !slices.Equal(m.Data, inputTable) {
				t.Errorf("as an array it is %v, %v", m, err)
			}
		})
	}
	dir := storeFolder(t, shards(t))
	mustRead(t, filepath.Join(dir, "model.safetensors.index.json"), vectors.Options{}).expect(t, "a|##b|c", inputTable...)
	mustRead(t, dir, vectors.Options{Words: store(t, "x\ny\nz\n")}).expect(t, "x|y|z", inputTable...)
	mustRead(t, storeFolder(t, without(shards(t), "tokenizer.json")), vectors.Options{}).expect(t, "0|1|2", inputTable...)
	mustRead(t, store(t, weights), vectors.Options{Words: store(t, smallTokenizer)}).expect(t, "a|##b|c", inputTable...)
}

func TestAnArrayTellsOfItsPadding(t *testing.T) {
	a, err := vectors.OpenArray(t.Context(), storeFolder(t, files{
		"model.safetensors": checkpoint(t, columns{"wte.weight": counting(101)}), "vocab.json": vocabJSON(t, fillers(100)...),
	}))
	must(t, err)
	rows, _ := a.Shape()
	if notices := strings.Join(a.Notices(), "\n"); rows != 100 || !strings.Contains(notices, "as padding") {
		t.Errorf("got %d rows and notices %q", rows, notices)
	}
	must(t, a.Close())
}

func TestAFolderInTheHubsCache(t *testing.T) {
	all, links := files{"refs/main": "abc", "snapshots/abc/README.md": "", "snapshots/old/README.md": ""}, map[string]string{}
	for name, content := range shards(t) {
		links[name] = "blobs/" + strings.ReplaceAll(name, ".", "")
		all[links[name]] = content
	}
	dir := storeFolder(t, all)
	snapshot := filepath.Join(dir, "snapshots", "abc")
	for name, blob := range links {
		if err := os.Symlink(filepath.Join("..", "..", blob), filepath.Join(snapshot, name)); err != nil {
			t.Skip(err)
		}
	}
	for _, path := range []string{dir, snapshot} {
		mustRead(t, path, vectors.Options{}).expect(t, "a|##b|c", inputTable...)
		if got := vectors.Files(t.Context(), path); len(got) != len(links) || !slices.Contains(got, filepath.Join(snapshot, "1.safetensors")) {
			t.Errorf("the files of %s are %q", path, got)
		}
	}
}

func TestAnotherMatrixOfAFolder(t *testing.T) {
	dir := storeFolder(t, shards(t))
	mustRead(t, dir, vectors.Options{Tensor: "lm_head.weight"}).expect(t, "a|##b|c", outputTable...)
	mustRead(t, dir, vectors.Options{Tensor: "mlp"}).expect(t, "0|1|2|3", layer...)
	mustRead(t, dir, vectors.Options{Tensor: "mlp", Words: store(t, "p\nq\nr\ns\n")}).expect(t, "p|q|r|s", layer...)
	_, err := read(t, dir, vectors.Options{Tensor: "mlp", Words: store(t, "p\nq\n")})
	expectError(t, err, "has 4 rows", "has 2 names")
	_, err = read(t, dir, vectors.Options{Tensor: "bias"})
	if e, ok := errors.AsType[*vectors.TensorError](err); !ok || e.Asked != "bias" || len(e.Matrices) != 3 {
		t.Errorf("got error %v", err)
	}
}

func TestBadFolders(t *testing.T) {
	table := checkpoint(t, columns{"wte.weight": inputTable})
	for part, all := range map[string]files{
		"2.safetensors":              without(shards(t), "2.safetensors"), // never the output's table in its place
		"nor a PyTorch file":         {"pytorch_model.bin": "PK", "tokenizer.json": smallTokenizer},
		"git lfs pull":               {"model.safetensors": "version https://git-lfs.github.com/spec/v1\n", "tokenizer.json": smallTokenizer},
		"has 4 rows":                 {"model.safetensors": checkpoint(t, columns{"wte.weight": layer}), "tokenizer.json": smallTokenizer},
		"no single one":              {"model.safetensors": checkpoint(t, columns{"p": inputTable, "q": outputTable}), "tokenizer.json": smallTokenizer},
		"name one of those files":    {"a.safetensors": table, "b.safetensors": table},
		"list of shards is cut off":  {"model.safetensors.index.json": smallIndex[:40]},
		"outside the model's folder": {"model.safetensors.index.json": `{"weight_map": {"wte.weight": "../x"}}`},
		"but no tokenizer.json":      {"model.safetensors": table, "spiece.model": "\n\x0e\n\x05<pad>\x15\x00\x00\x00\x00\x18\x03"},
	} {
		_, err := read(t, storeFolder(t, all), vectors.Options{})
		expectError(t, err, part)
	}
}

func TestASafetensorsHeaderOfAnyLength(t *testing.T) {
	const entry = `{"t":{"dtype":"F32","shape":[2,3],"data_offsets":[0,24]}}`
	for _, magic := range []string{"\x1f\x8b\x00", "\x1f\x8b\x08", "BZh", "PK\x03"} {
		length := int(magic[0]) | int(magic[1])<<8 | int(magic[2])<<16
		file := safetensorsFile(entry+strings.Repeat(" ", length-len(entry)), floats(fixture...))
		mustRead(t, store(t, file), vectors.Options{}).expect(t, "0|1", fixture...)
	}
}
