package vectors_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/vectors"
)

func npyFile(fortran bool, values []float32, shape ...int) string {
	return string(npy.Header{Type: npy.Float32, Fortran: fortran, Shape: shape}.Bytes()) + floats(values...)
}

func safetensorsFile(header, values string) string {
	return pack(uint64(len(header))) + header + values
}

func TestMatricesOfEveryTypeAndOrder(t *testing.T) {
	for name := range strings.FieldsSeq("f2.npy bf16.npy f4.npy f8.npy big-endian.npy fortran.npy one.npz") {
		mustRead(t, "testdata/"+name, vectors.Options{}).expect(t, "0|1", fixture...)
		if m, err := vectors.ReadArray(t.Context(), "testdata/"+name); err != nil || m.Rows != 2 || !slices.Equal(m.Data, fixture) {
			t.Errorf("%s: got %v, %v", name, m, err)
		}
	}
	for tensor, kind := range map[string]string{"f2": "float16", "bf16": "bfloat16", "f4": "float32", "f8": "float64"} {
		c := mustRead(t, "testdata/several.safetensors", vectors.Options{Tensor: tensor})
		if c.expect(t, "0|1", fixture...); c.Type != kind {
			t.Errorf("%s is called %s", tensor, c.Type)
		}
	}
}

func TestATallMatrixInBothOrders(t *testing.T) {
	const rows, width = 100, 3000 // three pieces
	byRow, byColumn := make([]float32, rows*width), make([]float32, rows*width)
	for i := range byRow {
		byRow[i], byColumn[i%width*rows+i/width] = float32(i), float32(i)
	}
	for _, file := range []string{npyFile(false, byRow, rows, width), npyFile(true, byColumn, rows, width)} {
		if c := mustRead(t, store(t, file), vectors.Options{}); !slices.Equal(c.values, byRow) || c.words[rows-1] != "99" {
			t.Errorf("the rows differ in %.60q", file)
		}
		if c := mustRead(t, store(t, file), vectors.Options{Words: store(t, "a\nb\n"), Limit: 2}); !slices.Equal(c.values, byRow[:2*width]) {
			t.Errorf("the rows before the padding differ in %.60q", file)
		}
	}
}

func TestClaimedRowsCanBeFilledInAnyOrder(t *testing.T) {
	values := []float32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	plain := npyFile(false, values, 5, 2)
	for _, file := range []string{plain, wrap(t, plain, "gzip"), npyFile(true, []float32{0, 2, 4, 6, 8, 1, 3, 5, 7, 9}, 5, 2)} {
		a, err := vectors.OpenArray(t.Context(), store(t, file))
		if err != nil {
			t.Fatal(err)
		}
		got := matrix.NewDense(5, 2)
		var fills []func() error
		for first := 0; first < got.Rows; first += 2 {
			m, fill, err := a.Claim(2)
			if err != nil {
				t.Fatal(err)
			}
			fills = append(fills, func() error {
				dst := got.Slice(first, first+m.Rows)
				if fill == nil {
					copy(dst.Data, m.Data)
					return nil
				}
				return fill(dst)
			})
		}
		if _, _, err := a.Claim(2); !errors.Is(err, io.EOF) {
			t.Errorf("after the last row, got %v", err)
		}
		if err := errors.Join(fills[2](), fills[0](), fills[1](), a.Close()); err != nil || !slices.Equal(got.Data, values) {
			t.Errorf("%.60q gave %v, %v", file, got.Data, err)
		}
	}
}

func TestChoosingATensor(t *testing.T) {
	const path = "testdata/several.safetensors"
	if c := mustRead(t, path, vectors.Options{Words: store(t, "a\nb\nc\nd\n")}); c.Tensor != "taller" {
		t.Errorf("four names chose %q", c.Tensor)
	}
	for part, o := range map[string]vectors.Options{
		"holds steps (5 × 3), taller (4 × 3), bf16 (2 × 3)": {},
		"no single one has the 2 rows":                      {Words: store(t, "a\nb\n")},
		"no matrix is called gain":                          {Tensor: "gain"},
		"type I8":                                           {Tensor: "steps"},
	} {
		_, err := read(t, path, o)
		expectError(t, err, part)
	}
	_, err := read(t, "testdata/f4.npy", vectors.Options{Tensor: "x"})
	expectError(t, err, "no tensors", "NumPy")
	_, err = read(t, "testdata/gensim.bin", vectors.Options{Words: store(t, "a\nb\n")})
	expectError(t, err, "words of its own")
}

