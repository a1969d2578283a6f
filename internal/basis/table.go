package basis

import (
	"github.com/wordeq/wordeq/internal/mem"
	"github.com/wordeq/wordeq/internal/parallel"
	"github.com/wordeq/wordeq/internal/simd"
)

const (
	// tableBudget, in bytes, just holds 30,000 candidates against 30,000 words. Rows past it
	// are computed again whenever they are needed.
	tableBudget = 1_810_000_000
	// Rows to a product: enough to hide the streaming of the words from memory.
	productRows = 16 * simd.TileRows
)

// table holds the cosine of each candidate with each word, in 16 bits.
type table struct {
	atoms simd.Rows[int16]
	words simd.Panels[int16]
	kept  simd.Rows[int16]
}

// newTable takes padded unit vectors.
func newTable(atoms [][]float32, words simd.Rows[float32], budget int) *table {
	t := &table{atoms: simd.NewRows[int16](len(atoms), words.Width)}
	for i, atom := range atoms {
		simd.Quantize(t.atoms.Row(i), atom, 1)
	}
	t.words = simd.Pack(simd.QuantizeRows(words, func(int) float64 { return 1 }))
	t.kept = simd.NewRows[int16](min(len(atoms), budget/(2*simd.Pad(words.Count))), words.Count)
	mem.PreferHugePages(t.kept.Data)
	return t
}

// piece returns how many of n rows one core should take at a time.
func (t *table) piece(n int) int {
	return min(max(n/parallel.Workers(), simd.TileRows), productRows)
}

// rows returns the entries' rows. The first time that it sees them, it keeps those that the budget has room for.
func (t *table) rows(entries []entry, firstTime bool) [][]int16 {
	rows := make([][]int16, len(entries))
	var missing, atoms [][]int16
	for k, e := range entries {
		if e.candidate < t.kept.Count {
			rows[k] = t.kept.Row(e.candidate)
		} else {
			rows[k] = make([]int16, t.kept.Stride)
		}
		if firstTime || e.candidate >= t.kept.Count {
			missing, atoms = append(missing, rows[k]), append(atoms, t.atoms.Row(e.candidate))
		}
	}
	if len(missing) > 0 {
		simd.Cosines(missing, atoms, t.words)
	}
	return rows
}
