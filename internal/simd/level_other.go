//go:build noasm || !(amd64 || arm64)

package simd

func native() []kernels { return nil }