func TestBadMatrices(t *testing.T) {
	refuse(t, npyFile(false, fixture, 3, 3), "cut off", "found 2 rows, expected 3")
	refuse(t, npyFile(true, fixture, 3, 3), "cut off", "found 6 values, expected 9")
	refuse(t, npyFile(false, []float32{1, float32(math.Inf(1))}, 2, 1), "row 1", "holds +Inf")
	refuse(t, npyFile(false, fixture, 1, 2, 3), "3 dimensions")
	refuse(t, npyFile(false, nil, 0, 3), "no vectors")
	refuse(t, npyFile(false, nil, 300, 50_000), "300 × 50000", "limit of 16384")
	refuse(t, npyFile(false, nil, 1<<40, 3), "limit of 100000000")
	refuse(t, npyFile(false, nil, 1<<40, 1<<40), "over the limit")
	refuse(t, npyFile(false, nil, 3_000_000, 8192), "found 0 rows, expected 3000000")
	refuse(t, string(npy.Header{Type: "|O", Shape: []int{2}}.Bytes()), `type "|O"`)

	entry := `{"t":{"dtype":"F32","shape":[%d,3],"data_offsets":[%d,%d]}}`
	refuse(t, safetensorsFile(fmt.Sprintf(entry, 3, 0, 36), floats(fixture...)), "found 2 rows, expected 3")
	refuse(t, safetensorsFile(fmt.Sprintf(entry, 2, 0, 20), floats(fixture...)), "offsets of t")
	refuse(t, safetensorsFile(fmt.Sprintf(entry, 2, 100, 124), floats(fixture...)), "cut off before t")
	refuse(t, safetensorsFile(fmt.Sprintf(entry, 1<<60, 0, 24), ""), "limit of 100000000")
	refuse(t, safetensorsFile(entry, ""), "header is cut off or damaged")
	refuse(t, pack(uint64(1<<30))+`{"t":`, "limit of 16777216")
}

func TestNamesOfRows(t *testing.T) {
	matrix := store(t, npyFile(false, []float32{1, 2, 3}, 3, 1))
	for text, want := range map[string]string{
		"a\nb c\nd\n":                           "a|b c|d",
		"\ufeffa \r\n\r\nb c\r\nd\r\n\r\n":      "a|b c|d",
		"a\nb\na":                               "a|b|a",
		"a\n\nb\n":                              "a||b",
		"[PAD]\n,\n\"\n":                        `[PAD]|,|"`,
		"[\n\"\n,\n":                            `[|"|,`,
		"the 90\n, 80\n1984 7\n":                "the|,|1984",
		"new york\t-1.5\nb\t-2\nc\t-3\n":        "new york|b|c",
		"0,a\n1,b\n2,c\n":                       "a|b|c",
		"\"a\";;\n\"b; c\";;\n\"d\";;\n":        "a|b; c|d",
		"bank|1\nbank|2\nbat|1\n":               "bank|1|bank|2|bat|1",
		"item 1\nitem 2\nitem 3\n":              "item 1|item 2|item 3",
		"Yes, it is.\nNo, sir.\nRoom, 101\n":    "Yes, it is.|No, sir.|Room, 101",
		`["a", "b\nc", "d"]`:                    "a|b\nc|d",
		"{\n \"c\": 2, \"a\": 0, \"model\": 1}": "a|model|c",

		// Byte-level and SentencePiece tokens, as their tokenizers decode them.
		`{"Ġthe": 0, "ing": 1, "ĠcafÃ©": 2}`:                                            "the|##ing|café",
		`{"Ġ": 0, "ĊĊ": 1, "ĠâĢ": 2}`:                                                   " |\n\n|\xe2\x80",
		`{"Ġ####": 0, "##": 1, "<|endoftext|>": 2}`:                                     " ####|####|<|endoftext|>",
		`{"model": {"vocab": [["<unk>", 0], ["▁the", -1.5], ["s", -2]]}}`:               "<unk>|the|##s",
		`{"added_tokens":[{"id":2,"content":"<s>"}],"model":{"vocab":{"Ġa":0,"Ńł":1}}}`: "a|##\xad\xa0|<s>",
	} {
		mustRead(t, matrix, vectors.Options{Words: store(t, text)}).expect(t, want, 1, 2, 3)
	}
	for text, part := range map[string]string{
		"a\nb\n":                   "has 3 rows, but",
		"a\nb\n\n":                 "has 2 names",
		"Mine\na\nb\nc\n":          `if "Mine" is a heading`,
		"a\n":                      "a vector must be a row",
		`{"a": 0, "b": 1, "c": 3}`: "nothing names row 2",
		`{"a": 0, "b": 1, "c": 1}`: `"b" and "c" both name row 1`,
		`{"a": 0, "b": `:           "JSON is cut off",
		`{"a": "b"}`:               "not a list of names",
		"\x93NUMPY\x01\x00v\x00{":  "binary data",
		"":                         "empty",
	} {
		_, err := read(t, matrix, vectors.Options{Words: store(t, text)})
		expectError(t, err, part)
	}
}
