package linear

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/matrix"
)

// Principal returns the k leading eigenvectors of mᵀm as rows, with their eigenvalues, by subspace
// iteration from a fixed seed. Those whose eigenvalue is well above the k-th are the most exact.
// The values of m must be finite.
func Principal(m matrix.Dense, k int) (directions matrix.Dense, values []float64) {
	const rounds = 6
	random, q := rand.New(rand.NewPCG(1, 2)), matrix.NewDense(m.Cols, k)
	for i := range q.Data {
		q.Data[i] = float32(random.NormFloat64())
	}
	for range rounds {
		// One pass loses the narrow directions beside one that is thousands of times as wide.
		q = Orthonormal(Orthonormal(Cross(m, Times(m, q))))
	}
	return PrincipalWithin(m, q)
}

// PrincipalWithin returns the orthonormal directions within the span of q's orthonormal columns along
// which m is uncorrelated, as rows, the widest first. Their values are the sums of m's squares along them.
func PrincipalWithin(m, q matrix.Dense) (directions matrix.Dense, values []float64) {
	z, k := Times(m, q), q.Cols
	gram := make([]float64, k*k)
	for i, x := range Cross(z, z).Data {
		gram[i] = float64(x)
	}
	var eigen mat.EigenSym
	var rotation mat.Dense
	eigen.Factorize(mat.NewSymDense(k, gram), true) // which fails only on values that are not finite
	eigen.VectorsTo(&rotation)
	directions, values = matrix.NewDense(k, m.Cols), eigen.Values(nil)
	for i := range k {
		for j := range m.Cols {
			for l, x := range q.Row(j) {
				directions.Row(i)[j] += x * float32(rotation.At(l, k-1-i))
			}
		}
	}
	slices.Reverse(values)
	return directions, values
}
