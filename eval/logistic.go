package eval

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/wordeq/wordeq/internal/simd"
)

const (
	// The largest partial derivative at which a fit stops, in the scaled variables of fit.
	gradientTolerance = 1e-4
	// A typical p(1−p), for scaling only.
	curvature     = 0.1
	maxIterations = 5000
)

// regression is the training texts of a logistic regression.
type regression struct {
	x              features
	classes        []int     // one a text
	mean, variance []float64 // one a column, roughly
}

// line gives the log odds of one class against the rest.
type line struct {
	class     int
	weights   []float32 // padded
	intercept float64
}

func (r regression) logOdds(dst []float32, l *line) {
	r.x.times(dst, l.weights)
	for i := range dst {
		dst[i] += float32(l.intercept)
	}
}

// logLoss returns −ln of the probability that log odds give the truth, and its derivative.
func logLoss(logOdds float32, truth bool) (loss, slope float64) {
	sign := 1.0
	if truth {
		sign = -1
	}
	against := sign * float64(logOdds)
	e := math.Exp(-math.Abs(against))
	if against > 0 {
		return against + math.Log1p(e), sign / (1 + e)
	}
	return math.Log1p(e), sign * e / (1 + e)
}

// fit moves a line to the minimum of (mean log loss on some texts) + penalty·‖weights‖²/2, by
// L-BFGS. Its variables are those of centred columns of one curvature, which changes the number
// of steps and not the minimum: a grammar axis varies a thousand times as much as a rare atom.
func (r regression) fit(ctx context.Context, l *line, texts []int, penalty float64) error {
	width := len(r.mean)
	scales, start := make([]float64, width+1), make([]float64, width+1)
	scales[width], start[width] = 1/math.Sqrt(curvature), l.intercept
	for j, mean := range r.mean {
		scales[j], start[j] = 1/math.Sqrt(curvature*r.variance[j]+penalty), float64(l.weights[j])
		start[width] += mean * start[j]
	}
	floats.Div(start, scales)
	move := func(v []float64) {
		l.intercept = v[width] * scales[width]
		for j, mean := range r.mean {
			l.weights[j] = float32(v[j] * scales[j])
			l.intercept -= mean * float64(l.weights[j])
		}
	}

	logOdds, slopes, sums := make([]float32, len(r.classes)), make([]float32, len(r.classes)), slices.Clone(l.weights)
	share, total := 1/float64(len(texts)), 0.0
	problem := optimize.Problem{
		Func: func(v []float64) (mean float64) {
			move(v)
			r.logOdds(logOdds, l)
			total = 0
			for _, i := range texts {
				loss, slope := logLoss(logOdds[i], r.classes[i] == l.class)
				mean, slopes[i], total = mean+share*loss, float32(share*slope), total+share*slope
			}
			return mean + penalty*simd.Dot(l.weights, l.weights)/2
		},
		// MoreThuente asks for both at every point, and gonum calls Func first.
		Grad: func(gradient, _ []float64) {
			r.x.transposedTimes(sums, slopes)
			for j, mean := range r.mean {
				gradient[j] = float64(sums[j]) - mean*total + penalty*float64(l.weights[j])
			}
			gradient[width] = total
			floats.Mul(gradient, scales)
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	result, err := optimize.Minimize(problem, start, &optimize.Settings{GradientThreshold: gradientTolerance, MajorIterations: maxIterations},
		&optimize.LBFGS{Linesearcher: &optimize.MoreThuente{}})
	if result == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	// Near the minimum, rounding to float32 can end a line search a little early.
	if steepest := floats.Norm(result.Gradient, math.Inf(1)); !(steepest <= 10*gradientTolerance) {
		return fmt.Errorf("the regression did not converge: %v, with a gradient of %.2g", result.Status, steepest)
	}
	move(result.X)
	return nil
}
