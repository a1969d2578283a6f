package coding

import (
	"errors"
	"fmt"
	"math"

	"github.com/wordeq/wordeq/internal/basis"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
)

// Rounding an embedding to 8 bits moves a squared error by a tenth of this.
const mostErrorChange = 0.02

// The errors of package explain, which describes them.
var (
	ErrOtherVectors = errors.New("these are not the vectors that the model was made from")
	ErrTransposed   = errors.New("it seems to hold a vector in each column")
)

// Space is the one way from a raw vector into a model's space. It is safe for concurrent use.
type Space struct {
	model     *model.Model
	axes      matrix.Dense // the columns that are projections
	projector *basis.Projector
}

// NewSpace takes a model that has atoms.
func NewSpace(m *model.Model) *Space {
	axes := m.Atoms.Slice(m.Meta.Forms, m.Meta.Axes)
	return &Space{m, axes, basis.NewProjector(m.Mean, axes).Without(m.Direction)}
}

// SpaceFor is like NewSpace, but first checks that raw vectors of a shape suit the model.
func SpaceFor(m *model.Model, rows, width int) (*Space, error) {
	switch {
	case m.Kind() == model.Forest:
		return nil, fmt.Errorf("%w, and no raw vectors", model.ErrNoAtoms)
	case width == m.Atoms.Cols:
		return NewSpace(m), nil
	case rows == m.Atoms.Cols:
		return nil, fmt.Errorf("the matrix is %d × %d and an atom has %d numbers: %w", rows, width, m.Atoms.Cols, ErrTransposed)
	case width == m.Atoms.Rows:
		return nil, fmt.Errorf("the vectors have %d numbers, and the atoms are %d × %d: an atom must be a row, not a column", width, m.Atoms.Rows, m.Atoms.Cols)
	}
	return nil, fmt.Errorf("the vectors have %d numbers but the atoms have %d; both must be from one space", width, m.Atoms.Cols)
}

// Vector is a raw vector as a model sees it: Length times the unit vector Signal + Terms·axes.
type Vector struct {
	Signal []float32 // what the axes leave for the lasso
	Terms  []float32 // one for each column from Meta.Forms to Meta.Axes
	Length float64   // once the mean, and any direction, are taken off
}

// Split takes one vector, of the model's width, into the space.
func (s *Space) Split(raw []float32) Vector {
	v := Vector{Signal: make([]float32, len(raw)), Terms: make([]float32, s.axes.Rows)}
	v.Length = s.projector.Splitter()(v.Signal, v.Terms, raw)
	return v
}

// CheckWidth returns an error unless vectors of this width suit the model.
func (s *Space) CheckWidth(width int) error {
	if width != s.model.Atoms.Cols {
		return fmt.Errorf("the vectors have %d numbers but the basis was built for %d", width, s.model.Atoms.Cols)
	}
	return nil
}

// Checker returns a function for one goroutine. It gives ErrOtherVectors unless a row's code fits a raw
// vector as well as the model recorded, which shows that the row was made from it. A row with no
// term tells nothing, and passes.
func (s *Space) Checker() func(row int, raw []float32) error {
	m := s.model
	centre := basis.NewProjector(m.Mean, matrix.Dense{}).Without(m.Direction).Splitter()
	unit, rebuilt := make([]float32, m.Atoms.Cols), make([]float32, m.Atoms.Cols)
	return func(row int, raw []float32) error {
		columns, weights := m.Codes.Row(row)
		if len(columns) == 0 {
			return nil
		}
		centre(unit, nil, raw)
		m.Rebuild(rebuilt, columns, weights)
		scale := float64(m.Scale[row])
		now := simd.Dot(unit, unit) - 2*simd.Dot(unit, rebuilt)/scale + simd.Dot(rebuilt, rebuilt)/(scale*scale)
		if !(math.Abs(now-float64(m.Error[row])) <= mostErrorChange) {
			return fmt.Errorf("%w: the code of %.40q has a squared error of %.2f on its vector, not %.2f", ErrOtherVectors, m.Words[row], now, m.Error[row])
		}
		return nil
	}
}
