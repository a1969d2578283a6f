package basis

import "github.com/wordeq/wordeq/matrix"

// Bare returns a basis with no columns yet, and the raw vectors that are not zero, centred and of unit length.
func Bare(words []string, raw [][]float32) (*Basis, matrix.Dense, error) {
	b := &Basis{Atoms: matrix.Dense{Cols: len(raw[0])}}
	v, err := b.normalise(words, raw)
	unit := matrix.Dense{Cols: b.Atoms.Cols}
	for i := range v.vectors.Count {
		unit.Append(v.vectors.Row(i)[:unit.Cols])
	}
	return b, unit, err
}
