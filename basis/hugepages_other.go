//go:build !linux

package basis

func preferHugePages([]int16) {}
