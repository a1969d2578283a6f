// Package standin lets what another process holds in memory take the place of files. That is how
// the commands read the Python package's arrays and give it their models, with nothing on disk.
// Like standard input, the stand-ins belong to the whole process.
package standin

import (
	"io"
	"sync/atomic"
)

// Files are stand-ins, by the paths that they go by.
type Files struct {
	Inputs  map[string]*io.SectionReader
	Outputs map[string]io.Writer
	Kept    map[string]*any // for inputs that come back unchanged: a place for what was loaded
}

var current atomic.Pointer[Files]

// Use puts files in the place of the earlier ones.
func Use(files Files) { current.Store(&files) }

// Input returns what stands in for a file to be read, from its start, or nil.
func Input(path string) *io.SectionReader {
	files := current.Load()
	if files == nil || files.Inputs[path] == nil {
		return nil
	}
	return io.NewSectionReader(files.Inputs[path].Outer())
}

// Output returns what stands in for a file to be written, or nil.
func Output(path string) io.Writer {
	files := current.Load()
	if files == nil {
		return nil
	}
	return files.Outputs[path]
}

// IsKept reports whether Load would keep its result.
func IsKept(path string) bool {
	files := current.Load()
	return files != nil && files.Kept[path] != nil
}

// Load calls load, but only once for an input that is kept. What is kept must not be changed or closed.
func Load[T any](path string, load func(path string) (T, error)) (T, error) {
	if !IsKept(path) {
		return load(path)
	}
	place := current.Load().Kept[path]
	if *place == nil {
		value, err := load(path)
		if err != nil {
			return value, err
		}
		*place = value
	}
	return (*place).(T), nil
}
