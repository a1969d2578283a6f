// Package inputpath finds the file behind the path of an input. It is apart from package unpack so
// that code which only writes files links no decompressor.
package inputpath

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Stdin is the path of standard input.
const Stdin = "-"

// Stat describes the file that holds an input.
func Stat(path string) (fs.FileInfo, error) {
	if path == Stdin {
		return os.Stdin.Stat()
	}
	outer, _ := Split(path)
	return os.Stat(outer)
}

// Split cuts a path where it goes on past a file, as ARCHIVE/MEMBER does.
func Split(path string) (outer, member string) {
	for outer = path; outer != filepath.Dir(outer); outer = filepath.Dir(outer) {
		if info, err := os.Stat(outer); err == nil && outer != path && !info.IsDir() {
			member, _ = filepath.Rel(outer, path)
			return outer, filepath.ToSlash(member)
		} else if err == nil {
			break
		}
	}
	return path, ""
}
