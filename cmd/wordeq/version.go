package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is what the go command stamped: a release's tag, or a date and a commit.
func version() string {
	release := "unknown"
	if build, ok := debug.ReadBuildInfo(); ok {
		release = build.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s/%s)", release, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
