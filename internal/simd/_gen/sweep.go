package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (l level) eliminate() {
	r := l.begin("eliminate", "func(c, diagonal, v []float32, step, inverse float32)")
	step, inverse, x, y := r.splat("step"), r.splat("inverse"), r.one(), r.one()
	c, diagonal, v := base("c"), base("diagonal"), base("v")
	each(length("v"), l.lanes(), func(i reg.Register) {
		VMOVUPS(at(v, i, 4), x)
		VMULPS(x, x, y)
		VFNMADD213PS(at(c, i, 4), step, x)
		VFNMADD213PS(at(diagonal, i, 4), inverse, y)
		VMOVUPS(x, at(c, i, 4))
		VMOVUPS(y, at(diagonal, i, 4))
	})
	end()
}

func (l level) gains() {
	r := l.begin("gains", "func(dst, c, diagonal []float32, least, flip float32) (most float32)")
	least, flip, most, x, y := r.splat("least"), r.splat("flip"), r.one(), r.one(), r.one()
	dst, c, diagonal := base("dst"), base("c"), base("diagonal")
	zero(most)
	each(length("dst"), l.lanes(), func(i reg.Register) {
		VMULPS(at(c, i, 4), flip, x)
		VMAXPS(at(c, i, 4), x, x)
		VMULPS(x, x, x)
		VDIVPS(at(diagonal, i, 4), x, x)
		VSUBPS(at(diagonal, i, 4), least, y)
		VPSRAD(U8(31), y, y) // all ones where the diagonal is over least
		if l.wide() {
			VPANDD(y, x, x)
		} else {
			VPAND(y, x, x)
		}
		VMOVUPS(x, at(dst, i, 4))
		VMAXPS(most, x, most) // NaN gives way to the first operand
	})
	l.fold(VMAXPS, 4, most, x)
	VMOVSS(most.AsX(), address(Return("most")))
	end()
}

// subtractFour holds a block of all four rows of dst in registers, so each value of rows is loaded once.
func (l level) subtractFour() {
	r := l.begin("subtractFour", "func(dst, rows, weights []float32, stride int)")
	most := 3
	if l.wide() {
		most = 6
	}
	sums, values, weight := r.many(4*most), r.many(most), r.one()
	column, stride := counter(), Load(Param("stride"), GP64())
	eachSum := func(n int, do func(sum reg.VecPhysical, cell Mem)) {
		dst := base("dst")
		for f := range 4 {
			for j := range n {
				do(sums[f*most+j], at(dst, column, 4).Offset(j*l.bytes))
			}
			LEAQ(at(dst, stride, 4), dst)
		}
	}
	for n := most; n > 0; n-- {
		whileFits(column, stride, n*l.lanes(), func() {
			eachSum(n, func(sum reg.VecPhysical, cell Mem) { VMOVUPS(cell, sum) })
			row, weights := base("rows"), base("weights")
			each(length("weights"), 4, func(i reg.Register) {
				for j, value := range values[:n] {
					VMOVUPS(at(row, column, 4).Offset(j*l.bytes), value)
				}
				for f := range 4 {
					VBROADCASTSS(at(weights, i, 4).Offset(4*f), weight)
					for j, value := range values[:n] {
						VFNMADD231PS(value, weight, sums[f*most+j])
					}
				}
				LEAQ(at(row, stride, 4), row)
			})
			eachSum(n, func(sum reg.VecPhysical, cell Mem) { VMOVUPS(sum, cell) })
		})
	}
	end()
}
