package linear

import (
	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/matrix"
)

// Orthonormal returns orthonormal columns that span those of a tall matrix: mR⁻¹, where RᵀR = mᵀm.
// A column that is zero, or depends on the earlier ones, comes out as zero or nearly so.
func Orthonormal(m matrix.Dense) matrix.Dense {
	gram, padded := Gram(m), mat.NewSymDense(m.Cols, nil)
	padded.CopySym(gram)
	var factor mat.Cholesky
	// The ridge starts at the rounding of the Gram matrix, which dependent columns can outgrow.
	for ridge, done := 1e-7, false; !done && ridge < 1; ridge *= 10 {
		for i := range m.Cols {
			padded.SetSym(i, i, max(gram.At(i, i)*(1+ridge), 1e-30))
		}
		done = factor.Factorize(padded)
	}
	var r mat.TriDense
	factor.UTo(&r)
	_ = r.InverseTri(&r) // the error only says that a column was zero
	return Times(m, matrix.FromGonum(&r))
}
