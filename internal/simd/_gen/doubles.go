package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// These kernels count a float64 as two float32, so that the masks of a tail serve them too.

func (l level) doubleDot() {
	r := l.begin("doubleDot", "func(a, b []float64) (sum float64)")
	sums, x, y := r.many(4), r.one(), r.one()
	a, b, n, i := base("a"), base("b"), length("a"), counter()
	SHLQ(U8(1), n)
	add := func(p part, j int) {
		p.load(at(a, i, 4).Offset(j*l.bytes), x)
		VFMADD231PD(p.operand(at(b, i, 4).Offset(j*l.bytes), y), x, sums[j])
	}
	zero(sums...)
	whileFits(i, n, len(sums)*l.lanes(), func() {
		for j := range sums {
			add(part{lanes: l.lanes()}, j)
		}
	})
	eachPart(i, n, r.tail(n, l.lanes()), func(p part) { add(p, 0) })
	VADDPD(sums[2], sums[1], sums[1])
	VADDPD(sums[3], sums[1], sums[1])
	VADDPD(sums[1], sums[0], sums[0])
	l.fold(VADDPD, 8, sums[0], x)
	VMOVSD(sums[0].AsX(), address(Return("sum")))
	end()
}

func (l level) addScaled() {
	r := l.begin("addScaled", "func(dst []float64, scale float64, v []float64)")
	scale, x, y := r.one(), r.one(), r.one()
	VBROADCASTSD(address(Param("scale")), scale)
	dst, v, n, i := base("dst"), base("v"), length("v"), counter()
	SHLQ(U8(1), n)
	eachPart(i, n, r.tail(n, l.lanes()), func(p part) {
		p.load(at(dst, i, 4), x)
		VFMADD231PD(p.operand(at(v, i, 4), y), scale, x)
		p.store(x, at(dst, i, 4))
	})
	end()
}
