package simd

import (
	"unsafe"

	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/parallel"
)

// TileRows is how many rows a product takes at once. Multiples of it waste no work.
const TileRows = 6

// Panels is the right-hand side of a product. Vectors lie in groups of Lanes, interleaved
// 32 bits at a time, so that a kernel reads each group in one forward pass. For gonum's BLAS,
// float32 vectors stay whole, so panels suit only the level that packed them.
type Panels[T Element] struct {
	count, depth int
	data         []T
}

// Pack lays out the rows of a matrix for Product or Cosines.
func Pack[T Element](rows Rows[T]) Panels[T] {
	return pack(rows.Count, rows.Width, func(i int, _ []T) []T { return rows.Row(i) })
}

// PackQuantized is Pack of QuantizeRows, without the copy between them.
func PackQuantized(rows Rows[float32], length func(row int) float64) Panels[int16] {
	return pack(rows.Count, rows.Width, func(i int, fixed []int16) []int16 {
		Quantize(fixed, rows.Row(i), length(i))
		return fixed
	})
}

func pack[T Element](count, width int, row func(i int, scratch []T) []T) Panels[T] {
	perLane := 4 / int(unsafe.Sizeof(T(0)))
	p := Panels[T]{count: Pad(count), depth: RoundUp(width, perLane)}
	p.data = make([]T, p.count*p.depth)
	mem.PreferHugePages(p.data)
	parallel.Chunks(count, 16*Lanes, func(from, to int) {
		scratch := make([]T, Pad(width))
		for i := from; i < to; i++ {
			values := row(i, scratch)[:p.depth]
			if perLane == 1 && active.name == portable.name {
				copy(p.data[i*p.depth:], values)
				continue
			}
			lane := p.data[i/Lanes*Lanes*p.depth+i%Lanes*perLane:]
			for k := 0; k < p.depth; k += perLane {
				lane[k*Lanes], lane[k*Lanes+perLane-1] = values[k], values[k+perLane-1]
			}
		}
	})
	return p
}

// Product sets dst[i][j] to the dot product of a[i] with packed row j. All rows are padded.
// A row's result does not depend on which others share the call.
func Product(dst, a [][]float32, b Panels[float32]) { multiply(active.product, dst, a, b) }

// Cosines is Product for quantized vectors. A cosine of 1 comes out as One.
func Cosines(dst, a [][]int16, b Panels[int16]) { multiply(active.cosines, dst, a, b) }

func multiply[T Element](kernel func(dst, a [][]T, panels []T, column int), dst, a [][]T, b Panels[T]) {
	for i := range a {
		_, _ = dst[i][:b.count], a[i][:b.depth] // the kernels check no bounds
	}
	// A last partial tile is filled by repeating a row.
	for len(a)%TileRows != 0 {
		n := len(a)
		dst, a = append(dst[:n:n], dst[n-1]), append(a[:n:n], a[n-1])
	}
	for column := 0; column < b.count; column += Block {
		kernel(dst, a, b.data[column*b.depth:][:Block*b.depth], column)
	}
}
