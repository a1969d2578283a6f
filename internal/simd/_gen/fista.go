package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const iterate = "x, oldX, c, oldC, metric []float32"

// iterateCells is one vector's worth of each array of a FISTA iterate.
type iterateCells struct {
	x, oldX, c, oldC, metric Mem
	first                    reg.Register // the index of the vector's first value
}

// iterateArrays holds the addresses of an iterate's arrays.
type iterateArrays struct {
	level
	x, oldX, c, oldC, metric reg.Register
}

func (l level) iterateArrays() iterateArrays {
	return iterateArrays{l, base("x"), base("oldX"), base("c"), base("oldC"), base("metric")}
}

func (a iterateArrays) eachCell(body func(iterateCells)) {
	each(length("x"), a.lanes(), func(i reg.Register) {
		body(iterateCells{at(a.x, i, 4), at(a.oldX, i, 4), at(a.c, i, 4), at(a.oldC, i, 4), at(a.metric, i, 4), i})
	})
}

// proximalStep holds the settings of a step in all lanes, and the sum that it makes.
type proximalStep struct {
	momentum, step, low, high, uphill reg.VecPhysical
}

// emit writes the next point over oldX. It takes seven scratch registers.
func (s proximalStep) emit(arrays iterateArrays, scratch []reg.VecPhysical) {
	x, ahead, c, next, size, bound, kept := scratch[0], scratch[1], scratch[2], scratch[3], scratch[4], scratch[5], scratch[6]
	zero(s.uphill)
	arrays.eachCell(func(m iterateCells) {
		VMOVUPS(m.x, x)
		VSUBPS(m.oldX, x, ahead)
		VFMADD213PS(x, s.momentum, ahead)
		VMOVUPS(m.c, c)
		VSUBPS(m.oldC, c, next)
		VFMADD213PS(c, s.momentum, next)
		VDIVPS(m.metric, s.step, size)
		VFMADD213PS(ahead, size, next)

		VMULPS(s.low, size, bound)
		VMAXPS(bound, next, kept)
		VMULPS(s.high, size, bound)
		VMINPS(bound, kept, kept)
		VSUBPS(kept, next, next)
		VMOVUPS(next, m.oldX)

		VSUBPS(next, ahead, ahead)
		VSUBPS(x, next, next)
		VMULPS(m.metric, next, next)
		VFMADD231PS(next, ahead, s.uphill)
	})
}

// addMove adds a cell's share of the last move to bend and moved. It overwrites x and c, the cell's values.
func addMove(m iterateCells, x, c, bend, moved reg.VecPhysical) {
	VSUBPS(m.oldX, x, x)
	VSUBPS(m.oldC, c, c)
	VFNMADD231PS(x, c, bend)
	VMULPS(m.metric, x, c)
	VFMADD231PS(x, c, moved)
}

func (l level) advance() {
	r := l.begin("advance", "func("+iterate+", momentum, step, low, high float32) (uphill float32)")
	s, scratch := proximalStep{r.splat("momentum"), r.splat("step"), r.splat("low"), r.splat("high"), r.one()}, r.many(7)
	s.emit(l.iterateArrays(), scratch)
	l.fold(VADDPS, 4, s.uphill, scratch[0])
	VMOVSS(s.uphill.AsX(), address(Return("uphill")))
	end()
}

func (l level) measure() {
	r := l.begin("measure", "func("+iterate+") (norm, dot, bend, moved, lowest, highest float32)")
	sums, lowest, highest := r.many(4), r.one(), r.one()
	norm, dot, bend, moved := sums[0], sums[1], sums[2], sums[3]
	none, x, c, t := r.one(), r.one(), r.one(), r.one()
	zero(norm, dot, bend, moved, lowest, highest, none)
	l.iterateArrays().eachCell(func(m iterateCells) {
		VMOVUPS(m.x, x)
		VMOVUPS(m.c, c)
		VSUBPS(x, none, t)
		VMAXPS(x, t, t)
		VADDPS(t, norm, norm)
		VFMADD231PS(x, c, dot)
		VMINPS(c, lowest, lowest)
		VMAXPS(c, highest, highest)
		addMove(m, x, c, bend, moved)
	})
	totals := l.sumFour(floats, sums, t)
	for lane, name := range []string{"norm", "dot", "bend", "moved"} {
		VPERMILPS(U8(lane), totals, t.AsX())
		VMOVSS(t.AsX(), address(Return(name)))
	}
	l.fold(VMINPS, 4, lowest, t)
	l.fold(VMAXPS, 4, highest, t)
	VMOVSS(lowest.AsX(), address(Return("lowest")))
	VMOVSS(highest.AsX(), address(Return("highest")))
	end()
}
