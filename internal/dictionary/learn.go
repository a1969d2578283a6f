package dictionary

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// Learn starts from so many random signals as atoms, and alternates. After each round's codes it
// calls done, with their objective.
func (a *Alternation) Learn(ctx context.Context, size, rounds int, seed uint64, done func(round int, objective float64)) error {
	a.Atoms, a.Result = matrix.Dense{Cols: a.Signals.Cols}, lasso.Result{}
	// At first no signal may use its own copy, which would fit it so well as never to move.
	a.Barred = make([][]int32, a.Signals.Rows)
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(a.Signals.Rows) {
		if a.Atoms.Rows < size && simd.Norm(a.Signals.Row(i)) > 0 {
			a.Barred[i] = []int32{int32(a.Atoms.Rows)}
			a.Atoms.Append(a.Signals.Row(i))
			simd.Normalize(a.Atoms.Row(a.Atoms.Rows - 1))
		}
	}
	if a.Atoms.Rows < size {
		return fmt.Errorf("%d atoms cannot be learned from only %d vectors that are not zero", size, a.Atoms.Rows)
	}
	for round := 1; round <= rounds; round++ {
		if err := a.FitCodes(ctx); err != nil {
			return err
		}
		done(round, a.Objective())
		a.FitAtoms()
		a.Barred = nil
	}
	return nil
}
