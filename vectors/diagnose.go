package vectors

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

const saveAsText = "save it as text, as gensim's save_word2vec_format does"

// signatures are the first bytes of what users mistake for a text file of vectors.
var signatures = []struct{ prefix, advice string }{
	{"version https://git-lfs", "a Git LFS pointer, not the vectors; run git lfs pull"},
	{"<!doctype html", "a web page, not the vectors; download them again"},
	{"<html>", "a web page, not the vectors; download them again"},
	{"<html lang", "a web page, not the vectors; download them again"},
	{"\x80\x02", "a Python pickle or gensim model; " + saveAsText},
	{"\x80\x03", "a Python pickle or gensim model; " + saveAsText},
	{"\x80\x04", "a Python pickle or gensim model; " + saveAsText},
	{"\x80\x05", "a Python pickle or gensim model; " + saveAsText},
	{"\xba\x16\x4f\x2f", "a binary fastText model; use its .vec file"},
	{"\x93NUMPY", "a NumPy array, which has no words; wordeq solve takes those"},
	{"PK\x03\x04", "a zip archive or a model; wordeq needs the text file of vectors, plain or gzipped"},
	{"BZh91AY", "compressed with bzip2; unpack it first"},
	{"\xfd7zXZ", "compressed with xz; unpack it first"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"},
}

func foreignFormat(text []byte) error {
	text = bytes.TrimLeft(text, " \r\n")
	for _, s := range signatures {
		head := string(text[:min(len(text), len(s.prefix))])
		if head == s.prefix || s.prefix[0] == '<' && bytes.EqualFold([]byte(head), []byte(s.prefix)) {
			return errors.New("this is " + s.advice)
		}
	}
	return nil
}

// whyNotNumbers explains a row whose last fields are not all numbers.
func whyNotNumbers(fields [][]byte) error {
	bad := fields[max(len(fields)-trailingNumbers(fields)-1, 0)]
	withPoint := bytes.Replace(bad, []byte(","), []byte("."), 1)
	switch {
	case slices.ContainsFunc(fields, func(f []byte) bool { return bytes.ContainsFunc(f, func(r rune) bool { return r < ' ' }) }):
		return errors.New("this is binary data; " + saveAsText)
	case len(fields) > 1 && trailingNumbers([][]byte{withPoint}) == 1 && !bytes.HasSuffix(bad, []byte(",")):
		return fmt.Errorf("%.40q has a decimal comma, and numbers need a point", bad)
	case bytes.ContainsAny(bad, ",;|"):
		return fmt.Errorf("%.40q is not a number; fields must be split by spaces or tabs, not commas, semicolons or bars", bad)
	}
	return fmt.Errorf("%.40q is not a number; a row is a word and then its numbers, with no title or column names", bad)
}
