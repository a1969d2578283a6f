package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These are the constants of the same names in package simd.
const momentumDelay, headroom = 3, 1.1

// descend joins advance, subtract and measure in one loop. The next step waits for no sum over
// lanes, since the sums decide only branches, which the processor predicts.
func (l level) descend() {
	r := l.begin("descend", "func("+iterate+", atZero, gram []float32, stride, members, steps int, low, high, curvature, run float32) (newCurvature, newRun float32, swapped bool)")
	s := proximalStep{r.one(), r.one(), r.splat("low"), r.splat("high"), r.one()}
	curvature, run, scratch := r.splat("curvature").AsX(), r.splat("run").AsX(), r.many(7)
	one, t := ConstData(label("one"), F32(1)), scratch[6].AsX()
	arrays := l.iterateArrays()
	swap := func() {
		XCHGQ(arrays.x, arrays.oldX)
		XCHGQ(arrays.c, arrays.oldC)
	}
	setStep := func() {
		VMOVSS(one, t)
		VDIVSS(curvature, t, t)
		VBROADCASTSS(t, s.step)
	}

	setStep()
	each(Load(Param("steps"), GP64()), 1, func(reg.Register) {
		VADDSS(ConstData(label("delay"), F32(momentumDelay)), run, t)
		VDIVSS(t, run, t)
		VBROADCASTSS(t, s.momentum)
		VADDSS(one, run, run)
		s.emit(arrays, scratch)
		swap()

		bend, moved, x := scratch[4], scratch[5], scratch[1]
		zero(bend, moved)
		arrays.eachCell(func(m iterateCells) {
			c := l.correlate(arrays.x, m.first, scratch[:4], scratch[6])
			VMOVUPS(c, m.c)
			VMOVUPS(m.x, x)
			addMove(m, x, c, bend, moved)
		})
		zero(x)
		totals := l.sumFour(floats, []reg.VecPhysical{s.uphill, bend, moved, x}, scratch[6])

		restart, next, trace := label("restart"), label("next"), scratch[0].AsX()
		VPERMILPS(U8(1), totals, bend.AsX())
		VPERMILPS(U8(2), totals, moved.AsX())
		VMULSS(curvature, moved.AsX(), t)
		safe := label("safe")
		VUCOMISS(t, bend.AsX())
		JLS(LabelRef(safe))
		VCVTSI2SSQ(length("x"), x.AsX(), trace)
		VUCOMISS(curvature, trace)
		JLS(LabelRef(safe))
		swap()
		VDIVSS(moved.AsX(), bend.AsX(), t)
		VMULSS(ConstData(label("headroom"), F32(headroom)), t, t)
		VMINSS(trace, t, curvature)
		setStep()
		JMP(LabelRef(restart))

		Label(safe)
		VUCOMISS(x.AsX(), totals)
		JLS(LabelRef(next))
		Label(restart)
		VPXOR(run, run, run)
		Label(next)
	})
	VMOVSS(curvature, address(Return("newCurvature")))
	VMOVSS(run, address(Return("newRun")))
	CMPQ(arrays.x, address(Param("x").Base()))
	SETNE(address(Return("swapped")))
	end()
}

// correlate returns one vector of atZero − xG, in the first of four sums that do not wait for one another.
func (l level) correlate(x, column reg.Register, sums []reg.VecPhysical, weight reg.VecPhysical) reg.VecPhysical {
	VMOVUPS(at(base("atZero"), column, 4), sums[0])
	zero(sums[1:]...)
	row, stride, i := base("gram"), Load(Param("stride"), GP64()), counter()
	LEAQ(at(row, column, 4), row)
	for _, n := range []int{4, 1} {
		whileFits(i, Load(Param("members"), GP64()), n, func() {
			for j, sum := range sums[:n] {
				VBROADCASTSS(at(x, i, 4).Offset(4*j), weight)
				VFNMADD231PS(Mem{Base: row}, weight, sum)
				LEAQ(at(row, stride, 4), row)
			}
		})
	}
	VADDPS(sums[1], sums[0], sums[0])
	VADDPS(sums[3], sums[2], sums[2])
	VADDPS(sums[2], sums[0], sums[0])
	return sums[0]
}
