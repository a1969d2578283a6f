package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/internal/stream"
	"github.com/wordeq/wordeq/matrix"
	"github.com/wordeq/wordeq/model"
	"github.com/wordeq/wordeq/vectors"
)

const (
	// The mean of fewer atoms is their meaning, and no offset: without it two atoms would be opposites.
	fewestForOffset = 10
	// A mean of unit vectors that is shorter is only rounding.
	shortestMean = 1e-6
	// Rows to a piece of parallel work.
	chunkRows = 1024
)

var errNotFinite = errors.New("an atom holds NaN, or a value that is too large or too small for float32")

// ReadAtoms returns a model with no rows, whose columns are the rows of a source, in order. Each
// loses the directions that they all share, and has unit length unless it is zero.
// For a language model's folder, open the source with [vectors.Options.Output].
func ReadAtoms(ctx context.Context, source vectors.Source) (*model.Model, error) {
	queue, width := stream.New(source), source.Width()
	atoms, promised := matrix.Dense{Cols: width}, queue.Facts().Rows
	var names []string
	err := queue.Visit(ctx, func(name string, vector []float32) error {
		names = append(names, name)
		// A header may promise more rows than its file has, so it is believed only as far as the rows so far bear it out.
		if len(atoms.Data) == cap(atoms.Data) && promised > atoms.Rows {
			const trust, firstValues = 4, 1 << 26
			room := make([]float32, 0, width*min(promised, max(trust*atoms.Rows, firstValues/width)))
			mem.PreferHugePages(room[:cap(room)])
			atoms.Data = append(room, atoms.Data...)
		}
		atoms.Append(vector)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var b *model.Model
	if norm := queue.Facts().Norm; norm != "" {
		b, err = decoderBasis(names, atoms, norm)
	} else {
		b, _, err = newBasis(names, atoms, meanDirection(atoms), 0)
	}
	if err != nil {
		return nil, err
	}
	b.Meta.Numbered = queue.Facts().Numbered
	return b, nil
}

// meanDirection weighs every atom alike, so that one long row cannot turn it.
func meanDirection(atoms matrix.Dense) []float32 {
	var count atomic.Int64
	sums := parallel.Map(atoms.Rows, chunkRows, func(from, to int) []float32 {
		var rows []int32
		var weights []float32
		for i := from; i < to; i++ {
			if length := simd.Norm(atoms.Row(i)); length > 0 {
				rows, weights = append(rows, int32(i-from)), append(weights, float32(1/length))
			}
		}
		count.Add(int64(len(rows)))
		sum := make([]float32, atoms.Cols)
		simd.Combine(sum, atoms.Slice(from, to).Data, rows, weights)
		return sum
	})
	direction := make([]float32, atoms.Cols)
	simd.Combine(direction, slices.Concat(sums...), simd.Sequence(len(sums)), slices.Repeat([]float32{1}, len(sums)))
	if length := simd.Normalize(direction); count.Load() < fewestForOffset || length < shortestMean*float64(count.Load()) {
		clear(direction)
	}
	return direction
}

// basisOf returns the atoms of any model as the basis of an explanation, with no settings yet.
func basisOf(m *model.Model, signed bool) (*model.Model, error) {
	if m.Kind() == model.Forest {
		return nil, fmt.Errorf("%w to explain vectors by", model.ErrNoAtoms)
	}
	if m.Kind() == model.Explained {
		b := emptyBasis(m.Labels, m.Atoms, m.Direction)
		b.Lengths, b.Meta.Numbered, b.Meta.Huge = m.Lengths, m.Meta.Numbered, m.Meta.Huge
		return b, nil
	}
	if err := m.Basis().Check(); err != nil {
		return nil, err
	}
	names, atoms := slices.Clone(m.Labels), m.Atoms
	atoms.Data = slices.Clone(atoms.Data)
	// The words have had the axes projected out, so nothing else could stand for an axis's low end.
	for j := m.Meta.Forms; j < m.Meta.Axes && !signed; j++ {
		opposite := make([]float32, atoms.Cols)
		m.Rebuild(opposite, []int32{int32(j)}, []float32{-1})
		names = append(names, "-"+m.Labels[j])
		atoms.Append(opposite)
	}
	direction := slices.Clone(m.Mean)
	simd.Normalize(direction)
	b, _, err := newBasis(names, atoms, direction, 0)
	return b, err
}

// newBasis projects some orthonormal directions out of the atoms, in place. Any huge ones follow, and
// at least so many of the widest. It also returns the lengths that the atoms were left with.
func newBasis(names []string, atoms matrix.Dense, directions []float32, widest int) (*model.Model, []float32, error) {
	lengths := slices.Repeat([]float32{1}, atoms.Rows)
	projectOut(atoms, directions, lengths)
	if !simd.Finite(directions) || !simd.Finite(atoms.Data) {
		return nil, nil, errNotFinite
	}
	wide, huge := wideDirections(atoms, lengths, widest)
	if len(wide) > 0 {
		projectOut(atoms, wide, lengths)
	}
	if !slices.ContainsFunc(lengths, func(length float32) bool { return length > 0 }) {
		return nil, nil, fmt.Errorf("none of the %d atoms is of use: they are zero, or all point one way", atoms.Rows)
	}
	label(names, atoms)
	b := emptyBasis(names, atoms, slices.Concat(directions, wide))
	b.Meta.Huge = huge
	return b, lengths, nil
}

func emptyBasis(labels []string, atoms matrix.Dense, direction []float32) *model.Model {
	b := &model.Model{Labels: labels, Atoms: atoms, Mean: make([]float32, atoms.Cols), Direction: direction}
	b.Codes.Cols = atoms.Rows
	b.Meta = model.Meta{Version: model.Version, Top: atoms.Rows, Select: "list", Lexicon: "none"}
	b.Meta.Method = string(model.Explained)
	return b
}

// label gives each column a name of its own, since a label must pick one. An empty or repeated name
// gains "#" and its column. A row that repeats both a name and its vector becomes zero, so that
// only the first is ever used.
func label(names []string, atoms matrix.Dense) {
	first := make(map[string]int, len(names))
	var repeats []int
	for j, name := range names {
		if _, taken := first[name]; taken || name == "" {
			repeats = append(repeats, j)
		} else {
			first[name] = j
		}
	}
	for _, j := range repeats {
		if original, named := first[names[j]]; named && slices.Equal(atoms.Row(j), atoms.Row(original)) {
			clear(atoms.Row(j))
		}
		for taken := true; taken; {
			names[j] += fmt.Sprint("#", j)
			_, taken = first[names[j]]
		}
	}
}
