package vectors

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/wordeq/wordeq/internal/npy"
	"github.com/wordeq/wordeq/internal/unpack"
)

// A tensor takes about 100 bytes of a checkpoint's header, and the largest files have a few thousand.
const maxTensorHeader = 1 << 24

var tensorTypes = map[string]string{"F16": npy.Float16, "BF16": npy.BFloat16, "F32": npy.Float32, "F64": npy.Float64}

// tensor is an array in a checkpoint, as the header of a .safetensors describes it.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"` // of its bytes
	steps   []int    // PyTorch's strides; nil if the tensor is row-major and fills its bytes
}

// checkpoint is a file of named tensors.
type checkpoint struct {
	format  string
	tensors map[string]tensor
	content *io.SectionReader // what Offsets count in, or nil if that is the unread part of the file
}

func isCheckpoint(head []byte) bool { return unpack.IsSafetensors(head) || unpack.IsPyTorch(head) }

func readCheckpoint(file *unpack.File) (c checkpoint, err error) {
	if unpack.IsPyTorch(file.Head()) {
		return readPyTorch(file)
	}
	c.format = "safetensors"
	c.tensors, err = readSafetensors(file)
	return c, err
}

// seekTensor chooses a tensor of a checkpoint, and goes to its first value.
func (a *Array) seekTensor(wish tensorWish) (axes []axis, err error) {
	c, err := readCheckpoint(a.file)
	if err != nil {
		return nil, err
	}
	name, err := wish.choose(c)
	if err != nil {
		return nil, err
	}
	t := c.tensors[name]
	a.info.Format, a.info.Tensor, a.header = c.format, name, npy.Header{Type: tensorTypes[t.Type], Shape: t.Shape}
	if name == model2vecTable {
		a.header.Type = model2vecType(t)
		if a.tokens, err = a.readTokenRows(&c); err != nil {
			return nil, err
		}
	}
	_, size, err := a.header.Element()
	if err != nil {
		return nil, fmt.Errorf("%.80s has values of type %.20s, and wordeq reads F16, BF16, F32 and F64", name, t.Type)
	}
	axes = axesOf(t.Shape, t.steps)
	for len(axes) > 2 && axes[0].size == 1 { // a batch of one
		axes = axes[1:]
	}
	for _, x := range axes { // any of them may become the rows
		if err := checkShape(x.size, 1); err != nil {
			return nil, err
		}
	}
	needed, stored := extent(axes...)*float64(size), float64(t.Offsets[1]-t.Offsets[0])
	if t.Offsets[0] < 0 || needed > stored || t.steps == nil && needed < stored {
		return nil, fmt.Errorf("the %s header is damaged: the offsets of %.80s do not match its shape", c.format, name)
	}
	// A file that is cut off within the tensor is read in order, since it may still hold the first rows.
	switch rest := a.file.Rest(); {
	case c.content != nil || rest == nil:
	case rest.Size() >= t.Offsets[1]:
		c.content = rest
	case rest.Size() < t.Offsets[0]:
		return nil, fmt.Errorf("%w before %.80s", errCutOff, name)
	}
	if c.content != nil {
		a.values = io.NewSectionReader(c.content, t.Offsets[0], max(min(t.Offsets[1], c.content.Size())-t.Offsets[0], 0))
	} else if _, err = io.CopyN(io.Discard, a.file, t.Offsets[0]); errors.Is(err, io.EOF) {
		err = fmt.Errorf("%w before %.80s", errCutOff, name)
	}
	return axes, err
}

// tensorWish is how to choose among several matrices, and which way round to read the chosen one.
type tensorWish struct {
	tensor     string      // the name of the matrix, or "" if that is yet to be chosen
	vocabulary *vocabulary // whose names the rows must fit; nil until it is read, or if the rows have no names
	inFolder   bool        // the checkpoint is part of a model's folder
	member     string      // the array of an .npz that is open, if it was chosen as a tensor is
	options    Options     // the user's own choices
}

// inputTables are what models call their table of input tokens, less the modules around it and
// ".weight". The output's table has as many rows, so only the name tells the two apart.
var inputTables = []string{
	"shared", "embed_tokens", "word_embeddings", "wte", "embed_in", "tok_embeddings", "tokens_embed",
	"token_embedding", "word_embedding", "embeddings", "embedding",
}

// inputRank returns a tensor's place in inputTables, or -1.
func inputRank(name string) int {
	module := strings.TrimSuffix(name, ".weight")
	return slices.Index(inputTables, module[strings.LastIndexByte(module, '.')+1:])
}

func isInputTable(name string) bool { return inputRank(name) >= 0 }

var (
	// What SAELens, Gemma Scope, sparsify, Llama Scope, dictionary_learning and Goodfire call the
	// matrix whose vectors are an autoencoder's features.
	featuresName = regexp.MustCompile(`(?i)(^|\.)(w_dec(_\d+)?|decoder(_linear)?\.weight)$`)
	// BERT and RoBERTa call their output table a decoder too.
	maskedHead = regexp.MustCompile(`predictions\.|lm_head\.`)
)

func isFeatures(name string) bool {
	return featuresName.MatchString(name) && !maskedHead.MatchString(name)
}

func (w tensorWish) choose(c checkpoint) (string, error) {
	if _, found := c.tensors[w.tensor]; found && w.tensor != "" {
		return w.tensor, nil
	}
	failure := &TensorError{Format: c.format, Matrices: tallestFirst(c.tensors), Asked: w.tensor}
	if len(failure.Matrices) == 0 {
		return "", errors.New("none of the tensors is a matrix or a vector; reshape the one that you want, and save it with numpy.save")
	}
	if w.tensor != "" {
		return "", failure
	}
	left := failure.Matrices
	// The encoder may have as many rows as there are names, so this comes first.
	if !slices.ContainsFunc(left, func(m Matrix) bool { return isInputTable(m.Name) }) {
		left = narrow(left, func(m Matrix) bool { return isFeatures(m.Name) })
	}
	wantsTokens := w.inFolder || w.vocabulary != nil && w.vocabulary.tokenizer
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
			left, wantsTokens = narrow(left, func(m Matrix) bool { return m.Rows > failure.Names }), true
		}
	}
	if wantsTokens {
		for rank := range inputTables {
			left = narrow(left, func(m Matrix) bool { return inputRank(m.Name) == rank })
		}
		// A model that translates may have a table for each side.
		if isInputTable(left[0].Name) {
			left = narrow(left, func(m Matrix) bool { return !strings.Contains(m.Name, "decoder") })
		}
	}
	if len(left) > 1 {
		return "", failure
	}
	return left[0].Name, nil
}

// tallestFirst lists the matrices of a checkpoint or, if it has none, its single vectors. A table of
// tokens heads the list, since it has more rows than any layer.
func tallestFirst(tensors map[string]tensor) []Matrix {
	var matrices, singles []Matrix
	for name, t := range tensors {
		shape := t.Shape
		for len(shape) > 2 && shape[0] == 1 {
			shape = shape[1:]
		}
		switch {
		case len(shape) == 1:
			singles = append(singles, Matrix{name, 1, shape[0]})
		case len(shape) == 2:
			matrices = append(matrices, Matrix{name, shape[0], shape[1]})
		case len(shape) == 3 && isFeatures(name):
			matrices = append(matrices, Matrix{name, max(shape[0], shape[1]), shape[2]})
		}
	}
	if matrices == nil {
		matrices = singles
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
