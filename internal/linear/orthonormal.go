package linear

import (
	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/matrix"
)

// Orthonormal returns orthonormal columns that span those of a tall matrix: mR⁻¹, where RᵀR = mᵀm.
// A column that is zero, or depends on the earlier ones, comes out as zero or nearly so.
func Orthonormal(m matrix.Dense) matrix.Dense {
	gram, n := Cross(m, m), m.Cols
	var factor mat.Cholesky
	// The ridge starts at the rounding of the Gram matrix, which dependent columns can outgrow.
	for ridge, done := 1e-7, false; !done && ridge < 1; ridge *= 10 {
		padded := mat.NewSymDense(n, nil)
		for i := range n {
			for j, x := range gram.Row(i)[:i] {
				padded.SetSym(i, j, float64(x))
			}
			padded.SetSym(i, i, max(float64(gram.Row(i)[i])*(1+ridge), 1e-30))
		}
		done = factor.Factorize(padded)
	}
	var r mat.TriDense
	factor.UTo(&r)
	_ = r.InverseTri(&r) // the error only says that a column was zero
	inverse := matrix.NewDense(n, n)
	for i := range inverse.Data {
		inverse.Data[i] = float32(r.At(i/n, i%n))
	}
	return Times(m, inverse)
}
