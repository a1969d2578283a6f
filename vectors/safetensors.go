package vectors

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/unpack"
)

// A tensor takes about 100 bytes of the header, and the largest files have a few thousand.
const maxTensorHeader = 1 << 24

var tensorTypes = map[string]string{"F16": npy.Float16, "BF16": npy.BFloat16, "F32": npy.Float32, "F64": npy.Float64}

// tensor is an entry of the JSON that a .safetensors starts with, after 8 bytes of its length.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"` // from the end of the JSON
}

// tensorWish is how to choose among several matrices.
type tensorWish struct {
	name       string
	vocabulary *vocabulary // whose names the rows must fit; may be nil
	tokens     bool        // the matrix is a language model's table of input tokens
}

// inputTables are what models call their table of input tokens, less the modules around it and
// ".weight". The output's table has as many rows, so only the name tells the two apart.
var inputTables = []string{
	"shared", "embed_tokens", "word_embeddings", "wte", "embed_in", "tok_embeddings", "tokens_embed",
	"token_embedding", "word_embedding", "embeddings", "embedding",
}

// inputRank returns a tensor's place in inputTables, or their number if it is none of them.
func inputRank(name string) int {
	module := strings.TrimSuffix(name, ".weight")
	if rank := slices.Index(inputTables, module[strings.LastIndexByte(module, '.')+1:]); rank >= 0 {
		return rank
	}
	return len(inputTables)
}

// seekTensor reads up to the first value of a matrix.
func seekTensor(file *unpack.File, wish tensorWish) (name string, h npy.Header, err error) {
	tensors, err := readTensors(file)
	if err != nil {
		return "", h, err
	}
	name, err = wish.choose(tensors)
	if err != nil {
		return "", h, err
	}
	t := tensors[name]
	h = npy.Header{Type: tensorTypes[t.Type], Shape: t.Shape}
	_, size, err := h.Element()
	if err != nil {
		return "", h, fmt.Errorf("%.80s has values of type %.20s, and wordeq reads F16, BF16, F32 and F64", name, t.Type)
	}
	if err := checkShape(t.Shape[0], t.Shape[1]); err != nil {
		return "", h, err
	}
	if t.Offsets[0] < 0 || t.Offsets[1]-t.Offsets[0] != int64(h.Len())*int64(size) {
		return "", h, fmt.Errorf("the safetensors header is damaged: the offsets of %.80s do not match its shape", name)
	}
	err = file.Skip(t.Offsets[0])
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("%w before %.80s", errCutOff, name)
	}
	return name, h, err
}

func readTensors(file io.Reader) (map[string]tensor, error) {
	var size uint64
	if err := binary.Read(file, binary.LittleEndian, &size); err != nil {
		return nil, err
	}
	if size > maxTensorHeader {
		return nil, fmt.Errorf("the safetensors header declares %d bytes, over the limit of %d", size, maxTensorHeader)
	}
	text, err := io.ReadAll(io.LimitReader(file, int64(size)))
	if err != nil {
		return nil, err
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(text, &entries); err != nil || len(text) < int(size) {
		return nil, errors.New("the safetensors header is cut off or damaged")
	}
	delete(entries, "__metadata__")
	tensors := map[string]tensor{}
	for name, entry := range entries {
		var t tensor
		if json.Unmarshal(entry, &t) != nil {
			return nil, fmt.Errorf("the safetensors header is damaged at %.80s", name)
		}
		if len(t.Shape) == 2 {
			tensors[name] = t
		}
	}
	return tensors, nil
}

func (w tensorWish) choose(tensors map[string]tensor) (string, error) {
	if _, found := tensors[w.name]; found && w.name != "" {
		return w.name, nil
	}
	if len(tensors) == 0 {
		return "", errors.New("none of the tensors is a matrix")
	}
	failure := &TensorError{Matrices: tallestFirst(tensors), Asked: w.name}
	if w.name != "" {
		return "", failure
	}
	left := failure.Matrices
	if w.vocabulary != nil {
		failure.Names = len(w.vocabulary.names)
		fits := map[int]bool{} // by the number of rows, which thousands of layers may share
		left = narrow(left, func(m Matrix) bool {
			if _, known := fits[m.Rows]; !known {
				fits[m.Rows] = w.vocabulary.fits(m.Rows)
			}
			return fits[m.Rows]
		})
		if w.vocabulary.padded && !fits[left[0].Rows] {
			left, w.tokens = narrow(left, func(m Matrix) bool { return m.Rows > failure.Names }), true
		}
	}
	if w.tokens {
		for rank := range inputTables {
			left = narrow(left, func(m Matrix) bool { return inputRank(m.Name) == rank })
		}
		// A model that translates may have a table for each side.
		if inputRank(left[0].Name) < len(inputTables) {
			left = narrow(left, func(m Matrix) bool { return !strings.Contains(m.Name, "decoder") })
		}
	}
	if len(left) > 1 {
		return "", failure
	}
	return left[0].Name, nil
}

// tallestFirst puts a table of tokens at the head of the list, since it has more rows than any layer.
func tallestFirst(tensors map[string]tensor) (matrices []Matrix) {
	for name, t := range tensors {
		matrices = append(matrices, Matrix{name, t.Shape[0], t.Shape[1]})
	}
	slices.SortFunc(matrices, func(a, b Matrix) int { return cmp.Or(cmp.Compare(b.Rows, a.Rows), cmp.Compare(a.Name, b.Name)) })
	return matrices
}

// narrow returns the matrices that pass a test, or all of them if none does.
func narrow(matrices []Matrix, pass func(Matrix) bool) []Matrix {
	if passed := slices.DeleteFunc(slices.Clone(matrices), func(m Matrix) bool { return !pass(m) }); len(passed) > 0 {
		return passed
	}
	return matrices
}
