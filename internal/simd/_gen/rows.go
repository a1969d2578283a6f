package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rowPointers returns the addresses of the n rows that index names.
func rowPointers(index Mem, n int, width reg.Register, e element) []reg.Register {
	rows, pointers := base("rows"), make([]reg.Register, n)
	for i := range pointers {
		pointers[i] = GP64()
		MOVLQSX(index.Offset(4*i), pointers[i])
		IMULQ(width, pointers[i])
		LEAQ(at(rows, pointers[i], e.bytes), pointers[i])
	}
	return pointers
}

// dots takes one vector against four rows at a time, then against the rest singly.
func (l level) dots() {
	r := l.begin("dots", "func(dst, v, rows []float32, index []int32)")
	sums, x := r.many(4), r.one()
	dst, v, width, index, i := base("dst"), base("v"), length("v"), base("index"), counter()
	for _, n := range []int{4, 1} {
		whileFits(i, length("index"), n, func() {
			rows := rowPointers(at(index, i, 4), n, width, floats)
			zero(sums...)
			each(width, l.bytes/4, func(k reg.Register) {
				VMOVUPS(at(v, k, 4), x)
				for j, row := range rows {
					VFMADD231PS(at(row, k, 4), x, sums[j])
				}
			})
			if totals := l.sumFour(floats, sums, x); n == 4 {
				VMOVUPS(totals, at(dst, i, 4))
			} else {
				VMOVSS(totals, at(dst, i, 4))
			}
		})
	}
	end()
}

// gram takes four rows, which stay in the L1 cache, against two others at a time.
func (l level) gram() {
	r := l.begin("gram", "func(dst []float32, rows []int16, width int, four *[4]int32, index []int32)")
	sums, other, x, scratch := r.many(8), r.many(2), r.one(), r.one()
	width := Load(Param("width"), GP64())
	four := rowPointers(Mem{Base: Load(Param("four"), GP64())}, 4, width, fixed)
	dst, i := base("dst"), counter()
	for _, n := range []int{2, 1} {
		whileFits(i, length("index"), n, func() {
			rows := rowPointers(at(base("index"), i, 4), n, width, fixed)
			zero(sums[:4*n]...)
			each(width, l.bytes/2, func(k reg.Register) {
				for j, row := range rows {
					VMOVUPS(at(row, k, 2), other[j])
				}
				for f, row := range four {
					VMOVUPS(at(row, k, 2), x)
					for j := range rows {
						l.multiplyAdd(fixed, other[j], x, sums[4*j+f], scratch)
					}
				}
			})
			for j := range rows {
				totals := l.sumFour(fixed, sums[4*j:4*j+4], scratch)
				VCVTDQ2PS(totals, totals)
				VMOVUPS(totals, Mem{Base: dst})
				ADDQ(U8(16), dst)
			}
		})
	}
	end()
}

// subtract holds as wide a block of dst in registers as fits, and runs down the rows once a block.
func (l level) subtract() {
	r := l.begin("subtract", "func(dst, from, rows []float32, stride int, index []int32, weights []float32)")
	sums, weight := r.many(14), r.one()
	lanes, column := l.bytes/4, counter()
	index, weights, stride := base("index"), base("weights"), Load(Param("stride"), GP64())
	for n := len(sums); n > 0; n -= 16 / lanes {
		whileFits(column, length("dst"), n*lanes, func() {
			from, rows := at(base("from"), column, 4), base("rows")
			LEAQ(at(rows, column, 4), rows)
			for j, sum := range sums[:n] {
				VMOVUPS(from.Offset(j*l.bytes), sum)
			}
			each(length("index"), 1, func(i reg.Register) {
				row := GP64()
				MOVLQSX(at(index, i, 4), row)
				IMULQ(stride, row)
				LEAQ(at(rows, row, 4), row)
				VBROADCASTSS(at(weights, i, 4), weight)
				for j, sum := range sums[:n] {
					VFNMADD231PS(Mem{Base: row, Disp: j * l.bytes}, weight, sum)
				}
			})
			dst := at(base("dst"), column, 4)
			for j, sum := range sums[:n] {
				VMOVUPS(sum, dst.Offset(j*l.bytes))
			}
		})
	}
	end()
}

// wideDot takes 16 values a step, in as many float64 registers as they fill.
func (l level) wideDot() {
	r := l.begin("wideDot", "func(a, b []float32) (sum float64)")
	sums, x, y := r.many(16*8/l.bytes), r.one(), r.one()
	a, b := base("a"), base("b")
	zero(sums...)
	each(length("a"), 16, func(i reg.Register) {
		for j, sum := range sums {
			VCVTPS2PD(at(a, i, 4).Offset(j*l.bytes/2), x)
			VCVTPS2PD(at(b, i, 4).Offset(j*l.bytes/2), y)
			VFMADD231PD(x, y, sum)
		}
	})
	for _, sum := range sums[1:] {
		VADDPD(sum, sums[0], sums[0])
	}
	l.fold(VADDPD, 8, sums[0], x)
	VMOVSD(sums[0].AsX(), address(Return("sum")))
	end()
}
