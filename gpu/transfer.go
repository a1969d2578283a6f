//go:build cuda

package gpu

// This file moves a batch to the card, and its codes back. Each value is copied once on the host:
// into pinned memory on the way up, and out of it on the way down.

import (
	"math"
	"unsafe"

	"github.com/wordeq/wordeq/kernels"
	"github.com/wordeq/wordeq/lasso"
	"github.com/wordeq/wordeq/matrix"
)

func (l *lane) send(task lasso.Task) {
	b, s := &l.batch, &l.stream
	b.SignalCount = int32(task.Signals.Rows)
	b.Alpha, b.Floor = float32(task.Alpha), float32(task.Floor)
	b.MaxSteps = int32(min(task.MaxSteps, math.MaxInt32/2))
	b.NonNegative = 0
	if task.Penalty == lasso.NonNegative {
		b.NonNegative = 1
	}
	upload(s, b.Signals, task.Signals.Data...)
	l.sendForest(task.Forest)
	l.sendBarred(task.Barred, l.sendJobs(task))
	starts := stage[kernels.Term](s, len(task.Start.Data))
	for k := range starts {
		starts[k] = kernels.Term{Atom: task.Start.Indices[k], X: task.Start.Data[k]}
	}
	send(s, l.termAddress(l.firstStart()), starts)
	upload(s, l.address, *b)
	s.zero(b.Counters, unsafe.Sizeof(kernels.Counters{}))
	l.collected = append(l.collected[:0], make([]bool, task.Signals.Rows)...)
}

// sendJobs returns how many barred atoms the jobs refer to.
func (l *lane) sendJobs(task lasso.Task) (barred int) {
	jobs := stage[kernels.Job](&l.stream, task.Signals.Rows)
	for i := range jobs {
		list := task.BarredAtoms(i)
		if !repeatsLast(task.Barred, i) {
			barred += len(list)
		}
		job := kernels.Job{Length: 1, Curvature: 1, FirstBarred: int64(barred - len(list)), BarredCount: int32(len(list))}
		if task.Terms > 0 { // the code grows where a finished one lies
			job.First, job.Status = l.batch.FirstFinished+int32(i*l.budget(task)), kernels.Finished
		} else {
			job.Target = float32(task.Targets[i])
		}
		if task.Start.Rows() > 0 {
			first := task.Start.Offset(i)
			job.First, job.Count = l.firstStart()+int32(first), int32(task.Start.Ends[i]-first)
		}
		jobs[i] = job
	}
	send(&l.stream, l.batch.Jobs, jobs)
	return barred
}

// repeatsLast reports whether list i is the one before it. A long list that all signals share goes up once.
func repeatsLast(lists [][]int32, i int) bool {
	return i > 0 && lists != nil && len(lists[i]) == len(lists[i-1]) && unsafe.SliceData(lists[i]) == unsafe.SliceData(lists[i-1])
}

func (l *lane) sendBarred(lists [][]int32, atoms int) {
	l.batch.Barred = room[int32](&l.stream, &l.barred, atoms)
	staged := stage[int32](&l.stream, atoms)
	left := staged
	for i, list := range lists {
		if !repeatsLast(lists, i) {
			left = left[copy(left, list):]
		}
	}
	send(&l.stream, l.batch.Barred, staged)
}

// sendRows fills a queue with all the signals.
func (l *lane) sendRows(queue uint64) {
	rows := stage[int32](&l.stream, int(l.batch.SignalCount))
	for i := range rows {
		rows[i] = int32(i)
	}
	send(&l.stream, queue, rows)
}

func (l *lane) termAddress(index int32) uint64 {
	return l.batch.Terms + uint64(index)*uint64(sizeOf[kernels.Term]())
}

// collect adds to the result the codes that have finished since the last call, which lie in so
// many terms. The other signals have empty codes until their turn.
func (l *lane) collect(result *lasso.Result, termCount int) {
	b, s := &l.batch, &l.stream
	rows := int(b.SignalCount)
	s.makeRoom(rows*sizeOf[kernels.Job]() + termCount*sizeOf[kernels.Term]())
	jobs := download[kernels.Job](s, b.Jobs, rows)
	terms := download[kernels.Term](s, l.termAddress(b.FirstFinished), termCount)
	s.wait()
	if s.err != nil {
		return
	}
	codes := matrix.NewSparse(rows, l.atomCount, len(result.Codes.Data)+termCount)
	for i := range jobs {
		job := &jobs[i]
		if l.collected[i] {
			codes.AppendRow(result.Codes.Row(i))
			continue
		}
		if job.Status >= kernels.Finished {
			l.collected[i] = true
			result.Gaps[i] = float64(job.Gap)
			result.Errors[i] = float64(job.Error) * job.Length * job.Length
			for _, term := range terms[job.First-b.FirstFinished:][:job.Count] {
				codes.Add(term.Atom, float32(float64(term.X)*job.Length))
			}
		}
		codes.EndRow()
	}
	result.Codes = codes
}
