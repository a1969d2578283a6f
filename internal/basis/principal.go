package basis

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
)

const (
	maxLanczosSteps  = 100
	lanczosTolerance = 1e-6 // of the eigenvector's residual, relative to its eigenvalue
)

// commonDirection returns the first principal component, signed so that frequent words are positive.
func commonDirection(v vocabulary) []float32 {
	direction, all := make([]float32, v.vectors.Stride), simd.Sequence(len(v.words))
	for k, x := range topEigenvector(v.vectors.Width, v.scatter()) {
		direction[k] = float32(x)
	}
	frequent, projections := 0.0, make([]float32, len(all))
	simd.Dots(projections, direction, v.vectors, all)
	for _, p := range projections[:(len(all)+9)/10] {
		frequent += float64(p)
	}
	linear.Scale(direction, float32(math.Copysign(1, frequent)))
	return direction
}

// scatter returns the map q ↦ Σ (v−μ)(v−μ)·q over the vectors v, whose mean is μ.
// Scaling to unit length has moved that mean a little off zero.
func (v vocabulary) scatter() func(q []float64) []float64 {
	all, n := simd.Sequence(len(v.words)), len(v.words)
	mean := make([]float32, v.vectors.Stride)
	for i := range n {
		for k, x := range v.vectors.Row(i) {
			mean[k] += x / float32(n)
		}
	}
	padded, dots := make([]float32, v.vectors.Stride), make([]float32, n)
	return func(q []float64) []float64 {
		for k, x := range q {
			padded[k] = float32(x)
		}
		offset := float32(simd.Dot(mean, padded))
		parts := parallel.Map(n, chunkRows, func(from, to int) []float32 {
			simd.Dots(dots[from:to], padded, v.vectors, all[from:to])
			for i := from; i < to; i++ {
				dots[i] -= offset
			}
			return v.sum(all[from:to], dots[from:to])
		})
		image := make([]float64, len(q))
		for _, part := range parts {
			for k := range image {
				image[k] += float64(part[k])
			}
		}
		return image
	}
}

// topEigenvector runs Lanczos's method on a positive semidefinite map. Its twenty or so
// passes over the vectors cost less than forming and factorising their covariance matrix.
func topEigenvector(width int, apply func([]float64) []float64) []float64 {
	rng, q := rand.New(rand.NewPCG(1, 1)), make([]float64, width)
	for k := range q {
		q[k] = rng.NormFloat64()
	}
	var krylov [][]float64
	projected := mat.NewSymDense(maxLanczosSteps, nil)
	for {
		floats.Scale(1/floats.Norm(q, 2), q)
		krylov = append(krylov, q)
		n := len(krylov)
		q = apply(q)
		for range 2 {
			for i, earlier := range krylov {
				overlap := floats.Dot(q, earlier)
				projected.SetSym(i, n-1, projected.At(i, n-1)+overlap)
				floats.AddScaled(q, -overlap, earlier)
			}
		}
		var eigen mat.EigenSym
		var ritz mat.Dense
		if !eigen.Factorize(projected.SliceSym(0, n), true) {
			return nil
		}
		eigen.VectorsTo(&ritz)
		residual := floats.Norm(q, 2) * math.Abs(ritz.At(n-1, n-1))
		if residual > lanczosTolerance*eigen.RawValues()[n-1] && n < min(width, maxLanczosSteps) {
			continue
		}
		top := make([]float64, width)
		for i, direction := range krylov {
			floats.AddScaled(top, ritz.At(i, n-1), direction)
		}
		return top
	}
}
