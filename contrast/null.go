package contrast

import "math"

// moments is the sums of some values, of their squares and of their cubes.
type moments struct{ sum, squares, cubes float64 }

func (m *moments) add(x, times float64) {
	m.sum, m.squares, m.cubes = m.sum+times*x, m.squares+times*x*x, m.cubes+times*x*x*x
}

// central returns the mean, variance and third central moment of n values. Those that were never added are 0.
func (m moments) central(n float64) (mean, variance, third float64) {
	mean = m.sum / n
	variance, third = m.squares/n-mean*mean, m.cubes/n-3*mean*m.squares/n+2*mean*mean*mean
	if variance <= 1e-10*mean*mean { // they differ only by the rounding of float32
		return mean, 0, 0
	}
	return mean, variance, third
}

// null is the distribution that chance alone gives a sum.
type null struct{ mean, deviation, skew float64 }

// newNull takes a mean, a variance and a third central moment.
func newNull(mean, variance, third float64) null {
	if !(variance > 0) {
		return null{mean, math.Inf(1), 0} // every score is then 0
	}
	deviation := math.Sqrt(variance)
	return null{mean, deviation, third / (variance * deviation)}
}

// drawn describes the sum of some of n values, drawn without replacement.
func (m moments) drawn(n, some float64) null {
	mean, variance, third := m.central(n)
	spread := some * (n - some) / (n - 1)
	return newNull(some*mean, spread*variance, spread*third*(n-2*some)/max(n-2, 1))
}

// null describes the sum of a column in a random group of some size.
func (t *tally) null(column int32, size int) null {
	return t.columns[column].drawn(float64(t.rows), float64(size))
}

func (n null) score(sum float64) float64 { return (sum - n.mean) / n.deviation }

// strength is the score, lowered by as much as a long upper tail makes high scores likely: it is the
// root of the deviance of a Poisson variable with that skew. By the score alone, a small group's bar
// would be set by the dimensions that one or two texts use, and no common one could reach it.
func (n null) strength(sum float64) float64 {
	z := max(n.score(sum), 0)
	u := n.skew * z
	if u < 1e-4 {
		return z
	}
	return math.Sqrt(2*((1+u)*math.Log1p(u)-u)) / n.skew
}
