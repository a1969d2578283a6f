package cpu

import (
	"slices"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
)

// packedDictionary is the atoms laid out for both products of the dense form.
type packedDictionary struct {
	*dictionary
	byAtom, byColumn simd.Panels[float32]
	metrics, even    []float32 // even gives every atom the longest one's, for the tree prox
}

func pack(d *dictionary) *packedDictionary {
	columns := simd.NewRows[float32](d.atoms.Width, d.atoms.Count)
	metrics := make([]float32, columns.Stride)
	for j := range metrics {
		metrics[j] = 1
	}
	for j := range d.atoms.Count {
		metrics[j] = simd.Metric(d.lengths[j])
		for k := range columns.Count {
			columns.Row(k)[j] = d.atoms.Row(j)[k]
		}
	}
	even := slices.Repeat([]float32{simd.Metric(slices.Max(d.lengths))}, len(metrics))
	return &packedDictionary{d, simd.Pack(d.atoms), simd.Pack(columns), metrics, even}
}

// denseForm is batched FISTA on all m atoms of width d. A step is two products,
// r = y − xB and c = rBᵀ, or 4md operations a signal, and they give its duality gap too.
type denseForm struct {
	*packedDictionary
	codes, residuals, correlations [][]float32
}

type denseSlot struct {
	job
	fista
	residual  []float32
	reached   outcome
	treeSpace []float32 // two values an atom
}

// SignalsPerProduct is as many signals as fill the L1 cache, with a panel of atoms, at width 300.
func (f *denseForm) SignalsPerProduct() int { return 4 * simd.TileRows }

func (f *denseForm) NewSlot() *denseSlot {
	v := simd.NewRows[float32](4, f.atoms.Count)
	return &denseSlot{
		fista:     fista{Iterate: simd.Iterate{X: v.Row(0), OldX: v.Row(1), C: v.Row(2), OldC: v.Row(3)}},
		treeSpace: make([]float32, 2*v.Width),
		residual:  make([]float32, simd.Pad(f.atoms.Width)),
	}
}

func (f *denseForm) Begin(s *denseSlot, job job) {
	s.job, s.Curvature, s.steps, s.Metric = job, 1, 0, f.metrics
	if job.Penalty == lasso.Tree {
		s.Metric = f.even
	}
	clear(s.X)
	atoms, values := job.start()
	for k, j := range atoms {
		s.X[j] = values[k]
	}
}

func (f *denseForm) Correlate(slots []*denseSlot) {
	f.codes, f.residuals, f.correlations = f.codes[:0], f.residuals[:0], f.correlations[:0]
	for _, s := range slots {
		f.codes, f.residuals, f.correlations = append(f.codes, s.X), append(f.residuals, s.residual), append(f.correlations, s.C)
	}
	simd.Product(f.residuals, f.codes, f.byColumn)
	for _, s := range slots {
		for k, y := range s.Signals.Row(s.row) {
			s.residual[k] = y - s.residual[k]
		}
	}
	simd.Product(f.correlations, f.residuals, f.byAtom)
}

func (f *denseForm) Proceed(s *denseSlot) bool {
	for _, barred := range s.BarredAtoms(s.row) {
		s.C[barred] = 0
	}
	if s.steps == 0 {
		s.Restart()
	}
	if s.Accept(&s.measures) {
		point := s.point(s.Penalty, simd.Dot(s.residual, s.residual))
		if s.Penalty == lasso.Tree {
			point.Norm, point.Pull = s.Forest.Measure(s.treeSpace, s.X, s.C, s.Alpha)
		}
		s.reached = outcome{s.job, point.RelativeGap(s.Alpha), point.Error}
	}
	if s.over(s.reached.gap, s.steps) {
		return true
	}
	if low, high := deadZone(&s.Params); s.Penalty == lasso.Tree {
		s.stepTree(s.Forest, high)
	} else {
		s.Step(low, high)
	}
	s.steps++
	return false
}

func (f *denseForm) Collect(s *denseSlot, c *code) outcome {
	for j, x := range s.X[:f.atoms.Count] {
		c.addNonzero(int32(j), x)
	}
	return s.reached
}
