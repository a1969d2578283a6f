package vectors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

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
	name   string
	fits   func(rows int) bool // may be nil
	advice string              // if neither settles it
}

func isSafetensors(head []byte) bool {
	return len(head) > 9 && head[6] == 0 && head[7] == 0 && head[8] == '{'
}

// seekTensor reads up to the first value of a matrix.
func seekTensor(file *unpack.File, wish tensorWish) (name string, h npy.Header, err error) {
	tensors, err := readTensors(file)
	if err != nil {
		return "", h, err
	}
	if name, err = wish.choose(tensors); err != nil {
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
	if _, err = io.CopyN(io.Discard, file, t.Offsets[0]); errors.Is(err, io.EOF) {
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

func (w tensorWish) choose(matrices map[string]tensor) (string, error) {
	if _, found := matrices[w.name]; found && w.name != "" {
		return w.name, nil
	}
	// A table of tokens has more rows than any layer, so it heads the list.
	names := slices.Sorted(maps.Keys(matrices))
	slices.SortStableFunc(names, func(a, b string) int { return matrices[b].Shape[0] - matrices[a].Shape[0] })
	fitting := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return w.fits != nil && !w.fits(matrices[name].Shape[0]) })
	switch {
	case len(names) == 0:
		return "", errors.New("none of the tensors is a matrix")
	case w.name != "":
		w.advice = "no matrix is called " + w.name
	case len(names) == 1:
		return names[0], nil
	case len(fitting) == 1:
		return fitting[0], nil
	}
	for i, name := range names {
		names[i] = fmt.Sprintf("%s (%d × %d)", name, matrices[name].Shape[0], matrices[name].Shape[1])
	}
	return "", &unpack.ChoiceError{Format: "safetensors", Choices: names, Advice: w.advice, Missed: w.name != ""}
}
