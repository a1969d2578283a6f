package vectors

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/files"
	"github.com/wordeq/wordeq/internal/textfile"
	"github.com/wordeq/wordeq/internal/unpack"
)

const indexSuffix, pyTorchIndex = ".safetensors.index.json", "pytorch_model.bin.index.json"

// The files that name a model's tokens, the one that declares most first.
var tokenizerFiles = []string{"tokenizer.json", "vocab.json", "vocab.txt"}

// folder is a model as Hugging Face's libraries download or save it.
type folder struct {
	dir   string
	index string // the path of the list of shards, or ""
}

// findFolder returns the model that a path means, if it is a folder or a list of shards.
func findFolder(path string) (f folder, ok bool) {
	if strings.HasSuffix(path, indexSuffix) || filepath.Base(path) == pyTorchIndex {
		return folder{filepath.Dir(path), path}, true
	}
	if info, err := os.Stat(path); path == files.Stdin || err != nil || !info.IsDir() {
		return f, false
	}
	f.dir = path
	// The hub's cache keeps each revision in a folder of its own.
	if revision, err := os.ReadFile(f.path("refs/main")); err == nil {
		f.enter("snapshots/" + strings.TrimSpace(string(revision)))
	} else if revisions := f.files("snapshots", "*"); len(revisions) == 1 {
		f.dir = revisions[0]
	}
	// sentence-transformers keeps the tokens with the first of its modules.
	var modules []struct{ Path string }
	if text, err := os.ReadFile(f.path("modules.json")); err == nil && json.Unmarshal(text, &modules) == nil && len(modules) > 0 {
		f.enter(modules[0].Path)
	}
	if indexes := f.files(".", "*"+indexSuffix); len(indexes) > 0 && len(f.files(".", "model.safetensors")) == 0 {
		f.index = indexes[max(slices.Index(indexes, f.path("model"+indexSuffix)), 0)]
	} else if indexes := f.files(".", pyTorchIndex); len(indexes) > 0 && len(f.files(".", "*.safetensors")) == 0 {
		f.index = indexes[0]
	}
	return f, true
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

func (f *folder) enter(name string) {
	if filepath.IsLocal(name) {
		f.dir = f.path(name)
	}
}

// files returns the paths in a subfolder that match each pattern in turn, less hidden ones.
func (f *folder) files(subfolder string, patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(f.path(subfolder)), pattern) // the patterns are well formed
		for _, name := range names {
			if name[0] != '.' {
				paths = append(paths, filepath.Join(f.path(subfolder), name))
			}
		}
	}
	return paths
}

// weights returns the files of tensors and, from an index, the file of each tensor.
func (f *folder) weights(ctx context.Context) (paths []string, shardOf map[string]string, err error) {
	if f.index == "" {
		for _, pattern := range []string{"model.safetensors", "*.safetensors", "pytorch_model*.bin", "*.pt", "*.pth"} {
			if paths = f.files(".", pattern); len(paths) > 0 {
				break
			}
		}
		return paths, nil, nil
	}
	shardOf, err = textfile.Read(ctx, f.index, func(text string) (map[string]string, error) {
		var index struct {
			Shards map[string]string `json:"weight_map"`
		}
		if json.Unmarshal([]byte(text), &index) != nil || len(index.Shards) == 0 {
			return nil, errors.New("the list of shards is cut off or damaged")
		}
		for name, shard := range index.Shards {
			if !filepath.IsLocal(shard) {
				return nil, fmt.Errorf("the shard %.80q is outside the model's folder", shard)
			}
			index.Shards[name] = f.path(shard)
		}
		return index.Shards, nil
	})
	return slices.Compact(slices.Sorted(maps.Values(shardOf))), shardOf, err
}

// Files returns the files that make up the input at path, which no output should replace. That is
// path itself, unless it means a model's folder.
func Files(ctx context.Context, path string) []string {
	f, ok := findFolder(path)
	if !ok {
		return []string{path}
	}
	weights, _, _ := f.weights(ctx) // Open reports a damaged index
	others := []string{"*" + indexSuffix, "*config*.json", "*tokens*.json", "modules.json", "merges.txt", "*.tiktoken", "*.model", "pytorch_model*", "params.npz"}
	return slices.Concat(weights, f.files(".", tokenizerFiles...), f.files(".", others...))
}

