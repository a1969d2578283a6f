//go:build !amd64 || noasm

package simd

func native() []kernels { return nil }
