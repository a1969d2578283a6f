package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const maxLanes = 16

// ramp holds maxLanes lanes of ones and then as many of zeros, so each mask is a window on it.
var ramp Mem

func defineRamp() {
	ramp = GLOBL("ramp", RODATA|NOPTR)
	for lane := range 2 * maxLanes {
		DATA(4*lane, U32(math.MaxUint32*uint32(1-lane/maxLanes)))
	}
}

// part is one step along a slice of float32: a whole vector, or the masked lanes that end the slice.
// Lanes outside the mask load as zero, and touch no memory.
type part struct {
	lanes int
	mask  reg.Register
}

// tail returns the last part of n values, taken so many lanes at a time. Under maxLanes, it keeps a register.
func (r *registers) tail(n reg.Register, lanes int) part {
	left, window := GP64(), GP64()
	MOVQ(n, left)
	ANDQ(U8(lanes-1), left)
	NEGQ(left)
	LEAQ(ramp, window)
	p, v := part{lanes: lanes}, r.one()
	p.mask = p.fit(v)
	VMOVUPS(at(window, left, 4).Offset(4*maxLanes), p.mask)
	if lanes == maxLanes {
		p.mask = K()
		VPTESTMD(v, v, p.mask)
	}
	return p
}

// fit returns as much of v as the part fills.
func (p part) fit(v reg.VecPhysical) reg.Register {
	return map[int]reg.Register{4: v.AsX(), 8: v.AsY(), 16: v.AsZ()}[p.lanes]
}

func (p part) load(from Mem, to reg.VecPhysical) {
	switch {
	case p.mask == nil:
		VMOVUPS(from, p.fit(to))
	case p.lanes == maxLanes:
		VMOVUPS_Z(from, p.mask, to)
	default:
		VMASKMOVPS(from, p.mask, p.fit(to))
	}
}

// operand is like load, but leaves a whole vector in memory.
func (p part) operand(from Mem, scratch reg.VecPhysical) Op {
	if p.mask == nil {
		return from
	}
	p.load(from, scratch)
	return p.fit(scratch)
}

func (p part) store(v reg.VecPhysical, to Mem) {
	switch {
	case p.mask == nil:
		VMOVUPS(v, to)
	case p.lanes == maxLanes:
		VMOVUPS(v, p.mask, to)
	default:
		VMASKMOVPS(v, p.mask, to)
	}
}

// eachPart emits body for each whole vector from i up to n, and then for the tail if there is one.
func eachPart(i, n reg.Register, tail part, body func(p part)) {
	whileFits(i, n, tail.lanes, func() { body(part{lanes: tail.lanes}) })
	ifLeft(i, n, func() { body(tail) })
}

// ifLeft emits `if i < n { body }`.
func ifLeft(i, n reg.Register, body func()) {
	done := label("whole")
	CMPQ(i, n)
	JGE(LabelRef(done))
	body()
	Label(done)
}
