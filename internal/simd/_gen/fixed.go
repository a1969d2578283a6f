package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (l level) quantize() {
	r := l.begin("quantize", "func(dst []int16, v []float32, scale float32)")
	scale, x, upper := r.splat("scale"), r.one(), r.one()
	dst, v, n, i := base("dst"), base("v"), length("v"), counter()
	if l.wide() {
		// Narrowing two vectors at once is faster than narrowing each on its way to memory.
		order := r.one()
		VPMOVZXBQ(ConstData(label("unpack"), U64(0x07_05_03_01_06_04_02_00)), order)
		whileFits(i, n, 2*l.lanes(), func() {
			for j, half := range []reg.VecPhysical{x, upper} {
				VMULPS(at(v, i, 4).Offset(j*l.bytes), scale, half)
				VCVTPS2DQ(half, half)
			}
			VPACKSSDW(upper, x, x)
			VPERMQ(x, order, x)
			VMOVUPS(x, at(dst, i, 2))
		})
	}
	eachPart(i, n, r.tail(n, l.lanes()), func(p part) {
		VMULPS(p.operand(at(v, i, 4), x), scale, x)
		VCVTPS2DQ(x, x)
		if l.wide() {
			VPMOVSDW(x, at(dst, i, 2))
			return
		}
		VEXTRACTI128(U8(1), x, upper.AsX())
		VPACKSSDW(upper.AsX(), x.AsX(), x.AsX())
		VMOVUPS(x.AsX(), at(dst, i, 2))
	})
	end()
}

func (l level) outside() {
	r := l.begin("outside", "func(marks, among []uint32, v []int16, low, high int16) (count int, occupied uint64)")
	low, high, halves, below := r.splatInt16("low"), r.splatInt16("high"), r.many(2), r.one()
	marks, among, v, count, occupied := base("marks"), base("among"), base("v"), counter(), counter()
	each(length("v"), 32, func(i reg.Register) {
		mask := GP64()
		PREFETCHT0(at(v, i, 2).Offset(1024))
		if l.wide() {
			under, over := K(), K()
			VMOVUPS(at(v, i, 2), halves[0])
			VPCMPGTW(halves[0], low, under)
			VPCMPGTW(high, halves[0], over)
			KORD(under, over, over)
			KMOVD(over, mask.As32())
		} else {
			for j, half := range halves {
				VMOVUPS(at(v, i, 2).Offset(j*l.bytes), half)
				VPCMPGTW(half, low, below)
				VPCMPGTW(high, half, half)
				VPOR(below, half, half)
			}
			VPACKSSWB(halves[1], halves[0], halves[0])
			VPERMQ(U8(0b11_01_10_00), halves[0], halves[0]) // packing interleaves the 128-bit halves
			VPMOVMSKB(halves[0], mask.As32())
		}
		ANDL(Mem{Base: among}, mask.As32())
		MOVL(mask.As32(), Mem{Base: marks})
		ADDQ(U8(4), among)
		ADDQ(U8(4), marks)
		POPCNTL(mask.As32(), mask.As32())
		ADDQ(mask, count)
		NEGQ(mask) // carries unless it is zero
		RCRQ(U8(1), occupied)
	})
	Store(count, Return("count"))
	Store(occupied, Return("occupied"))
	end()
}

func (l level) lowerWeights() {
	r := l.begin("lowerWeights", "func(weights, v []int16, one int16)")
	one, x := r.splatInt16("one"), r.one()
	weights, v := base("weights"), base("v")
	each(length("weights"), l.bytes/2, func(i reg.Register) {
		VPABSW(at(v, i, 2), x)
		VPSUBUSW(x, one, x)
		VPMINSW(at(weights, i, 2), x, x)
		VMOVUPS(x, at(weights, i, 2))
	})
	end()
}

// weightedAbsSum adds pairs of 32-bit products as if they were one 64-bit number, and
// the upper ones apart as well, from which the true total follows.
func (l level) weightedAbsSum() {
	r := l.begin("weightedAbsSum", "func(v, weights []int16) (sum int64)")
	both, upper, x := r.one(), r.one(), r.one()
	zero(both, upper)
	v, weights := base("v"), base("weights")
	each(length("v"), l.bytes/2, func(i reg.Register) {
		VPABSW(at(v, i, 2), x)
		VPMADDWD(at(weights, i, 2), x, x)
		VPADDQ(x, both, both)
		VPSRLQ(U8(32), x, x)
		VPADDQ(x, upper, upper)
	})
	VPSLLQ(U8(32), upper, x)
	VPSUBQ(x, both, both)
	VPADDQ(upper, both, both)
	l.fold(VPADDQ, 8, both, x)
	sum := GP64()
	VMOVQ(both.AsX(), sum)
	Store(sum, Return("sum"))
	end()
}