// vocabulary reads the model's tokenizer. It is nil if the folder has none.
func (f *folder) vocabulary(ctx context.Context) (*vocabulary, error) {
	paths := append(f.files(".", tokenizerFiles...), f.files(".", "*.vocab", "*.tiktoken")...)
	if len(paths) == 0 && len(f.files(".", "*.model")) > 0 {
		return nil, fmt.Errorf(`the folder has a SentencePiece model but no tokenizer.json; download that too, `+
			`or use the folder that this makes: python -c "%s" %s converted`, saveTokenizer, shellWord(f.dir))
	}
	if len(paths) == 0 {
		return nil, nil
	}
	var added map[int]string
	for _, path := range f.files(".", "added_tokens.json") {
		var err error
		added, err = textfile.Read(ctx, path, func(text string) (map[int]string, error) { return parseIDs([]byte(text)) })
		if err != nil {
			return nil, err
		}
	}
	return readVocabulary(ctx, paths[0], added, nil)
}

// find returns the file that holds the wished matrix, and the matrix's name.
func (f *folder) find(ctx context.Context, wish tensorWish) (path, name string, err error) {
	paths, shardOf, err := f.weights(ctx)
	if err != nil {
		return "", "", err
	}
	if len(paths) == 0 {
		for _, keys := range f.files(".", "vocab/key2row", "*/vocab/key2row") { // an installed package has the pipeline in a folder
			return "", "", fmt.Errorf(`this is a spaCy pipeline; this saves its vectors: python -c "%s" %s vectors.csv`,
				saveSpacy, shellWord(filepath.Dir(filepath.Dir(keys))))
		}
		return "", "", errors.New("this folder has no .safetensors file, so it is not a model's; name a file of vectors in it")
	}
	// Where the index tells which shards matter, the others need not have been downloaded.
	var wanted []string
	for name, shard := range shardOf {
		if name == wish.tensor || wish.tensor == "" && isInputTable(name) {
			wanted = append(wanted, shard)
		}
	}
	if len(wanted) > 0 {
		paths = slices.Compact(slices.Sorted(slices.Values(wanted)))
	}
	all, places, err := listTensors(ctx, paths)
	if err == nil {
		name, err = wish.choose(all)
	}
	if err != nil {
		return "", "", err
	}
	if wish.tensor == "" && headName.MatchString(name) && !f.config().isTied() {
		return "", "", fmt.Errorf("%.80s is the output table, and the folder lacks the input one; download the model's other shards", name)
	}
	if len(places[name]) > 1 {
		return "", "", fmt.Errorf("both %s and %s hold %.80s; name one of those files in place of the folder", places[name][0], places[name][1], name)
	}
	return places[name][0], name, nil
}

// Matrices lists those of a model's folder, the tallest first, or none if path is not one.
func Matrices(ctx context.Context, path string) ([]Matrix, error) {
	f, ok := findFolder(path)
	if !ok {
		return nil, nil
	}
	tensors, err := f.tensors(ctx)
	return tallestFirst(tensors), err
}

// tensors lists those of the files that have been downloaded.
func (f *folder) tensors(ctx context.Context) (map[string]tensor, error) {
	paths, _, err := f.weights(ctx)
	isAbsent := func(path string) bool { _, err := os.Stat(path); return errors.Is(err, fs.ErrNotExist) }
	all, _, listErr := listTensors(ctx, slices.DeleteFunc(paths, isAbsent))
	return all.tensors, cmp.Or(err, listErr)
}

// listTensors joins the headers of some files. places has the files that hold each tensor.
func listTensors(ctx context.Context, paths []string) (all checkpoint, places map[string][]string, err error) {
	all.tensors, places = map[string]tensor{}, map[string][]string{}
	for i := 0; i < len(paths) && err == nil; i++ {
		err = unpack.Read(ctx, paths[i], func(file *unpack.File) error {
			if head := file.Head(); !isCheckpoint(head) {
				return cmp.Or(foreignFormat(head), errors.New("this is neither a safetensors nor a PyTorch file"))
			}
			c, err := readCheckpoint(file)
			for name, t := range c.tensors {
				all.format, all.tensors[name], places[name] = c.format, t, append(places[name], paths[i])
			}
			return err
		})
	}
	return all, places, err
}

// shellWord quotes a path for a command that the user will paste.
func shellWord(path string) string {
	if !strings.ContainsAny(path, " \t\n\"'`$&;|<>()[]{}*?!#~") {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
