package eval

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/wordeq/wordeq/features"
	"github.com/wordeq/wordeq/internal/linear"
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

// newMoments takes the weights of the words of each text, and the inputs that were made from them.
func newMoments(ctx context.Context, table *features.Table, weights matrix.Sparse, x inputs) (moments, error) {
	width, n := len(table.Labels), min(weights.Rows(), sampledTexts)
	m := moments{mean: make([]float64, width), variance: make([]float64, width)}
	sample, all := matrix.Sparse{Cols: weights.Cols}, simd.Sequence(width)
	dense, _ := x.texts.(denseRows)
	for k := range n {
		if text := k * weights.Rows() / n; x.codes == nil {
			sample.AppendRow(all, dense.Data[text*dense.Stride:][:width])
		} else {
			sample.AppendRow(weights.Row(text))
		}
	}
	var err error
	if x.codes != nil {
		if sample, err = table.Vectors(ctx, features.Bags{Sparse: sample}, features.Weighting{Pool: features.Sum}); err != nil {
			return m, err
		}
	}
	for k, j := range sample.Indices {
		x := float64(sample.Data[k])
		m.mean[j], m.variance[j] = m.mean[j]+x, m.variance[j]+x*x
	}
	for j := range width {
		m.mean[j] /= float64(n)
		m.variance[j] = max(m.variance[j]/float64(n)-m.mean[j]*m.mean[j], 0)
	}
	if x.codes == nil && width <= widestCovariance {
		centred := matrix.Dense{Rows: n, Cols: width, Data: sample.Data}
		for k := range centred.Data {
			centred.Data[k] -= float32(m.mean[k%width])
		}
		m.covariance = linear.Gram(centred)
		m.covariance.ScaleSym(1/float64(n), m.covariance)
	}
	return m, nil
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
