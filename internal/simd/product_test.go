package simd_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/simd/simdtest"
)

func unitRows(rng *rand.Rand, count, width int) (simd.Rows[float32], simd.Rows[int16]) {
	rows, fixed := simd.NewRows[float32](count, width), simd.NewRows[int16](count, width)
	for i := range count {
		for k := range width {
			rows.Row(i)[k] = float32(rng.NormFloat64())
		}
		simd.Normalize(rows.Row(i))
		simd.Quantize(fixed.Row(i), rows.Row(i), 1)
	}
	return rows, fixed
}

func list[T simd.Element](rows simd.Rows[T]) (all [][]T) {
	for i := range rows.Count {
		all = append(all, rows.Row(i))
	}
	return all
}

func TestProductsMatchFloat64(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for range 100 {
			n, m, width := 1+rng.IntN(14), 1+rng.IntN(70), 1+rng.IntN(70)
			a, fixedA := unitRows(rng, n, width)
			b, fixedB := unitRows(rng, m, width)
			product, cosines := simd.NewRows[float32](n, m), simd.NewRows[int16](n, m)
			simd.Product(list(product), list(a), simd.Pack(b))
			simd.Cosines(list(cosines), list(fixedA), simd.Pack(fixedB))
			for i := range n {
				for j := range m {
					want := simd.Dot(a.Row(i), b.Row(j))
					if got := float64(product.Row(i)[j]); !(math.Abs(got-want) < 1e-6) {
						t.Fatalf("%d×%d×%d: product is %g, want %g", n, m, width, got, want)
					}
					if got := float64(cosines.Row(i)[j]) / simd.One; !(math.Abs(got-want) <= simd.CosineError(width)) {
						t.Fatalf("%d×%d×%d: cosine is %g, want %g", n, m, width, got, want)
					}
				}
			}
		}
	})
}

// The bound is reached when every value of two parallel vectors rounds the same way.
func TestCosineErrorCoversTheWorstRounding(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		closest := 0.0
		for width := 1; width <= 400; width++ {
			v, fixed, cosine := simd.NewRows[float32](1, width), simd.NewRows[int16](1, width), simd.NewRows[int16](1, 1)
			for k := range width {
				v.Data[k] = 1
			}
			simd.Quantize(fixed.Data, v.Data, simd.Norm(v.Data))
			simd.Cosines(list(cosine), list(fixed), simd.Pack(fixed))
			closest = max(closest, math.Abs(float64(cosine.Data[0])/simd.One-1)/simd.CosineError(width))
		}
		if closest > 1 || closest < 0.8 {
			t.Errorf("the worst error is %.2f of the bound", closest)
		}
	})
}

func BenchmarkProducts(b *testing.B) {
	const n, m, width = 24, 3000, 300
	rng := rand.New(rand.NewPCG(1, 1))
	a, fixedA := unitRows(rng, n, width)
	atoms, fixedAtoms := unitRows(rng, m, width)
	run := func(name string, product func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				product()
			}
			b.ReportMetric(2*n*m*width*float64(b.N)/1e9/b.Elapsed().Seconds(), "Gop/s")
		})
	}
	dst, rows, panels := list(simd.NewRows[float32](n, m)), list(a), simd.Pack(atoms)
	run("float32", func() { simd.Product(dst, rows, panels) })
	fixedDst, fixedRows, fixedPanels := list(simd.NewRows[int16](n, m)), list(fixedA), simd.Pack(fixedAtoms)
	run("int16", func() { simd.Cosines(fixedDst, fixedRows, fixedPanels) })

	// The kernels that gather take a working set of 60 atoms at a time.
	const members = 60
	index, weights, dots := simd.Sequence(m), make([]float32, members), make([]float32, 4*members)
	rng.Shuffle(m, reflect.Swapper(index))
	gather := func(name string, sets int, kernel func(set []int32)) {
		run(name, func() {
			for i := range sets {
				kernel(index[i*members%m:][:members])
			}
		})
	}
	gather("dots", n*m/members, func(set []int32) { simd.Dots(dots, a.Row(0), atoms, set) })
	gather("subtract", n*m/members, func(set []int32) { simd.Subtract(a.Row(1), a.Row(0), atoms, set, weights) })
	tile := simd.GramTile{Four: [4]int32(index), Across: dots, AcrossStride: members, Down: make([]float32, 4*members), DownStride: 4}
	gather("gram", n*m/members/4, func(set []int32) { simd.Gram(&tile, fixedAtoms, set, weights) })
}
