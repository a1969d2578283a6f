package main

import (
	. "github.com/mmcloughlin/avo/build"
)

// squaredDistance keeps two sums, since one would wait on its own additions.
func (l level) squaredDistance() {
	r := l.begin("squaredDistance", "func(a, b []float32) (sum float32)")
	sums, x, y := r.many(2), r.one(), r.one()
	a, b, n, i := base("a"), base("b"), length("a"), counter()
	add := func(p part, j int) {
		p.load(at(a, i, 4).Offset(j*l.bytes), x)
		VSUBPS(p.operand(at(b, i, 4).Offset(j*l.bytes), y), x, x)
		VFMADD231PS(x, x, sums[j])
	}
	zero(sums...)
	whileFits(i, n, 2*l.lanes(), func() {
		add(part{lanes: l.lanes()}, 0)
		add(part{lanes: l.lanes()}, 1)
	})
	eachPart(i, n, r.tail(n, l.lanes()), func(p part) { add(p, 0) })
	VADDPS(sums[1], sums[0], sums[0])
	l.fold(VADDPS, 4, sums[0], x)
	VMOVSS(sums[0].AsX(), address(Return("sum")))
	end()
}

func (l level) scaleDifference() {
	r := l.begin("scaleDifference", "func(dst, a, b []float32, scale float32)")
	scale, x, y := r.splat("scale"), r.one(), r.one()
	dst, a, b, n, i := base("dst"), base("a"), base("b"), length("a"), counter()
	eachPart(i, n, r.tail(n, l.lanes()), func(p part) {
		p.load(at(a, i, 4), x)
		VSUBPS(p.operand(at(b, i, 4), y), x, x)
		VMULPS(scale, x, x)
		p.store(x, at(dst, i, 4))
	})
	end()
}
