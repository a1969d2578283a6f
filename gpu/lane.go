//go:build cuda

package gpu

import (
	"cmp"
	"context"
	"sort"
	"unsafe"

	"github.com/wordeq/wordeq/kernels"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

// The dense form needs far more memory a row, so it takes a batch in this many parts.
const denseParts = 4

// spacesBytes is room for about as many blocks as an H100 runs at once, at 200 terms.
const spacesBytes = 512 << 20

// lane solves one batch at a time. It takes its memory when a batch first needs it.
type lane struct {
	*device
	stream
	atomCount int // without padding
	mostRows  int

	memory         allocations
	barred, spaces buffer
	collected      []bool // for each signal of the batch, whether its code has come back
	batch          kernels.Batch
	address        uint64 // of the batch's copy on the card
}

// solve takes a task in pieces that fit, and halves them whenever memory runs out.
func (l *lane) solve(ctx context.Context, task lasso.Task) (result lasso.Result, err error) {
	result.Codes.Cols = l.atomCount
	if task.Terms > 0 {
		task.Start = matrix.Sparse{} // a pursuit starts from nothing
	}
	for done := 0; done < task.Signals.Rows; {
		rows := min(task.Signals.Rows-done, l.mostRows)
		l.reserve(rows)
		piece := task.Slice(done, done+l.fitting(task, done, rows))
		solved := l.run(ctx, piece)
		if err = cmp.Or(l.err, ctx.Err()); err == nil {
			if piece.Signals.Rows == task.Signals.Rows {
				return solved, nil
			}
			result.Append(solved)
			done += piece.Signals.Rows
			continue
		}
		if freeErr := l.release(); freeErr != nil || !isOutOfMemory(err) || rows == 1 {
			return lasso.Result{}, err
		}
		l.mostRows = rows / 2
	}
	return result, nil
}

// fitting returns how many of the rows from first on have room for their starting codes or, in a
// pursuit, for their budget.
func (l *lane) fitting(task lasso.Task, first, rows int) int {
	if task.Terms > 0 && l.err == nil {
		return min(rows, l.finishedRoom()/l.budget(task))
	}
	if task.Start.Rows() == 0 || l.err != nil {
		return rows
	}
	room, before := int64(l.batch.FirstFinished-l.firstStart()), task.Start.Offset(first)
	return sort.Search(rows, func(i int) bool { return task.Start.Ends[first+i]-before > room })
}

func (l *lane) firstStart() int32 { return l.batch.Rows * l.batch.Capacity }

func (l *lane) denseRows() int { return (int(l.batch.Rows) + denseParts - 1) / denseParts }

// finishedRoom is the number of terms for finished codes: all working sets, or a part in the dense form.
func (l *lane) finishedRoom() int {
	return max(int(l.firstStart()), l.denseRows()*int(l.batch.AtomCount))
}

// rowBytes is about what reserve and reserveDense take for a row.
func (d *device) rowBytes() int {
	width, atoms, members := int(d.batch.Width), int(d.batch.AtomCount), int(d.batch.Capacity)
	return 10*width + 2*atoms + 28*members + 100 + (32*atoms+8*width)/denseParts
}

func (l *lane) reserve(rows int) {
	if rows <= int(l.batch.Rows) {
		return
	}
	l.stream.open()
	l.err = cmp.Or(l.err, l.memory.free())
	l.batch = l.device.batch
	b, s, own := &l.batch, &l.stream, &l.memory
	width, atoms, members := int(b.Width), int(b.AtomCount), rows*int(b.Capacity)
	b.Rows, b.FirstFinished = int32(rows), int32(members+max(members, atoms))

	l.address, b.Counters = alloc[kernels.Batch](s, own, 1), alloc[kernels.Counters](s, own, 1)
	b.Signals, b.Jobs = alloc[float32](s, own, rows*int(b.SignalWidth)), alloc[kernels.Job](s, own, rows)
	b.Terms = alloc[kernels.Term](s, own, int(b.FirstFinished)+l.finishedRoom())
	b.Queues, b.Outgrown, b.Tiers = alloc[int32](s, own, 2*rows), alloc[int32](s, own, rows), alloc[int32](s, own, kernels.Tiers*rows)
	b.Residuals, b.Correlations = alloc[float32](s, own, rows*width), alloc[float32](s, own, members)
	b.Nodes, b.TreeStarts = alloc[kernels.Node](s, own, atoms), alloc[int32](s, own, atoms+1)
	b.HalfResiduals, b.Estimates = alloc[uint16](s, own, rows*width), alloc[uint16](s, own, rows*atoms)
}

func (l *lane) reserveDense() {
	b := &l.batch
	if b.DenseCodes[0] != 0 {
		return
	}
	each := func(generations []uint64, columns int32) {
		for i := range generations {
			generations[i] = alloc[float32](&l.stream, &l.memory, l.denseRows()*int(columns))
		}
	}
	each(b.DenseCodes[:], b.AtomCount)
	each(b.DenseCorrelations[:], b.AtomCount)
	each(b.DenseResiduals[:], b.Width)
	b.TreeSpace = alloc[float32](&l.stream, &l.memory, l.denseRows()*int(b.AtomCount))
	upload(&l.stream, l.address, *b)
}

// release frees all that the lane holds, once its queued work has run. It can then start anew.
func (l *lane) release() error {
	err := cmp.Or(l.stream.close(), l.memory.free(), l.barred.free(), l.spaces.free())
	l.batch, l.barred, l.spaces = kernels.Batch{}, buffer{}, buffer{}
	return err
}

func (l *lane) launch(kernel string, blocks, threads, sharedBytes, number int) {
	arguments := [2]uint64{l.address, uint64(number)}
	l.try("cuLaunchKernel("+kernel+")", func() error {
		return l.kernels[kernel].Launch(blocks, 1, 1, threads, 1, 1, sharedBytes, l.handle,
			[]unsafe.Pointer{unsafe.Pointer(&arguments[0]), unsafe.Pointer(&arguments[1])})
	})
}

// reserveSpaces gives each block so many floats of Batch.spaces, and returns how many blocks have
// them. They take the signals in turn. It also uploads the batch.
func (l *lane) reserveSpaces(signals, floats int) (blocks int) {
	b := &l.batch
	blocks = min(signals, max(min(spacesBytes, l.mostRows*l.rowBytes())/(4*floats), 1))
	b.Spaces = room[float32](&l.stream, &l.spaces, blocks*floats)
	upload(&l.stream, l.address, *b)
	return blocks
}

// product multiplies the first rows of src with some form of the atoms.
func (l *lane) product(kind productKind, dst, src, atoms uint64, rows int) {
	b := &l.device.batch
	if l.err == nil {
		l.err = l.blas.product(kind, dst, src, atoms, rows, b.AtomCount, b.Width)
	}
}
