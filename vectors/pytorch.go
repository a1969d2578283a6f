package vectors

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"slices"

	"github.com/wordeq/wordeq/internal/pickle"
	"github.com/wordeq/wordeq/internal/unpack"
)

var errPyTorch = errors.New("the PyTorch file is cut off or damaged")

// readPyTorch lists the tensors of a file from torch.save, and reads none of their values.
func readPyTorch(file *unpack.File) (c checkpoint, err error) {
	read := readOldPyTorch
	if file.Head()[0] == 'P' {
		read = readPyTorchZip
	}
	c = checkpoint{format: "PyTorch", tensors: map[string]tensor{}}
	if c.content, err = file.Section(math.MaxInt64); err != nil {
		return c, err
	}
	found, starts, err := read(c.content)
	if err != nil {
		return c, fmt.Errorf("%w: %.200s", errPyTorch, err.Error())
	}
	for name, t := range found {
		start, stored := starts[t.Storage.Key]
		if !stored {
			return c, fmt.Errorf("%w: the values of %.80s are missing or compressed", errPyTorch, name)
		}
		offsets := [2]int64{start + t.Storage.Bytes(t.Offset), start + t.Storage.Bytes(t.Storage.Len)}
		c.tensors[cmp.Or(name, "tensor")] = tensor{t.Storage.Type, t.Shape, offsets, t.Strides}
	}
	return c, nil
}

// readPyTorchZip also returns where each storage starts. PyTorch does not compress them.
func readPyTorchZip(content *io.SectionReader) (tensors map[string]pickle.Tensor, starts map[string]int64, err error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, nil, err
	}
	starts = map[string]int64{}
	for _, member := range archive.File {
		var text []byte
		switch folder, name := path.Split(member.Name); {
		case name == "data.pkl":
			if text, err = readMember(member); err == nil {
				tensors, _, err = pickle.Tensors(bytes.NewReader(text))
			}
		case name == "byteorder":
			if text, err = readMember(member); string(text) == "big" {
				err = errors.New("its values are big-endian")
			}
		case path.Base(folder) == "data" && member.Method == zip.Store:
			starts[name], err = member.DataOffset()
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return tensors, starts, nil
}

func readMember(member *zip.File) ([]byte, error) {
	r, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	return io.ReadAll(io.LimitReader(r, maxTensorHeader))
}

// readOldPyTorch reads the format from before PyTorch 1.6. It has five pickles: a magic number, a
// version, the machine, the data, and a list of storages. Each of those follows, after 8 bytes of its length.
func readOldPyTorch(content *io.SectionReader) (tensors map[string]pickle.Tensor, starts map[string]int64, err error) {
	head, err := io.ReadAll(io.NewSectionReader(content, 0, maxTensorHeader))
	r := bytes.NewReader(head)
	var storages map[string]pickle.Storage
	for i := 0; i < 4 && err == nil; i++ {
		tensors, storages, err = pickle.Tensors(r)
	}
	if err != nil {
		return nil, nil, err
	}
	keys, err := pickle.Strings(r)
	if err != nil || slices.ContainsFunc(keys, func(key string) bool { return storages[key].Bytes(1) == 0 }) {
		return nil, nil, cmp.Or(err, errors.New("a storage is of an unknown type"))
	}
	starts = map[string]int64{}
	end := int64(len(head) - r.Len())
	for _, key := range keys {
		starts[key] = end + 8
		end += 8 + storages[key].Bytes(storages[key].Len)
	}
	return tensors, starts, nil
}
