package vectors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// readSafetensors reads the JSON that a .safetensors starts with, after 8 bytes of its length.
func readSafetensors(file io.Reader) (map[string]tensor, error) {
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
		tensors[name] = t
	}
	return tensors, nil
}
