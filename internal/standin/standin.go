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
