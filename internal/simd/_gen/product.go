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
	rowField := func(param string, row reg.Register) Mem {
		p := base(param)
		offset := GP64()
		IMUL3Q(U32(sliceHeaderBytes), row, offset)
		ADDQ(offset, p)
		return Mem{Base: p}
	}

	// A row advances 4 bytes a step and the two panels 128, so this is a row's bytes.
	rowBytes := length("panels")
	SHRQ(U8(map[element]int{floats: 3, fixed: 4}[e]), rowBytes)

	for pass := range 2 * panelBytes / (2 * l.bytes) {
		each(length("a"), tileRows, func(row reg.Register) {
			eachResult := func(use func(i int, to Mem)) {
				headers, column := rowField("dst", row), Load(Param("column"), GP64())
				for i := range tileRows {
					p := GP64()
					MOVQ(headers.Offset(i*sliceHeaderBytes), p)
					use(i, at(p, column, e.bytes).Offset(pass*panelBytes/4*e.bytes))
				}
			}
			// Results lie in rows far apart, which the processor does not foresee.
			eachResult(func(_ int, to Mem) { PREFETCHT0(to) })

			headers := rowField("a", row)
			rows := make([]reg.Register, tileRows)
			for i := range rows {
				rows[i] = GP64()
				MOVQ(headers.Offset(i*sliceHeaderBytes), rows[i])
				ADDQ(rowBytes, rows[i])
			}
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

			// Counting up to zero saves a comparison in the hottest loop of the program.
			back, top := GP64(), label("step")
			MOVQ(rowBytes, back)
			NEGQ(back)
			Label(top)
			VMOVUPS(from[0], b[0])
			VMOVUPS(from[1], b[1])
			for i, p := range rows {
				VBROADCASTSS(at(p, back, 1), a)
				l.multiplyAdd(e, b[0], a, sums[2*i], scratch)
				l.multiplyAdd(e, b[1], a, sums[2*i+1], scratch)
			}
			ADDQ(U8(panelBytes), panel)
			ADDQ(U8(4), back)
			JNZ(LabelRef(top))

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
