package files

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
	outer, _ := SplitMember(path)
	return os.Stat(outer)
}

// SplitMember cuts a path where it goes on past a file, as ARCHIVE/MEMBER does.
func SplitMember(path string) (outer, member string) {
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
