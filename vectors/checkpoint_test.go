package vectors_test

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

// shaped is a tensor of any shape.
type shaped struct {
	shape  []int
	values []float32
}

func shapedCheckpoint(t testing.TB, tensors map[string]shaped) string {
	header, values := map[string]any{"__metadata__": map[string]string{"format": "pt"}}, ""
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		start := len(values)
		values += floats(tensors[name].values...)
		header[name] = map[string]any{"dtype": "F32", "shape": tensors[name].shape, "data_offsets": []int{start, len(values)}}
	}
	return safetensorsFile(toJSON(t, header), values)
}

func expectNotice(t testing.TB, c contents, part string) {
	t.Helper()
	if !strings.Contains(c.notices, part) {
		t.Errorf("got notices %q, want one with %q", c.notices, part)
	}
}

// The truth is from transformers itself, by scripts/make_torch_fixtures.py. A norm also scales a state.
func TestAnOutputTableGivesTheModelsLogits(t *testing.T) {
	folders, err := filepath.Glob("testdata/decoders/*")
	if err != nil || len(folders) < 8 {
		t.Fatal(folders, err)
	}
	for _, folder := range folders {
		var truth struct{ State, Logits []float64 }
		must(t, json.Unmarshal([]byte(load(t, filepath.Join(folder, "truth.json"))), &truth))
		c := mustRead(t, folder, vectors.Options{Output: true})
		expectNotice(t, c, "folded in")
		var scale float64
		for token, want := range truth.Logits {
			var got float64
			for k, x := range c.row(token) {
				got += float64(x) * truth.State[k]
			}
			if token == 0 {
				scale = want / got
			}
			if !(scale > 0 && math.Abs(scale*got-want) < 1e-4) {
				t.Errorf("%s: token %d has the logit %g, want %g", folder, token, scale*got, want)
			}
		}
	}
}

func TestWhichTableAFolderGivesAsItsOutput(t *testing.T) {
	first, last := columns{"model.embed_tokens.weight": inputTable}, columns{"lm_head.weight": outputTable, "model.norm.weight": {2}}
	whole := maps.Clone(first)
	maps.Copy(whole, last)
	const untied, tied = `{"model_type": "llama", "tie_word_embeddings": false}`, `{"model_type": "llama", "tie_word_embeddings": true}`
	const index = `{"weight_map": {"model.embed_tokens.weight": "1.safetensors", "lm_head.weight": "2.safetensors", "model.norm.weight": "2.safetensors"}}`
	folder := func(config string, tensors columns, more ...string) string {
		all := files{"tokenizer.json": smallTokenizer, "config.json": config, "2.safetensors": checkpoint(t, tensors)}
		for file := range slices.Chunk(more, 2) {
			all[file[0]] = file[1]
		}
		return storeFolder(t, all)
	}
	for _, c := range []struct {
		dir, notice string
		want        []float32
	}{
		{folder(untied, whole), "lm_head.weight, with the last RMSNorm", []float32{8, 10, 12}},
		{folder(untied, last, "model.safetensors.index.json", index), "folded in", []float32{8, 10, 12}},
		{folder(tied, whole), "embed_tokens.weight, with", []float32{2, 4, 6}},
		{folder(`{"model_type": "gemma3", "text_config": {"model_type": "gemma3_text"}}`, whole), "folded in", []float32{12, 15, 18}},
		{folder(`{"model_type": "novel"}`, whole), `the architecture "novel" is unknown`, outputTable},
		{folder(`{"model_type": "novel", "architectures": ["NovelForCausalLM"]}`, first), "is unknown", inputTable},
		{folder("", whole), "no config.json", outputTable},
		{folder("", columns{"wte.weight": inputTable, "ln_f.weight": {2}}), "LayerNorm", []float32{0, 0, 0}},
		{folder(tied, first), "lacks its weights", inputTable},
		{folder(`{"model_type": "t5", "is_encoder_decoder": true}`, whole), "not a decoder", inputTable},
		{folder(untied, whole, "modules.json", `[{"path": ""}]`), "not a decoder", inputTable},
	} {
		got := mustRead(t, c.dir, vectors.Options{Output: true})
		got.expect(t, "a|##b|c", c.want...)
		expectNotice(t, got, c.notice)
	}
	mustRead(t, folder(untied, whole), vectors.Options{}).expect(t, "a|##b|c", inputTable...)
	mustRead(t, folder(untied, whole), vectors.Options{Output: true, Tensor: "lm_head.weight"}).expect(t, "a|##b|c", outputTable...)

	expectNotice(t, mustRead(t, store(t, checkpoint(t, whole)), vectors.Options{Output: true, Words: store(t, smallTokenizer)}), "took the input table")

	if _, err := read(t, folder(untied, first), vectors.Options{Output: true}); !errors.Is(err, vectors.ErrNoOutputTable) {
		t.Errorf("with no head: got %v", err)
	}
	_, err := read(t, folder(tied, first, "model.safetensors.index.json", strings.NewReplacer("1.", "2.", "2.", "3.").Replace(index)), vectors.Options{Output: true})
	expectError(t, err, "the last norm", "3.safetensors")

	// The last shard alone has no input table, unless the two tables are one.
	_, err = read(t, folder(untied, last), vectors.Options{})
	expectError(t, err, "lm_head.weight is the output table", "other shards")
	mustRead(t, folder(tied, last), vectors.Options{}).expect(t, "a|##b|c", outputTable...)
}

