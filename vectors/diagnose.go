package vectors

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/textfile"
)

const (
	saveAsText     = "save it as text, as gensim's save_word2vec_format does"
	saveMatrix     = "save its matrix with numpy.save"
	saveDirections = `import sys, gguf; f = open(sys.argv[2], 'w'); ` +
		`[print(t.name, *t.data, file=f) for t in gguf.GGUFReader(sys.argv[1]).tensors]; f.close()`
	saveSpacy = `import sys, csv, spacy; v = spacy.load(sys.argv[1]).vocab; f = open(sys.argv[2], 'w', newline='', encoding='utf-8'); w = csv.writer(f); ` +
		`w.writerow(['word', *range(v.vectors_length)]); w.writerows([v.strings[k], *x] for k, x in v.vectors.items()); f.close()`
	saveTokenizer = `import sys, transformers as t; ` +
		`[c.from_pretrained(sys.argv[1]).save_pretrained(sys.argv[2]) for c in (t.AutoModel, t.AutoTokenizer)]`
	isJSON        = "JSON, not vectors; for a model's tokens, name its folder"
	downloadAgain = "a web page, not the vectors; download them again"
)

// signatures are the first bytes of what users mistake for a file of vectors.
var signatures = []struct{ prefix, advice string }{
	{"version https://git-lfs", "a Git LFS pointer, not the vectors; run git lfs pull"},
	{"<!doctype html", downloadAgain},
	{"<html>", downloadAgain},
	{"<html lang", downloadAgain},
	{"<html xmlns", downloadAgain},
	{"<?xml ", downloadAgain},
	{"{\"", isJSON},
	{"{\n", isJSON},
	{"{\r\n", isJSON},
	{"\x80\x02", "a Python pickle or gensim model; " + saveAsText},
	{"\x80\x03", "a Python pickle or gensim model; " + saveAsText},
	{"\x80\x04", "a Python pickle or gensim model; " + saveAsText},
	{"\x80\x05", "a Python pickle or gensim model; " + saveAsText},
	{"7z\xbc\xaf", "a 7z archive; unpack it first"},
	{"Rar!\x1a", "a RAR archive; unpack it first"},
	{"\x89HDF", "an HDF5 file; " + saveMatrix},
	{"PAR1\x15", "a Parquet file; " + saveMatrix},
	{"GGUF\x03", "a GGUF model; use the model.safetensors that it was made from"},
	{"SQLite format 3", "an SQLite database, such as a .magnitude file; " + saveAsText},
}

// foreignArchive knows the zip files whose members are not files of vectors.
func foreignArchive(members []string) error {
	switch {
	case slices.Contains(members, "indptr.npy"):
		return ErrSparse
	case slices.ContainsFunc(members, func(name string) bool { return path.Base(name) == "data.pkl" }):
		return errors.New("this is a PyTorch pickle that is not as torch.save writes it; load it and save it again")
	}
	return nil
}

func foreignFormat(text []byte) error {
	text = bytes.TrimLeft(text, " \r\n")
	if bytes.HasPrefix(text, []byte("GGUF")) && bytes.Contains(text[:min(len(text), 1024)], []byte("controlvector")) {
		return fmt.Errorf(`this is a GGUF control vector; with pip install gguf, this saves a row for each layer: python -c "%s" FILE directions.txt`, saveDirections)
	}
	for _, s := range signatures {
		head := string(text[:min(len(text), len(s.prefix))])
		if head == s.prefix || s.prefix[0] == '<' && bytes.EqualFold([]byte(head), []byte(s.prefix)) {
			return errors.New("this is " + s.advice)
		}
	}
	return nil
}

// whyNotNumbers explains a row whose last fields are not all numbers.
func whyNotNumbers(fields []string) error {
	bad := fields[max(len(fields)-trailingNumbers(fields)-1, 0)]
	switch {
	case hasControl([]byte(strings.Join(fields, ""))):
		return errors.New("this is binary data of a kind that wordeq does not know; " + saveAsText)
	case len(fields) > 1 && textfile.IsNumber(bad):
		return fmt.Errorf("%.40q has a decimal comma, and numbers need a point", bad)
	}
	return fmt.Errorf("%.40q is not a number; a row is a word and then its numbers", bad)
}

func hasControl(text []byte) bool {
	return slices.ContainsFunc(text, func(c byte) bool { return c < ' ' })
}
