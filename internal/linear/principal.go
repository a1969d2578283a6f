package linear

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

// Principal returns the k leading eigenvectors of mᵀm as rows, with their eigenvalues, by subspace
// iteration from a fixed seed. Those whose eigenvalue is well above the k-th are the most exact.
// The values of m must be finite.
func Principal(m matrix.Dense, k int) (directions matrix.Dense, values []float64) {
	const rounds = 6
	q := Gaussian(m.Cols, k, rand.NewPCG(1, 2))
	for range rounds {
		// One pass loses the narrow directions beside one that is thousands of times as wide.
		q = Orthonormal(Orthonormal(Cross(m, Times(m, q))))
	}
	return PrincipalWithin(m, q)
}

// PrincipalWithin returns the orthonormal directions within the span of q's orthonormal columns along
// which m is uncorrelated, as rows, the widest first. Their values are the sums of m's squares along them.
func PrincipalWithin(m, q matrix.Dense) (directions matrix.Dense, values []float64) {
	axes, values := Axes(Times(m, q))
	directions = matrix.NewDense(q.Cols, m.Cols)
	for k := range directions.Data {
		directions.Data[k] = float32(simd.Dot(axes.Row(k/m.Cols), q.Row(k%m.Cols)))
	}
	return directions, values
}

// Axes returns all the eigenvectors of mᵀm as rows, with their eigenvalues, the largest first.
// m is narrow, and its values are finite.
func Axes(m matrix.Dense) (axes matrix.Dense, values []float64) {
	var eigen mat.EigenSym
	var columns mat.Dense
	eigen.Factorize(Gram(m), true) // which fails only on values that are not finite
	eigen.VectorsTo(&columns)
	axes, values = matrix.NewDense(m.Cols, m.Cols), eigen.Values(nil)
	for k := range axes.Data {
		axes.Data[k] = float32(columns.At(k%m.Cols, m.Cols-1-k/m.Cols))
	}
	slices.Reverse(values)
	return axes, values
}

// Gaussian returns a matrix of standard normal values.
func Gaussian(rows, cols int, source rand.Source) matrix.Dense {
	m, random := matrix.NewDense(rows, cols), rand.New(source)
	for i := range m.Data {
		m.Data[i] = float32(random.NormFloat64())
	}
	return m
}
