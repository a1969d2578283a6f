//go:build cuda

package gpu

import (
	"context"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/kernels"
	"github.com/wordeq/wordeq/lasso"
)

// stagingTileBytes is the shared memory in which pursueWide stages two tiles of halves.
const stagingTileBytes = 2 * 2 * kernels.Tile * (kernels.Tile + 8)

// budget returns the most terms of a pursuit's code. Each signal has room for so many.
func (l *lane) budget(task lasso.Task) int {
	return min(task.Terms, l.atomCount, int(l.device.batch.SignalWidth))
}

// pursue queues the rounds of a pursuit. Every signal takes them all, so nothing comes back between them.
func (l *lane) pursue(ctx context.Context, task lasso.Task) {
	b, rows := &l.batch, task.Signals.Rows
	l.needDirections()
	l.sendRows(b.Queues)
	l.launch("beginPursuit", rows, kernels.Warp, 0, 0)
	for _, round := range lasso.Schedule(task.Terms, l.atomCount, task.Signals.Cols) {
		n := simd.RoundUp(round.Candidates, kernels.Tile)
		floats := n * (n + kernels.GramPad + round.Reach + kernels.PursuitRows)
		b.Round = kernels.Round{Candidates: int32(n), Reach: int32(round.Reach), Terms: int32(round.Terms)}
		l.launch("residual", rows, kernels.Warp, 0, 0)
		l.product(halfCorrelations, b.Estimates, b.HalfResiduals, b.Directions, rows)
		if n == kernels.Tile {
			upload(&l.stream, l.address, *b)
			l.launch("pursue", rows, kernels.Tile, 4*floats, 0)
			continue
		}
		l.launch("pursueWide", l.reserveSpaces(floats), kernels.WideThreads, stagingTileBytes, floats)
		if l.wait(); !l.going(ctx) { // these rounds are many and long
			return
		}
	}
}

// needDirections gives the batch the atoms' directions. The card makes them for its first pursuit.
func (l *lane) needDirections() {
	d, b := l.device, &l.batch
	d.making.Lock()
	defer d.making.Unlock()
	if b.Directions = d.directions; b.Directions != 0 {
		return
	}
	b.Directions = alloc[uint16](&l.stream, &d.memory, int(b.AtomCount)*int(b.Width))
	upload(&l.stream, l.address, *b)
	l.launch("halveDirections", int(b.AtomCount), kernels.Warp, 0, 0)
	if l.wait(); l.err == nil {
		d.directions = b.Directions
	}
}
