//go:build cuda

package gpu

import (
	"math"
	"slices"

	"gorgonia.org/cu"

	"github.com/wordeq/wordeq/internal/simd"
	"github.com/wordeq/wordeq/kernels"
	"github.com/wordeq/wordeq/matrix"
)

// gramShare is the most of the free memory that the Gram matrix may take, which on an H100 holds that
// of 70,000 atoms. Without one, each working set computes its own block.
var gramShare = 0.25

// gramStrip is the most values of it that one product makes, which keeps cuBLAS's indices within 32 bits.
var gramStrip = 1 << 30

// load puts the atoms on the card. The lanes share large ones, and read each atom once.
func (d *device) load(atoms matrix.Dense) error {
	b, first := &d.batch, d.lanes[0]
	rows, width := simd.RoundUp(atoms.Rows, kernels.Pad), simd.RoundUp(atoms.Cols, kernels.Pad)
	b.AtomCount, b.Width, b.SignalWidth = int32(rows), int32(width), int32(atoms.Cols)
	err := first.runAlone(func(s *stream) {
		b.Atoms, b.HalfAtoms = alloc[float32](s, &d.memory, rows*width), alloc[uint16](s, &d.memory, rows*width)
		b.Metrics, b.Scales = alloc[float32](s, &d.memory, rows), alloc[float32](s, &d.memory, rows)
	})
	if err != nil {
		return err
	}
	lengths := make([]float64, rows)
	lanes := min(len(d.lanes), 4*rows*width/stagingBytes+1)
	err = together(lanes, func(i int) error {
		return d.lanes[i].runAlone(func(s *stream) { d.sendAtoms(s, atoms, lengths, rows*i/lanes, rows*(i+1)/lanes) })
	})
	if err != nil {
		return err
	}
	return first.runAlone(func(s *stream) {
		d.sendLengths(s, lengths)
		first.address = alloc[kernels.Batch](s, &first.memory, 1)
		upload(s, first.address, *b)
		first.launch("halveAtoms", rows, kernels.Warp, 0, 0)
		d.reserveGram(first)
		if s.err == nil {
			s.err = d.sizeWorkingSets()
		}
	})
}

// runAlone queues work that is no batch on the lane's stream, and waits for it.
func (l *lane) runAlone(queue func(s *stream)) error {
	return l.do(func() error {
		l.stream.open()
		queue(&l.stream)
		l.wait()
		if l.err != nil {
			return l.err
		}
		return l.memory.free()
	})
}

// sendAtoms pads and measures the atoms in [from, to) on their way through pinned memory.
func (d *device) sendAtoms(s *stream, atoms matrix.Dense, lengths []float64, from, to int) {
	width := int(d.batch.Width)
	for j := from; j < to && s.err == nil; {
		dst := d.batch.Atoms + uint64(4*j*width)
		staged := stage[float32](s, width*min(to-j, pieceBytes()/(4*width)+1))
		for row := range slices.Chunk(staged, width) {
			if j < atoms.Rows {
				lengths[j] = simd.Norm(atoms.Row(j))
				row = row[copy(row, atoms.Row(j)):]
			}
			clear(row)
			j++
		}
		send(s, dst, staged)
	}
}

func (d *device) sendLengths(s *stream, lengths []float64) {
	b := &d.batch
	metrics, scales := make([]float32, len(lengths)), make([]float32, len(lengths))
	for j, length := range lengths {
		metrics[j] = simd.Metric(length)
		if 1/length <= math.MaxFloat32 {
			scales[j] = float32(1 / length)
		}
	}
	b.Longest = float32(slices.Max(lengths))
	b.TreeMetric = simd.Metric(float64(b.Longest))
	upload(s, b.Metrics, metrics...)
	upload(s, b.Scales, scales...)
}

// reserveGram notes the free memory, and takes some for the Gram matrix if there is room to spare.
func (d *device) reserveGram(l *lane) {
	l.try("cuMemGetInfo", func() error {
		free, _, err := cu.MemInfo()
		d.free = int(free)
		return err
	})
	b, rows := &d.batch, int(d.batch.AtomCount)
	if l.err != nil || float64(4*rows*rows) > gramShare*float64(d.free) {
		return
	}
	b.Gram = alloc[float32](&l.stream, &d.memory, rows*rows)
	if isOutOfMemory(l.err) {
		l.err = nil
	}
}

// needGram fills the Gram matrix, if there is one, for the card's first working sets. Other solvers never read it.
func (l *lane) needGram() {
	d, b := l.device, &l.batch
	d.making.Lock()
	defer d.making.Unlock()
	if d.gramFilled || b.Gram == 0 {
		return
	}
	atoms, width := int(b.AtomCount), int(b.Width)
	strip := max(gramStrip/atoms, 1)
	for first := 0; first < atoms; first += strip {
		l.product(correlations, b.Gram+uint64(4*first*atoms), b.Atoms+uint64(4*first*width), b.Atoms, min(strip, atoms-first))
	}
	l.wait()
	d.gramFilled = l.err == nil
}
