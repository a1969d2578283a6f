package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const iterate = "x, oldX, c, oldC, metric []float32"

// iterateCells is one vector's worth of each array of a FISTA iterate.
type iterateCells struct{ x, oldX, c, oldC, metric Mem }

func (l level) eachCell(body func(iterateCells)) {
	x, oldX, c, oldC, metric := base("x"), base("oldX"), base("c"), base("oldC"), base("metric")
	each(length("x"), l.bytes/4, func(i reg.Register) {
		body(iterateCells{at(x, i, 4), at(oldX, i, 4), at(c, i, 4), at(oldC, i, 4), at(metric, i, 4)})
	})
}

func (l level) advance() {
	r := l.begin("advance", "func("+iterate+", momentum, step, low, high float32) (uphill float32)")
	momentum, step, low, high := r.splat("momentum"), r.splat("step"), r.splat("low"), r.splat("high")
	uphill, x, ahead, c, next, size, bound, kept := r.one(), r.one(), r.one(), r.one(), r.one(), r.one(), r.one(), r.one()
	zero(uphill)
	l.eachCell(func(m iterateCells) {
		VMOVUPS(m.x, x)
		VSUBPS(m.oldX, x, ahead)
		VFMADD213PS(x, momentum, ahead)
		VMOVUPS(m.c, c)
		VSUBPS(m.oldC, c, next)
		VFMADD213PS(c, momentum, next)
		VDIVPS(m.metric, step, size)
		VFMADD213PS(ahead, size, next)

		VMULPS(low, size, bound)
		VMAXPS(bound, next, kept)
		VMULPS(high, size, bound)
		VMINPS(bound, kept, kept)
		VSUBPS(kept, next, next)
		VMOVUPS(next, m.oldX)

		VSUBPS(next, ahead, ahead)
		VSUBPS(x, next, next)
		VMULPS(m.metric, next, next)
		VFMADD231PS(next, ahead, uphill)
	})
	l.fold(VADDPS, 4, uphill, x)
	VMOVSS(uphill.AsX(), address(Return("uphill")))
	end()
}

func (l level) measure() {
	r := l.begin("measure", "func("+iterate+") (norm, dot, bend, moved, lowest, highest float32)")
	sums, lowest, highest := r.many(4), r.one(), r.one()
	norm, dot, bend, moved := sums[0], sums[1], sums[2], sums[3]
	none, x, c, t := r.one(), r.one(), r.one(), r.one()
	zero(norm, dot, bend, moved, lowest, highest, none)
	l.eachCell(func(m iterateCells) {
		VMOVUPS(m.x, x)
		VMOVUPS(m.c, c)
		VSUBPS(x, none, t)
		VMAXPS(x, t, t)
		VADDPS(t, norm, norm)
		VFMADD231PS(x, c, dot)
		VMINPS(c, lowest, lowest)
		VMAXPS(c, highest, highest)

		VSUBPS(m.oldX, x, x)
		VSUBPS(m.oldC, c, c)
		VFNMADD231PS(x, c, bend)
		VMULPS(m.metric, x, t)
		VFMADD231PS(x, t, moved)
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
