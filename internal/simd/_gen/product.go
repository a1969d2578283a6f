package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tileRows   = 6
	panelBytes = 64 // one step of a panel: 16 columns, a lane each
	cosineBits = 15
)

// product multiplies rows by two panels. A tile of 6 rows by 2 vectors stays in
// registers: AVX-512 takes a vector from each panel, and AVX2 takes the panels in turn.
func (l level) product(e element) {
	name := map[element]string{floats: "product", fixed: "cosines"}[e]
	r := l.begin(name, fmt.Sprintf("func(dst, a [][]%s, panels []%[1]s, column int)", e.goType))
	sums, b, a, scratch := r.many(2*tileRows), r.many(2), r.one(), r.one()

	// A row advances 4 bytes a step and the two panels 128, so this is a row's bytes.
	rowBytes := length("panels")
	SHRQ(U8(map[element]int{floats: 3, fixed: 4}[e]), rowBytes)

	for pass := range 2 * panelBytes / (2 * l.bytes) {
		each(length("a"), tileRows, func(row reg.Register) {
			eachResult := func(use func(i int, to Mem)) {
				headers, column := rowHeader("dst", row), Load(Param("column"), GP64())
				for i := range tileRows {
					p := GP64()
					MOVQ(headers.Offset(i*sliceHeaderBytes), p)
					use(i, at(p, column, e.bytes).Offset(pass*panelBytes/4*e.bytes))
				}
			}
			// Results lie in rows far apart, which the processor does not foresee.
			eachResult(func(_ int, to Mem) { PREFETCHT0(to) })

			rows := rowEnds(row, rowBytes)
			panel, second := base("panels"), GP64()
			IMUL3Q(U32(panelBytes/4), rowBytes, second)
			from := []Mem{{Base: panel}, at(panel, second, 1)}
			if !l.wide() {
				from[1] = from[0].Offset(l.bytes)
			}
			if pass == 1 {
				ADDQ(second, panel)
			}
			zero(sums...)

			countUp(rowBytes, func(back reg.Register) {
				VMOVUPS(from[0], b[0])
				VMOVUPS(from[1], b[1])
				for i, p := range rows {
					VBROADCASTSS(at(p, back, 1), a)
					l.multiplyAdd(e, b[0], a, sums[2*i], scratch)
					l.multiplyAdd(e, b[1], a, sums[2*i+1], scratch)
				}
				ADDQ(U8(panelBytes), panel)
			})

			if e == fixed {
				roundAndShift(sums, scratch)
			}
			eachResult(func(i int, to Mem) {
				if e == fixed {
					l.storeInt16(sums[2*i], sums[2*i+1], to)
					return
				}
				VMOVUPS(sums[2*i], to)
				VMOVUPS(sums[2*i+1], to.Offset(l.bytes))
			})
		})
	}
	end()
}

// rowHeader addresses the header of a slice in a slice of slices.
func rowHeader(param string, row reg.Register) Mem {
	p, offset := base(param), GP64()
	IMUL3Q(U32(sliceHeaderBytes), row, offset)
	ADDQ(offset, p)
	return Mem{Base: p}
}

// rowEnds returns the addresses at which the rows of a tile of a end.
func rowEnds(first, rowBytes reg.Register) []reg.Register {
	headers, rows := rowHeader("a", first), make([]reg.Register, tileRows)
	for i := range rows {
		rows[i] = GP64()
		MOVQ(headers.Offset(i*sliceHeaderBytes), rows[i])
		ADDQ(rowBytes, rows[i])
	}
	return rows
}

// countUp emits `for back := -rowBytes; back != 0; back += 4 { step(back) }`. Counting up to zero
// saves a comparison in the hottest loops of the program.
func countUp(rowBytes reg.Register, step func(back reg.Register)) {
	back, top := GP64(), label("step")
	MOVQ(rowBytes, back)
	NEGQ(back)
	Label(top)
	step(back)
	ADDQ(U8(4), back)
	JNZ(LabelRef(top))
}

func roundAndShift(sums []reg.VecPhysical, scratch reg.VecPhysical) {
	half := GP32()
	MOVL(U32(1<<(cosineBits-1)), half)
	VMOVD(half, scratch.AsX())
	VPBROADCASTD(scratch.AsX(), scratch)
	for _, sum := range sums {
		VPADDD(scratch, sum, sum)
		VPSRAD(U8(cosineBits), sum, sum)
	}
}
