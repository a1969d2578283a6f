package vectors_test

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/vectors"
)

// For each id, the script prints the text that the token adds after another, and whether it was
// added to the vocabulary. Then comes the last token's vector.
const askTokenizers = `
import json, sys
from safetensors import safe_open
from tokenizers import Tokenizer
folder, tensor = sys.argv[1:]
t = Tokenizer.from_file(folder + "/tokenizer.json")
if hasattr(t.decoder, "cleanup"):
    t.decoder.cleanup = False
count = t.get_vocab_size()
texts = [t.decoder.decode(["a", t.id_to_token(i)])[1:] for i in range(count)]
with safe_open(folder + "/model.safetensors", "numpy") as weights:
    last = weights.get_slice(tensor)[count - 1 : count][0].tolist()
json.dump({"texts": texts, "added": list(t.get_added_tokens_decoder()), "last": last}, sys.stdout)
`

func TestRealModelsAgainstTheTokenizersLibrary(t *testing.T) {
	models, python := os.Getenv("WORDEQ_MODELS"), os.Getenv("WORDEQ_PYTHON")
	if models == "" || python == "" {
		t.Skip("WORDEQ_MODELS names no folder of Hugging Face models, or WORDEQ_PYTHON no Python with tokenizers and safetensors")
	}
	for _, c := range []struct{ model, tensor, word string }{
		{"gpt2", "wte.weight", "king"},
		{"bert-base-uncased", "bert.embeddings.word_embeddings.weight", "king"},
		{"t5-small", "shared.weight", "house"},
		{"roberta-base", "roberta.embeddings.word_embeddings.weight", "king"},
		{"xlm-roberta-base", "roberta.embeddings.word_embeddings.weight", "医院"},
	} {
		t.Run(c.model, func(t *testing.T) {
			dir := filepath.Join(models, c.model)
			if _, err := os.Stat(dir); err != nil {
				t.Skip("there is no", dir)
			}
			script := exec.CommandContext(t.Context(), python, "-c", askTokenizers, dir, c.tensor)
			script.Stderr = t.Output()
			printed, err := script.Output()
			must(t, err)
			var want struct {
				Texts []string
				Added []int
				Last  []float32
			}
			must(t, json.Unmarshal(printed, &want))

			names, last := namesAndLastRow(t, dir)
			if len(names) != len(want.Texts) || !slices.Equal(last, want.Last) || !slices.Contains(names, c.word) {
				t.Fatalf("got %d names for %d tokens, or the last has the wrong vector, or none is %s", len(names), len(want.Texts), c.word)
			}
			if distinct := slices.Compact(slices.Sorted(slices.Values(names))); len(distinct) != len(names) {
				t.Errorf("%d names repeat", len(names)-len(distinct))
			}
			for id, text := range want.Texts {
				if name := names[id]; !spells(name, text, slices.Contains(want.Added, id)) {
					t.Fatalf("token %d is %q, and is named %q", id, text, name)
				}
			}
			// The files that declare nothing must come to the same names.
			for _, file := range []string{"vocab.json", "vocab.txt"} {
				if path := filepath.Join(dir, file); slices.Contains(vectors.Files(t.Context(), dir), path) {
					if got := mustRead(t, countingMatrix(t, len(names)), vectors.Options{Words: path}); !slices.Equal(got.words, names) {
						t.Errorf("%s gives other names", file)
					}
				}
			}
		})
	}
}

// spells reports whether a name suits the text that a token decodes to after another.
func spells(name, text string, added bool) bool {
	// The library puts U+FFFD for the bytes of a cut character.
	valid := func(s string) string { return strings.ReplaceAll(strings.ToValidUTF8(s, ""), "\ufffd", "") }
	word, spaced := strings.CutPrefix(text, " ")
	startsWithLetter := func(from, to rune) bool { return word != "" && []rune(word)[0] >= from && []rune(word)[0] <= to }
	alphabetic := startsWithLetter('a', 'z') || startsWithLetter('A', 'Z') || startsWithLetter('À', 'ӿ')
	switch name = valid(name); {
	case added:
		return name == word
	case alphabetic && spaced:
		return name == valid(word)
	case alphabetic:
		return name == "##"+valid(word)
	case spaced:
		return name == valid(word) || name == valid(text)
	}
	return name == valid(word) || name == "##"+valid(word)
}

// namesAndLastRow keeps no other vector, since XLM-R's take 768 MB.
func namesAndLastRow(t *testing.T, path string) (names []string, last []float32) {
	r, err := vectors.Open(t.Context(), path, vectors.Options{})
	must(t, err)
	defer func() { must(t, r.Close()) }()
	for {
		chunk, err := r.Next(t.Context())
		if errors.Is(err, io.EOF) {
			return names, last
		}
		must(t, err)
		names, last = append(names, chunk.Words...), chunk.Vectors.Row(len(chunk.Words)-1)
	}
}