func TestAnAutoencoderGivesItsFeatures(t *testing.T) {
	features := []float32{1, 2, 3, 4, 5, 6} // three of width 2
	tall, wide, other := shaped{[]int{3, 2}, features}, shaped{[]int{2, 3}, []float32{1, 3, 5, 2, 4, 6}}, make([]float32, 6)
	bias := shaped{[]int{2}, other[:2]}
	for name, content := range map[string]string{
		"SAELens":     shapedCheckpoint(t, map[string]shaped{"W_dec": tall, "W_enc": {wide.shape, other}, "b_dec": bias}),
		"sparsify":    shapedCheckpoint(t, map[string]shaped{"W_dec": tall, "encoder.weight": {tall.shape, other}}),
		"Llama Scope": shapedCheckpoint(t, map[string]shaped{"decoder.weight": wide, "encoder.weight": {tall.shape, other}}),
		"compressed":  wrap(t, shapedCheckpoint(t, map[string]shaped{"W_dec": wide, "W_enc": {tall.shape, other}}), "gz"),
		"Gemma Scope": archive(t, "zip", "W_enc.npy", npyFile(false, other, 2, 3), "W_dec.npy", npyFile(false, features, 3, 2)),
		"layers second": shapedCheckpoint(t, map[string]shaped{
			"w_dec": {[]int{3, 2, 2}, []float32{1, 1, 0, 1, 2, 2, 1, 2, 3, 3, 2, 3}}, "w_enc": {wide.shape, other},
		}),
		"layers first": archive(t, "zip", "b.npy", "", "W_dec.npy", npyFile(false, []float32{1, 1, 2, 2, 3, 3, 0, 1, 1, 2, 2, 3}, 2, 3, 2)),
	} {
		t.Run(name, func(t *testing.T) {
			for _, width := range []int{0, 2} {
				c := mustRead(t, store(t, content), vectors.Options{Width: width, Words: store(t, "a\nb\nc\n")})
				c.expect(t, "a|b|c", features...)
				expectNotice(t, c, "the autoencoder's decoder")
			}
			file := map[bool]string{true: "params.npz", false: "sae.safetensors"}[content[0] == 'P']
			mustRead(t, storeFolder(t, files{file: content, "cfg.json": "{}"}), vectors.Options{}).expect(t, "0|1|2", features...)
		})
	}
	square := shapedCheckpoint(t, map[string]shaped{"decoder.weight": {[]int{2, 2}, features[:4]}, "encoder.weight": {[]int{2, 2}, other[:4]}})
	mustRead(t, store(t, square), vectors.Options{Width: 2}).expect(t, "0|1", 1, 3, 2, 4)
	mustRead(t, store(t, square), vectors.Options{Tensor: "decoder.weight"}).expect(t, "0|1", features[:4]...)
	both := archive(t, "zip", "W_enc.npy", npyFile(false, other, 3, 2), "W_dec.npy", npyFile(false, features, 3, 2))
	mustRead(t, store(t, both), vectors.Options{Tensor: "W_enc"}).expect(t, "0|1|2", other...)
}

