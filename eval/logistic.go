package eval

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/wordeq/wordeq/internal/linear"
	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
)

const (
	// The largest partial derivative at which a fit stops, in the scaled variables. A trial
	// need only rank its penalty.
	finalTolerance, trialTolerance = 1e-4, 5e-4
	maxIterations                  = 5000
	// Texts that stay in the cache between their log odds and their gradient.
	cachedTexts = 16
	// Fewer texts than this are not worth waking another core for.
	leastPart, mostParts = 3000, 8
)

// regression is the training texts of a logistic regression.
type regression struct {
	x       inputs
	classes []int // one a text
	moments
}

// line gives the log odds of one class against the rest.
type line struct {
	class     int
	weights   []float32 // padded
	intercept float64
}

// logLosses sums −ln of the probability that log odds give the truth, over up to cachedTexts texts.
// It overwrites each log odds with the derivative of its loss.
func (r regression) logLosses(logOdds []float32, l *line, texts []int32) (loss, slopes float64) {
	product := 1.0 // of factors from 1 to 2, so that one logarithm serves them all
	for k, i := range texts {
		sign := 1.0
		if r.classes[i] == l.class {
			sign = -1
		}
		against := sign * (float64(logOdds[k]) + l.intercept)
		e := math.Exp(-math.Abs(against))
		slope := sign * e / (1 + e)
		if against > 0 {
			loss, slope = loss+against, sign/(1+e)
		}
		product, slopes, logOdds[k] = product*(1+e), slopes+slope, float32(slope)
	}
	return loss + math.Log(product), slopes
}

// descent is the log loss of some texts, and the way down from it: minus its gradient.
type descent struct {
	loss, intercept float64
	weights         matrix.Dense // one row, from the pool
}

// descend sums over texts in fixed parts, so that the number of cores changes nothing.
func (r regression) descend(l *line, texts []int32) descent {
	count := min(1+len(texts)/leastPart, mostParts)
	inner := r.x.inward(l.weights)
	defer mem.Put(inner)
	parts := parallel.Map(len(texts), (len(texts)+count-1)/count, func(from, to int) descent {
		d, values := descent{weights: zeros(inner.Cols)}, make([]float32, cachedTexts)
		for rows := range slices.Chunk(texts[from:to], cachedTexts) {
			r.x.texts.dots(values, inner.Data, rows)
			loss, slopes := r.logLosses(values, l, rows)
			d.loss, d.intercept = d.loss+loss, d.intercept-slopes
			r.x.texts.subtract(d.weights.Data, rows, values)
		}
		return d
	})
	sum := parts[0]
	for _, d := range parts[1:] {
		sum.loss, sum.intercept = sum.loss+d.loss, sum.intercept+d.intercept
		linear.AddDense(sum.weights.Data, 1, d.weights.Data)
		mem.Put(d.weights)
	}
	sum.weights = r.x.outward(sum.weights, len(l.weights))
	return sum
}

// objective is (mean log loss on some texts) + penalty·‖weights‖²/2.
type objective struct {
	texts              []int32
	penalty, tolerance float64
}

// fit moves a line to the minimum by L-BFGS. The variables are U·weights, and then the log odds
// of the mean text, scaled alike.
func (r regression) fit(ctx context.Context, l *line, o objective, u scaling) error {
	width, n, root := len(r.mean), float64(len(o.texts)), math.Sqrt(curvature)
	weights := simd.Widen(nil, l.weights)[:width]
	start := append(slices.Clone(weights), root*(l.intercept+floats.Dot(r.mean, weights)))
	u.times(start[:width])
	move := func(v []float64) {
		copy(weights, v)
		u.solve(blas.NoTrans, weights)
		for j, w := range weights {
			l.weights[j] = float32(w)
		}
		l.intercept = v[width]/root - floats.Dot(r.mean, weights)
	}
	var d descent
	problem := optimize.Problem{
		Func: func(v []float64) float64 {
			move(v)
			mem.Put(d.weights)
			d = r.descend(l, o.texts)
			return d.loss/n + o.penalty*simd.Dot(l.weights, l.weights)/2
		},
		// MoreThuente asks for both at every point, and gonum calls Func first.
		Grad: func(gradient, _ []float64) {
			for j, mean := range r.mean {
				gradient[j] = o.penalty*weights[j] - (float64(d.weights.Data[j])-mean*d.intercept)/n
			}
			u.solve(blas.Trans, gradient[:width])
			gradient[width] = -d.intercept / n / root
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	stop := &flatEnough{optimize.FunctionConverge{Absolute: 1e-10, Iterations: 100}, o.tolerance}
	result, err := optimize.Minimize(problem, start, &optimize.Settings{Converger: stop, MajorIterations: maxIterations},
		&optimize.LBFGS{Linesearcher: &optimize.MoreThuente{}, Store: 8, GradStopThreshold: math.NaN()})
	if result == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	// Near the minimum, rounding to float32 can end a line search a little early.
	if steepest := floats.Norm(result.Gradient, math.Inf(1)); !(steepest <= 10*o.tolerance) {
		return fmt.Errorf("the regression did not converge: %v, with a gradient of %.2g", result.Status, steepest)
	}
	move(result.X)
	return nil
}

// flatEnough stands in for gonum's two tests of the gradient, which take a sixth of a fit on 17,000
// columns. It stops at the first partial derivative that is too steep.
type flatEnough struct {
	optimize.FunctionConverge
	tolerance float64
}

func (f *flatEnough) Converged(at *optimize.Location) optimize.Status {
	if !slices.ContainsFunc(at.Gradient, func(slope float64) bool { return !(math.Abs(slope) < f.tolerance) }) {
		return optimize.GradientThreshold
	}
	return f.FunctionConverge.Converged(at)
}
