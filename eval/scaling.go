package eval

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// Texts enough to estimate means and covariances.
	sampledTexts = 2000
	// Past this width, factoring the covariance costs more than it saves.
	widestCovariance = 1024
	// A typical p(1−p).
	curvature = 0.1
)

// moments describes the vectors of texts, roughly.
type moments struct {
	mean, variance []float64
	covariance     *mat.SymDense // nil for sparse codes, whose columns are nearly unrelated
}

func (s *Space) moments(b matrix.Sparse, x features) moments {
	width, n := len(s.labels), min(b.Rows(), sampledTexts)
	m := moments{mean: make([]float64, width), variance: make([]float64, width)}
	var columns simd.Rows[float32] // only for the covariance, since a readable model has thousands
	if x.codes == nil && width <= widestCovariance {
		columns = simd.NewRows[float32](width, n)
	}
	v := make([]float32, width)
	for k := range n {
		text := k * b.Rows() / n
		s.pool(v, b, text)
		words, _ := b.Row(text)
		for _, word := range words {
			used, _ := s.row(int(word))
			for _, j := range used {
				if value := v[j]; value != 0 {
					v[j] = 0 // so that it counts once, and the next text finds zeros
					m.mean[j] += float64(value)
					m.variance[j] += float64(value) * float64(value)
					if columns.Count > 0 {
						columns.Data[int(j)*columns.Stride+k] = value
					}
				}
			}
			if len(used) == width {
				break
			}
		}
	}
	for j := range width {
		m.mean[j] /= float64(n)
		m.variance[j] = max(m.variance[j]/float64(n)-m.mean[j]*m.mean[j], 0)
	}
	if columns.Count > 0 {
		m.covariance = covariance(columns, m.mean)
	}
	return m
}

// covariance takes a row for each variable, and centres it in place.
func covariance(columns simd.Rows[float32], means []float64) *mat.SymDense {
	c, all, sums := mat.NewSymDense(columns.Count, nil), simd.Sequence(columns.Count), make([]float32, columns.Count)
	for j, mean := range means {
		for k := range columns.Width {
			columns.Row(j)[k] -= float32(mean)
		}
		simd.Dots(sums, columns.Row(j), columns, all[:j+1])
		for i, sum := range sums[:j+1] {
			c.SetSym(i, j, float64(sum)/float64(columns.Width))
		}
	}
	return c
}

// scaling is a U for which UᵀU is near the Hessian of a regression on centred columns. In the
// variables U·weights, L-BFGS finds the same minimum in far fewer steps.
type scaling struct {
	diagonal []float64
	upper    blas64.Triangular // empty where U is the diagonal
}

func (m moments) scaling(penalty float64) (u scaling) {
	for _, variance := range m.variance {
		u.diagonal = append(u.diagonal, math.Sqrt(curvature*variance+penalty))
	}
	if m.covariance != nil {
		var hessian mat.SymDense
		hessian.ScaleSym(curvature, m.covariance)
		for j, root := range u.diagonal {
			hessian.SetSym(j, j, root*root)
		}
		if factor := (mat.Cholesky{}); factor.Factorize(&hessian) {
			u.upper = factor.RawU().(mat.RawTriangular).RawTriangular()
		}
	}
	return u
}

// times sets v to U·v.
func (u scaling) times(v []float64) {
	if u.upper.N == 0 {
		floats.Mul(v, u.diagonal)
	} else {
		blas64.Trmv(blas.NoTrans, u.upper, blas64.Vector{N: len(v), Data: v, Inc: 1})
	}
}

// solve sets v to U⁻¹·v, or to U⁻ᵀ·v.
func (u scaling) solve(t blas.Transpose, v []float64) {
	if u.upper.N == 0 {
		floats.Div(v, u.diagonal)
	} else {
		blas64.Trsv(t, u.upper, blas64.Vector{N: len(v), Data: v, Inc: 1})
	}
}
