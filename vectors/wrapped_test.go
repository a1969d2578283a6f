package vectors_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/unpack"
	"github.com/wordeq/wordeq/vectors"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := cmp.Or(errs...); err != nil {
		t.Fatal(err)
	}
}

// archive takes names and contents by turns.
func archive(t testing.TB, format string, files ...string) string {
	var out bytes.Buffer
	zipped, tarred := zip.NewWriter(&out), tar.NewWriter(&out)
	for file := range slices.Chunk(files, 2) {
		var w io.Writer = tarred
		var err error
		if format == "zip" {
			w, err = zipped.Create(file[0])
		} else {
			err = tarred.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1]))})
		}
		must(t, err)
		_, err = io.WriteString(w, file[1])
		must(t, err)
	}
	must(t, map[string]io.Closer{"zip": zipped, "tar": tarred}[format].Close())
	return out.String()
}

// wrap takes layers such as tar.gz, the innermost first.
func wrap(t testing.TB, content, layers string) string {
	for layer := range strings.SplitSeq(layers, ".") {
		if layer == "zip" || layer == "tar" {
			content = archive(t, layer, "README.md", "Hello", "./data/v", content, "__MACOSX/data/._v", "x")
		}
		for _, compression := range unpack.Compressions {
			if compression.Name == layer {
				var out bytes.Buffer
				w, err := compression.NewWriter(&out)
				must(t, err)
				_, err = io.WriteString(w, content)
				must(t, err, w.Close())
				content = out.String()
			}
		}
	}
	return content
}

// pipe makes standard input a pipe that holds content, and returns its open end.
func pipe(t *testing.T, content string) io.Closer {
	r, w, err := os.Pipe()
	must(t, err)
	_, err = w.WriteString(content)
	must(t, err)
	stdin := os.Stdin
	os.Stdin = r
	t.Cleanup(func() { os.Stdin, _, _ = stdin, r.Close(), w.Close() })
	return w
}

func TestEveryFormatInEveryWrapping(t *testing.T) {
	scratch := t.TempDir()
	files := map[string]vectors.Options{store(t, "a 1 0\nb 0 1\n"): {}, "testdata/several.safetensors": {Tensor: "f2"}}
	for name := range strings.FieldsSeq("gensim.bin fasttext.bin f4.npy fortran.npy") {
		files["testdata/"+name] = vectors.Options{}
	}
	t.Setenv("TMPDIR", scratch)
	for path, o := range files {
		want := mustRead(t, path, o)
		for layers := range strings.FieldsSeq("plain gz bz2 xz zst zip tar tar.gz gz.zip") {
			wrapped := wrap(t, load(t, path), layers)
			must(t, pipe(t, wrapped).Close())
			for _, source := range []string{store(t, wrapped), "-"} {
				got := mustRead(t, source, o)
				slices.Reverse(got.Layers)
				if found := cmp.Or(strings.Join(got.Layers, "."), "plain"); found != layers {
					t.Errorf("%s was taken for %s", layers, found)
				}
				if got.Layers = nil; !reflect.DeepEqual(got, want) {
					t.Errorf("%s differs in %s from %s", path, layers, source)
				}
			}
		}
	}
	if litter, _ := os.ReadDir(scratch); len(litter) > 0 {
		t.Errorf("%v is left behind", litter)
	}
}

func TestCutOrDamagedWrappingIsAnError(t *testing.T) {
	for _, content := range []string{"2 2\na 1 0\nb 0 1\n", load(t, "testdata/gensim.bin"), load(t, "testdata/f4.npy")} {
		for layer := range strings.FieldsSeq("gz bz2 xz zst zip") {
			whole := wrap(t, content, layer)
			for _, size := range []int{12, len(whole) / 2, len(whole) - 1} {
				refuse(t, whole[:size], layer+" data is cut off")
			}
		}
		wrongSum := []byte(wrap(t, content, "gz"))
		wrongSum[len(wrongSum)-6]++
		refuse(t, string(wrongSum), "checksum")
	}
	text := wrap(t, "3 2\na 1 0\nb 0 1\n", "gz")
	refuse(t, text[:len(text)-8], "line 4 of the header's 3 words")
	refuse(t, wrap(t, strings.Repeat("a 1 0\n", 200), "tar")[:2000], "tar data is cut off")
	refuse(t, wrap(t, "a 1\n", "gz.gz.gz.gz.gz"), "limit of 4 layers")
}

func TestAnArchiveOfSeveralFiles(t *testing.T) {
	for _, format := range []string{"zip", "tar"} {
		path := store(t, archive(t, format, "50d.txt", "a 1\n", "more/100d.txt", "b 2\n"))
		_, err := read(t, path, vectors.Options{})
		expectError(t, err, "50d.txt, more/100d.txt", "as in "+path+"/50d.txt")
		mustRead(t, path+"/50d.txt", vectors.Options{}).expect(t, "a", 1)
		mustRead(t, path+"/more/100d.txt", vectors.Options{}).expect(t, "b", 2)
		_, err = read(t, path+"/300d.txt", vectors.Options{})
		expectError(t, err, "50d.txt, more/100d.txt", "there is no 300d.txt")
	}
	refuse(t, archive(t, "zip", "README", "Hello"), "no data file")
	refuse(t, archive(t, "zip", "model/version", "3", "model/data.pkl", "\x80\x02"), "PyTorch pickle")
	refuse(t, archive(t, "zip", "data.npy", "", "indptr.npy", ""), "wordeq model")
	_, err := read(t, "testdata/f4.npy/x", vectors.Options{})
	expectError(t, err, "neither a folder nor an archive")
}

func TestZipMembersInOtherCompressions(t *testing.T) {
	for _, compression := range unpack.Compressions {
		method, known := map[string]uint16{"bz2": 12, "zst": 93, "xz": 95}[compression.Name]
		if !known {
			continue
		}
		const content = "a 1 0\n"
		packed := wrap(t, content, compression.Name)
		var out bytes.Buffer
		zipped := zip.NewWriter(&out)
		w, err := zipped.CreateRaw(&zip.FileHeader{
			Name: "v", Method: method, CRC32: crc32.ChecksumIEEE([]byte(content)),
			CompressedSize64: uint64(len(packed)), UncompressedSize64: uint64(len(content)),
		})
		must(t, err)
		_, err = io.WriteString(w, packed)
		must(t, err, zipped.Close())
		mustRead(t, store(t, out.String()), vectors.Options{}).expect(t, "a", 1, 0)
	}
}

func TestASilentPipeDoesNotOutlastTheContext(t *testing.T) {
	pipe(t, "a 1 0\n")
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	if _, err := vectors.Open(ctx, "-", vectors.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v", err)
	}
}