func TestAMatrixIsTurnedToTheWidthThatIsNeeded(t *testing.T) {
	const columns = vectors.MaxWidth + 1 // more than a row may have
	values := counting(2 * columns)
	c := mustRead(t, store(t, npyFile(false, values, 2, columns)), vectors.Options{Width: 2})
	if last := columns - 1; len(c.words) != columns || !slices.Equal(c.row(last), []float32{values[last], values[columns+last]}) {
		t.Errorf("got %d rows", len(c.words))
	}
	expectNotice(t, c, "its columns are the vectors")
	for _, content := range []string{npyFile(false, []float32{1, 3, 5, 2, 4, 6}, 2, 3), npyFile(true, []float32{1, 2, 3, 4, 5, 6}, 2, 3), "1.0 3.0 5.0\n2.0 4.0 6.0\n"} {
		mustRead(t, store(t, content), vectors.Options{Width: 2, Words: store(t, "a\nb\nc\n")}).expect(t, "a|b|c", 1, 2, 3, 4, 5, 6)
		mustRead(t, store(t, content), vectors.Options{Width: 2, Limit: 1}).expect(t, "0", 1, 2)
		mustRead(t, store(t, content), vectors.Options{Transpose: true, Limit: 1}).expect(t, "0", 1, 2)
		mustRead(t, store(t, content), vectors.Options{Width: 2, Words: store(t, "a\nb\n")}).expect(t, "a|b", 1, 3, 5, 2, 4, 6)
		mustRead(t, store(t, content), vectors.Options{Width: 3}).expect(t, "0|1", 1, 3, 5, 2, 4, 6)
	}
}

func TestPyTorchFiles(t *testing.T) {
	mustRead(t, "testdata/bare.pt", vectors.Options{}).expect(t, "0|1", fixture...)
	mustRead(t, store(t, wrap(t, load(t, "testdata/bare.pt"), "gz")), vectors.Options{}).expect(t, "0|1", fixture...)
	for _, path := range []string{"testdata/views.pt", "testdata/old.pt"} {
		for name := range strings.FieldsSeq("turned last batch J.7 list.0") {
			mustRead(t, path, vectors.Options{Tensor: name}).expect(t, "0|1", fixture...)
		}
		_, err := read(t, path, vectors.Options{Tensor: "skipping"})
		expectError(t, err, ".contiguous()")
		_, err = read(t, path, vectors.Options{})
		expectError(t, err, "J.7 (2 × 3)")

		content := load(t, path)
		dir := storeFolder(t, files{"pytorch_model.bin": content})
		mustRead(t, dir, vectors.Options{Tensor: "last"}).expect(t, "0|1", fixture...)
		for end := 64; end < len(content); end += 37 {
			if c, err := read(t, store(t, content[:end]), vectors.Options{Tensor: "last"}); err == nil && !slices.Equal(c.values, fixture) {
				t.Errorf("%s cut at %d gives %v", path, end, c.values)
			}
		}
	}
	for _, path := range []string{"testdata/ae.pt", "testdata/module.pt"} {
		mustRead(t, path, vectors.Options{}).expect(t, "0|1|2", fixture[0], fixture[3], fixture[1], fixture[4], fixture[2], fixture[5])
	}
	// A pickle that declares a text of 2⁴⁰ bytes.
	refuse(t, archive(t, "zip", "m/data.pkl", "\x80\x02\x8d"+pack(uint64(1<<40))), "cut off or damaged")
}
