package model_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/model"
)

// Every later wordeq must open this file, so it is never written again. It holds the first 8
// numbers of 300 of Explosion's vectors (CC0), and three odd words.
const version1 = "testdata/v1.npz"

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func mustLoad(t testing.TB, path string) *model.Model {
	t.Helper()
	m, err := model.Load(path)
	must(t, err)
	return m
}

func bytesOf(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

// The figures are what NumPy and SciPy read from the file.
func TestVersion1StillOpens(t *testing.T) {
	m := mustLoad(t, version1)
	if len(m.Words) != 303 || len(m.Labels) != 16 || len(m.Codes.Data) != 1992 || m.Meta.Axes != 4 || m.Meta.Alpha != 0.2 ||
		m.Mean[0] != -0.47361356 || m.Atoms.Row(15)[7] != -0.3258598 || m.Scale[206] != 1.0303671 {
		t.Errorf("got %d words, the labels %q and %+v", len(m.Words), m.Labels, m.Meta)
	}
	if odd := m.Words[300:]; !slices.Equal(odd, []string{"caf\xe9", `back\slash`, "pad"}) {
		t.Errorf("the last words are %q", odd)
	}
	e, err := m.Equation("world")
	const want = "world = 0.82 * POS-NOUN + 0.48 * POS-VERB + 0.21 * CAPITALIZATION - 0.21 * mean - 0.055 * C0 + 0.008 * look"
	if must(t, err); e.String() != want || math.Abs(e.Explained-(1-0.016251354)) > 1e-7 {
		t.Errorf("got %v, which explains %g", e, e.Explained)
	}
}

func TestSaveAndWriterGiveTheSameFile(t *testing.T) {
	m, folder := mustLoad(t, version1), t.TempDir()
	copy(m.Words, []string{"", "a\nb", "\r", `\n`, `\xe9`, "\xe9", "\u0085", "\ufffd"})
	saved, streamed := filepath.Join(folder, "saved"), filepath.Join(folder, "streamed")
	must(t, m.Save(t.Context(), saved))
	m.Meta.Version = model.Version
	if !reflect.DeepEqual(mustLoad(t, saved), m) {
		t.Error("the model changed")
	}

	defer func(most int) { *model.MostHeldTerms = most }(*model.MostHeldTerms)
	*model.MostHeldTerms = len(m.Codes.Data) / 2 // the other half goes by way of the disk
	w, err := model.NewWriter(streamed, m)
	must(t, err)
	for from := 0; from < len(m.Words); from += 100 {
		to := min(from+100, len(m.Words))
		rows := model.Rows{Words: m.Words[from:to], Scale: m.Scale[from:to], Error: m.Error[from:to]}
		for i := from; i < to; i++ {
			rows.Codes.AppendRow(m.Codes.Row(i))
		}
		must(t, w.Append(rows))
	}
	if w.Append(model.Rows{Words: []string{"codeless"}}) == nil {
		t.Error("a word with no code was taken")
	}
	must(t, w.Commit(t.Context()), w.Close())
	if files, _ := os.ReadDir(folder); !bytes.Equal(bytesOf(t, streamed), bytesOf(t, saved)) || len(files) != 2 {
		t.Errorf("the files differ, or are not alone: %v", files)
	}
}

// withMember returns the path of a copy of version1 with one member replaced, or removed by "".
func withMember(t testing.TB, name, content string) string {
	old, err := zip.OpenReader(version1)
	must(t, err)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, member := range old.File {
		if member.Name != name {
			must(t, archive.Copy(member))
		} else if content != "" {
			w, err := archive.CreateHeader(&zip.FileHeader{Name: name})
			must(t, err)
			_, err = io.WriteString(w, content)
			must(t, err)
		}
	}
	must(t, archive.Close(), old.Close())
	return store(t, out.Bytes())
}

func store(t testing.TB, content []byte) string {
	path := filepath.Join(t.TempDir(), "model.npz")
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

func array[T npy.Number](values []T, shape ...int) string {
	return string(npy.HeaderOf[T](shape...).Bytes()) + string(npy.Bytes(values))
}

func TestADamagedOrNewerFileGetsAPlainError(t *testing.T) {
	whole := bytesOf(t, version1)
	flipped := slices.Clone(whole)
	flipped[2000] ^= 1
	for path, want := range map[string]string{
		store(t, whole[:len(whole)/2]): "is not a model, or is cut off",
		store(t, nil):                  "is not a model",
		store(t, flipped):              "is damaged: data.npy: zip: checksum error",

		withMember(t, "meta.json", `{"version": 4, "axes": ["C0"]}`):                "format version 4, and this wordeq reads up to 3; upgrade",
		withMember(t, "meta.json", `{"version": 1, "axes": 99}`):                    "99 axes",
		withMember(t, "meta.json", `{"name": "other"}`):                             "has no version",
		withMember(t, "meta.json", `{"version`):                                     "is damaged: meta.json",
		withMember(t, "meta.json", ""):                                              "has no meta.json",
		withMember(t, "mean.npy", ""):                                               "is damaged: open mean.npy",
		withMember(t, "words.txt", "a\nb\n"):                                        "2 words have 303 codes",
		withMember(t, "data.npy", array([]float32{1}, 1<<40)):                       "data.npy: the array is cut off",
		withMember(t, "atoms.npy", array([]float32{1}, 1)):                          "atoms.npy: not a row-major array",
		withMember(t, "mean.npy", array(slices.Repeat([]float64{1e300}, 8), 8)):     "not finite",
		withMember(t, "indices.npy", array(slices.Repeat([]int32{16}, 1992), 1992)): "outside the 16 columns",
		withMember(t, "indptr.npy", array(make([]int64, 304), 304)):                 "row offsets",
	} {
		if _, err := model.Load(path); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}

// Members are replaced whole, since a change to the file's own bytes would only meet the checksum.
func FuzzLoad(f *testing.F) {
	names := strings.Fields("meta.json words.txt labels.txt shape.npy indptr.npy indices.npy data.npy atoms.npy mean.npy scale.npy error.npy")
	archive, err := zip.OpenReader(version1)
	must(f, err)
	for i, name := range names {
		member, err := archive.Open(name)
		must(f, err)
		content, err := io.ReadAll(member)
		must(f, err)
		f.Add(uint8(i), string(content))
	}
	must(f, archive.Close())
	f.Fuzz(func(t *testing.T, member uint8, content string) {
		m, err := model.Load(withMember(t, names[int(member)%len(names)], content))
		for i := 0; err == nil && i < len(m.Words); i += 50 {
			if _, err := m.Equation(m.Words[i]); err != nil {
				t.Error(err)
			}
		}
	})
}
