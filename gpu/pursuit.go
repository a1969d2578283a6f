//go:build cuda

package gpu

import (
	"context"
	"unsafe"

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

// pursue runs the schedule on all signals, with nothing coming back between its rounds. Then it
// repeats the last round on the codes that are short but still growing, or crowded but still improving.
func (l *lane) pursue(ctx context.Context, task lasso.Task) {
	b := &l.batch
	l.needDirections()
	l.sendRows(b.Queues)
	l.launch("beginPursuit", task.Signals.Rows, kernels.Warp, 0, 0)
	b.Round = kernels.Round{Budget: int32(l.budget(task)), Queued: b.SignalCount}
	for _, round := range lasso.Schedule(task.Terms, l.atomCount, task.Signals.Cols) {
		b.Round.Candidates = int32(simd.RoundUp(round.Candidates, kernels.Tile))
		b.Round.Reach, b.Round.Terms = int32(round.Reach), int32(round.Terms)
		l.pursuitRound(ctx)
	}
	for l.going(ctx) {
		b.Round.Turn++
		b.Round.Queued = l.counters().Queued[0]
		if b.Round.Queued == 0 {
			return
		}
		l.pursuitRound(ctx)
	}
}

func (l *lane) pursuitRound(ctx context.Context) {
	if !l.going(ctx) {
		return
	}
	b := &l.batch
	queued, n := int(b.Round.Queued), int(b.Round.Candidates)
	floats := n * (n + kernels.GramPad + int(b.Round.Reach) + kernels.PursuitRows)
	l.zero(b.Counters, unsafe.Sizeof(kernels.Counters{}))
	l.launch("residual", queued, kernels.Warp, 0, int(b.Round.Turn))
	l.product(halfCorrelations, b.Estimates, b.HalfResiduals, b.Directions, queued)
	if n == kernels.Tile {
		upload(&l.stream, l.address, *b)
		l.launch("pursue", queued, kernels.Tile, 4*floats, 0)
		return
	}
	l.launch("pursueWide", l.reserveSpaces(queued, floats), kernels.WideThreads, stagingTileBytes, floats)
	l.wait() // these rounds are many and long, and must not pile up ahead of a cancellation
}

// needDirections gives the batch the atoms' directions. The card makes them for its first pursuit.
func (l *lane) needDirections() {
	d, b := l.device, &l.batch
	d.making.Lock()
	defer d.making.Unlock()
	b.Directions = d.directions
	if b.Directions != 0 {
		return
	}
	b.Directions = alloc[uint16](&l.stream, &d.memory, int(b.AtomCount)*int(b.Width))
	upload(&l.stream, l.address, *b)
	l.launch("halveDirections", int(b.AtomCount), kernels.Warp, 0, 0)
	l.wait()
	if l.err == nil {
		d.directions = b.Directions
	}
}
