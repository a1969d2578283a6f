package contrast

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// bounded is the test for rows that are too many to shuffle. It bounds the chance of each cell on its
// own, and multiplies that by the number of cells that could have been a finding.
func (t *tally) bounded(cells int) test {
	return func(g *group, c cell) float64 {
		strength := t.null(c.column, g.covered).strength(c.sum)
		// The bound of a normal variable. It is quick, and passes over nearly all cells.
		p := float64(cells) * math.Exp(-strength*strength/2)
		if p > Level {
			return p
		}
		return max(p, float64(cells)*tailBound(t.values.points(c.column, t.rows), t.rows, g.covered, c.sum))
	}
}

// point is a value, and how many rows have it.
type point struct{ value, rows float64 }

// tailBound is at least the chance that m of n values, drawn without replacement, add up to sum or more.
//
// Take each row with the chance p = m/n, and let S be their sum and N their count. For any λ ≥ 0 and μ,
//
//	P(S ≥ sum | N = m) ≤ E[exp(λ(S − sum) + μ(N − m))] · Q(N = m) / P(N = m),
//
// where Q is P tilted by that exponential. The mean is a product over the rows, whose logarithm Newton's
// method minimises. Q(N = m) is at most 0.4688 over the deviation of N (Baillon, Cominetti and Vaisman, 2016).
func tailBound(points []point, n, m int, sum float64) float64 {
	const mostSteps, mostHalvings, closeEnough = 40, 30, 1e-3
	p := float64(m) / float64(n)
	at := tilt(points, p, float64(m), sum, 0, 0)
	for range mostSteps {
		determinant := at.ll*at.mm - at.lm*at.lm
		dl, dm := (at.lm*at.m-at.mm*at.l)/determinant, (at.lm*at.l-at.ll*at.m)/determinant
		before := at.value
		for range mostHalvings {
			if next := tilt(points, p, float64(m), sum, at.lambda+dl, at.mu+dm); next.lambda >= 0 && next.value < before {
				at = next
				break
			}
			dl, dm = dl/2, dm/2
		}
		if before-at.value < closeEnough {
			break
		}
	}
	return math.Exp(at.value-distuv.Binomial{N: float64(n), P: p}.LogProb(float64(m))) * min(1, 0.4688/math.Sqrt(at.mm))
}

// tilted is the logarithm of the mean in tailBound at one λ and μ, with its first and second derivatives.
type tilted struct {
	lambda, mu, value float64
	l, m, ll, lm, mm  float64
}

func tilt(points []point, p, m, sum, lambda, mu float64) tilted {
	t := tilted{lambda: lambda, mu: mu, value: -lambda*sum - mu*m, l: -sum, m: -m}
	logOdds, logMiss := math.Log(p/(1-p)), math.Log1p(-p)
	for _, x := range points {
		u := logOdds + lambda*x.value + mu
		e := math.Exp(-math.Abs(u))
		taken, variance := x.rows*e/(1+e), x.rows*e/((1+e)*(1+e))
		if u > 0 {
			taken = x.rows / (1 + e)
		}
		t.value += x.rows * (logMiss + max(u, 0) + math.Log1p(e))
		t.l, t.m = t.l+taken*x.value, t.m+taken
		t.ll, t.lm, t.mm = t.ll+variance*x.value*x.value, t.lm+variance*x.value, t.mm+variance
	}
	return t
}
