// Package pickle finds the tensors in the pickle of a PyTorch file. It runs nothing that the file
// names: every class and function, except the few that describe a tensor, is an inert object.
package pickle

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/nlpodyssey/gopickle/pickle"
	"github.com/nlpodyssey/gopickle/types"
)

// Storage is a run of values, which several tensors may view.
type Storage struct {
	Key  string
	Type string // as safetensors names it, such as F32
	Len  int

	size int // of a value, or 0 if the type is unknown
}

// Bytes returns the size of so many values.
func (s Storage) Bytes(values int) int64 { return int64(values) * int64(s.size) }

var storageTypes = map[string]Storage{
	"HalfStorage": {Type: "F16", size: 2}, "BFloat16Storage": {Type: "BF16", size: 2},
	"FloatStorage": {Type: "F32", size: 4}, "DoubleStorage": {Type: "F64", size: 8},
	"BoolStorage": {Type: "BOOL", size: 1}, "ByteStorage": {Type: "U8", size: 1}, "CharStorage": {Type: "I8", size: 1},
	"ShortStorage": {Type: "I16", size: 2}, "IntStorage": {Type: "I32", size: 4}, "LongStorage": {Type: "I64", size: 8},
}

// Tensor is a view of a storage. Its offset and strides count values.
type Tensor struct {
	Storage        Storage
	Offset         int
	Shape, Strides []int
}

// Tensors reads one pickle. A tensor is named by the keys that lead to it, joined by dots.
func Tensors(r *bytes.Reader) (tensors map[string]Tensor, storages map[string]Storage, err error) {
	storages = map[string]Storage{}
	root, err := load(r, storages)
	w := walker{map[string]Tensor{}, map[any]bool{}}
	w.visit("", root, 0)
	return w.tensors, storages, err
}

// Strings reads a pickled list of strings.
func Strings(r *bytes.Reader) (texts []string, err error) {
	root, err := load(r, map[string]Storage{})
	if list, ok := root.(*types.List); ok {
		for _, item := range *list {
			text, _ := item.(string)
			texts = append(texts, text)
		}
	}
	return texts, err
}

// load turns a panic into an error, so the callbacks can assert the types that PyTorch writes.
func load(r *bytes.Reader, storages map[string]Storage) (root any, err error) {
	defer func() {
		if recover() != nil {
			root, err = nil, errors.New("its pickle is not as torch.save writes it")
		}
	}()
	u := pickle.NewUnpickler(&boundedReader{Reader: r})
	u.FindClass = func(module, name string) (any, error) { return &object{module: module, name: name}, nil }
	u.PersistentLoad = func(saved any) (any, error) {
		id := *saved.(*types.Tuple) // "storage", class, key, device, length
		if id[0] != "storage" {
			return id[1], nil // a module's class
		}
		class := id[1].(*object).name
		s, known := storageTypes[class]
		if !known {
			s.Type = class
		}
		s.Key, s.Len = id[2].(string), count(id[4])
		storages[s.Key] = s
		return s, nil
	}
	return u.Load()
}

// count takes a size, an offset or a stride. The bound keeps any sum of them in bytes from overflowing.
func count(value any) int {
	n := value.(int)
	if n < 0 || int64(n) > 1<<48 {
		panic(n)
	}
	return n
}

func counts(tuple any) []int {
	values := []int{}
	for _, value := range *tuple.(*types.Tuple) {
		values = append(values, count(value))
	}
	return values
}

// object stands for any class, function or instance. It only keeps what it is given.
type object struct {
	module, name string
	items        types.Dict
}

func (o *object) Call(args ...any) (any, error) {
	switch {
	case o.module == "torch._utils" && strings.HasPrefix(o.name, "_rebuild_parameter"):
		return args[0], nil
	case o.module == "torch._utils" && (o.name == "_rebuild_tensor" || o.name == "_rebuild_tensor_v2"):
		t := Tensor{args[0].(Storage), count(args[1]), counts(args[2]), counts(args[3])}
		if len(t.Shape) != len(t.Strides) {
			return nil, errors.New("a tensor's strides do not match its shape")
		}
		return t, nil
	}
	return &object{}, nil
}

func (o *object) PyNew(...any) (any, error)  { return &object{}, nil }
func (o *object) PySetState(state any) error { o.items.Set("", state); return nil }
func (o *object) Set(key, value any)         { o.items.Set(key, value) }
func (o *object) Append(value any)           { o.items.Set(len(o.items), value) }

// Real checkpoints nest a few levels deep.
const maxDepth = 64

type walker struct {
	tensors map[string]Tensor
	seen    map[any]bool // containers, which may hold one another in a circle
}

func (w walker) visit(name string, value any, depth int) {
	var items types.Dict
	switch v := value.(type) {
	case Tensor:
		w.tensors[name] = v
		return
	case *types.Dict, *types.OrderedDict, *types.List, *types.Tuple, *object:
		if !w.seen[v] && depth < maxDepth {
			w.seen[v], items = true, itemsOf(v)
		}
	}
	for _, item := range items {
		switch key := item.Key.(type) {
		case string, int:
			inner := strings.TrimPrefix(fmt.Sprintf("%s.%.200s", name, fmt.Sprint(key)), ".")
			if key == "" || key == "_modules" || key == "_parameters" { // so that a module reads as its state_dict
				inner = name
			}
			w.visit(inner, item.Value, depth+1)
		}
	}
}

func itemsOf(container any) (items types.Dict) {
	var list []any
	switch c := container.(type) {
	case *types.Dict:
		return *c
	case *object:
		return c.items
	case *types.OrderedDict:
		for e := c.List.Front(); e != nil; e = e.Next() {
			entry := e.Value.(*types.OrderedDictEntry)
			items.Set(entry.Key, entry.Value)
		}
	case *types.List:
		list = *c
	case *types.Tuple:
		list = *c
	}
	for i, value := range list {
		items.Set(i, value)
	}
	return items
}

// boundedReader refuses a length that is over what is left, since the unpickler allocates it on trust.
// That reads an opcode with ReadByte, and then its length with one Read.
type boundedReader struct {
	*bytes.Reader
	opcode byte
}

const (
	// BINSTRING, BINUNICODE, BINBYTES, LONG4, BINUNICODE8, BINBYTES8 and BYTEARRAY8.
	opcodesWithLength = "TXB\x8b\x8d\x8e\x96"
	// The unpickler reads a frame by itself. PyTorch writes protocol 2, which has none.
	frame = 0x95
)

func (r *boundedReader) ReadByte() (opcode byte, err error) {
	r.opcode, err = r.Reader.ReadByte()
	return r.opcode, err
}

func (r *boundedReader) Read(p []byte) (int, error) {
	opcode := r.opcode
	r.opcode = 0
	if opcode == frame && len(p) == 8 {
		return 0, errors.New("its pickle has protocol 4 or later; save it with the default")
	}
	n, err := r.Reader.Read(p)
	if (n == 4 || n == 8) && strings.IndexByte(opcodesWithLength, opcode) >= 0 {
		var length [8]byte
		copy(length[:], p[:n])
		if binary.LittleEndian.Uint64(length[:]) > uint64(r.Len()) {
			return 0, io.ErrUnexpectedEOF
		}
	}
	return n, err
}
