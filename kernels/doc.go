// Package kernels holds the CUDA sources of package gpu, the layout of the memory that they
// share with it and, under the build tag cuda, their compiled form.
package kernels

//go:generate sh -c "go tool cgo -godefs -objdir ../build/godefs layout_defs.go | grep -v '^// cgo' | gofmt > layout.go"
