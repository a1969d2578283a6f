package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The kernels in this file are for AVX-512 alone.

const (
	// A panel of bytes is this many vectors wide.
	panelVectors = 4
	stepBytes    = panelVectors * 64
	// A row of estimates starts with this many peaks.
	stripes = 256
)

func (l level) largest() {
	r := l.begin("largest", "func(v []float32) (size float32)")
	most, x := r.one(), r.one()
	v, n, i := base("v"), length("v"), counter()
	zero(most)
	// Without their signs, floats order as integers do.
	eachPart(i, n, r.tail(n, l.lanes()), func(p part) {
		VPSLLD(U8(1), p.operand(at(v, i, 4), x), x)
		VPMAXUD(x, most, most)
	})
	l.fold(VPMAXUD, 4, most, x)
	VPSRLD(U8(1), most.AsX(), most.AsX())
	VMOVSS(most.AsX(), address(Return("size")))
	end()
}

func (l level) narrow() {
	r := l.begin("narrow", "func(dst []uint32, v []float32, scale float32, flip uint32) (sum int32, lost float32)")
	scale, sum, lost, x, rounded, scratch := r.splat("scale"), r.one(), r.one(), r.one(), r.one(), r.one()
	dst, v, n, i := base("dst"), base("v"), length("v"), counter()
	flip := r.splat("flip").AsX()
	zero(sum, lost)
	eachPart(i, n, r.tail(n, l.lanes()), func(p part) {
		VMULPS(p.operand(at(v, i, 4), x), scale, x)
		VCVTPS2DQ(x, rounded)
		VPMOVDB(rounded, scratch.AsX())
		VPXOR(flip, scratch.AsX(), scratch.AsX())
		VMOVUPS(scratch.AsX(), at(dst, i, 1))
		VPADDD(rounded, sum, sum)
		VCVTDQ2PS(rounded, rounded)
		VSUBPS(rounded, x, x)
		VFMADD231PS(x, x, lost)
	})
	l.fold(VPADDD, 4, sum, scratch)
	l.fold(VADDPS, 4, lost, scratch)
	VMOVSS(sum.AsX(), address(Return("sum")))
	VMOVSS(lost.AsX(), address(Return("lost")))
	end()
}

// estimate multiplies rows of bytes by one panel, with a tile of 6 rows by 4 vectors in registers.
// While the tile is there, it also raises each row's peaks.
func (l level) estimate() {
	r := l.begin("estimate", "func(dst [][]int16, a [][]uint32, panel []uint32, column int, unsign uint32)")
	sums, b, a := r.many(tileRows*panelVectors), r.many(panelVectors), r.many(2)
	unsign := K()
	KMOVD(Load(Param("unsign"), GP32()), unsign)

	// A row advances 4 bytes a step, and the panel 64 words after a header of two steps.
	rowBytes := length("panel")
	SHRQ(U8(4), rowBytes)
	SUBQ(U8(2*4), rowBytes)
	ahead := base("panel")
	LEAQ(at(ahead, length("panel"), 4), ahead)

	each(length("a"), tileRows, func(row reg.Register) {
		rows, panel := rowEnds(row, rowBytes), base("panel")
		for i, sum := range sums {
			VMOVUPS(Mem{Base: panel, Disp: i % panelVectors * l.bytes}, sum)
		}
		countUp(rowBytes, func(back reg.Register) {
			for j := range b {
				VMOVUPS(Mem{Base: panel, Disp: 2*stepBytes + j*l.bytes}, b[j])
			}
			PREFETCHT1(Mem{Base: ahead}) // four tiles fetch the next panel
			for i, p := range rows {
				VPBROADCASTD(at(p, back, 1), a[i%2])
				for j := range b {
					VPDPBUSD(b[j], a[i%2], sums[i*panelVectors+j])
				}
			}
			ADDQ(U8(64), ahead)
			ADDQ(U32(stepBytes), panel)
		})

		panel = base("panel")
		for j := range b {
			VMOVUPS(Mem{Base: panel, Disp: stepBytes + j*l.bytes}, b[j])
		}
		for i, sum := range sums {
			VCVTDQ2PS(sum, sum)
			VMULPS(b[i%panelVectors], sum, sum)
			VCVTPS2DQ(sum, sum)
		}
		headers, column, stripe := rowHeader("dst", row), Load(Param("column"), GP64()), GP64()
		MOVQ(column, stripe)
		ANDQ(U32(stripes-1), stripe)
		for i := range tileRows {
			p := GP64()
			MOVQ(headers.Offset(i*sliceHeaderBytes), p)
			for half := range 2 {
				pair, peaks := sums[i*panelVectors+2*half:], at(p, stripe, 2).Offset(half*l.bytes)
				results := at(p, column, 2).Offset(2*stripes + half*l.bytes)
				VPACKSSDW(pair[1], pair[0], pair[0])
				VMOVUPS(pair[0], results)
				PREFETCHT0(results.Offset(2 * l.bytes))
				VPABSW(pair[0], unsign, pair[0])
				VPMAXSW(peaks, pair[0], pair[0])
				VMOVUPS(pair[0], peaks)
			}
		}
	})
	end()
}
