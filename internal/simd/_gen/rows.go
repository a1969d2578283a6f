package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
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
func (l level) dots(e element) {
	name, signature := "dots", "func(dst, v, rows []float32, index []int32)"
	if e == fixed {
		name, signature = "fixedDots", "func(dst []float32, v, rows []int16, index []int32, scale float32)"
	}
	r := l.begin(name, signature)
	sums, x, scratch := r.many(4), r.one(), r.one()
	dst, v, width, index, i := base("dst"), base("v"), length("v"), base("index"), counter()
	var tail part
	if e == floats {
		tail = r.tail(width, l.lanes())
	}
	for _, n := range []int{4, 1} {
		whileFits(i, length("index"), n, func() {
			rows, k := rowPointers(at(index, i, 4), n, width, e), counter()
			add := func(p part) {
				p.load(at(v, k, e.bytes), x)
				for j, row := range rows {
					l.multiplyAdd(e, p.operand(at(row, k, e.bytes), scratch), x, sums[j], scratch)
				}
			}
			zero(sums...)
			if e == floats {
				eachPart(k, width, tail, add)
			} else {
				whileFits(k, width, 2*l.lanes(), func() { add(part{lanes: l.lanes()}) })
			}
			totals := l.sumFour(e, sums, x)
			if e == fixed {
				VCVTDQ2PS(totals, totals)
				VBROADCASTSS(address(Param("scale")), scratch.AsX())
				VMULPS(scratch.AsX(), totals, totals)
			}
			if n == 4 {
				VMOVUPS(totals, at(dst, i, 4))
			} else {
				VMOVSS(totals, at(dst, i, 4))
			}
		})
	}
	end()
}

// prefetch is the same at every level.
func (l level) prefetch() {
	l.begin("prefetch", "func(v []float32)")
	v, n := base("v"), length("v")
	ADDQ(U8(15), n) // the last line may be partial
	each(n, 16, func(i reg.Register) { PREFETCHT0(at(v, i, 4)) })
	RET()
}

// wideDots is like dots, but widens the rows to float64.
func (l level) wideDots() {
	r := l.begin("wideDots", "func(dst, v []float64, rows []float32, width int, index []int32)")
	sums, x, y := r.many(4), r.one(), r.one()
	dst, v, width, index, i := base("dst"), base("v"), Load(Param("width"), GP64()), base("index"), counter()
	tail := r.tail(width, l.lanes()/2)
	for _, n := range []int{4, 1} {
		whileFits(i, length("index"), n, func() {
			rows, k := rowPointers(at(index, i, 4), n, width, floats), counter()
			zero(sums[:n]...)
			eachPart(k, width, tail, func(p part) {
				VMOVUPS(at(v, k, 8), x)
				for j, row := range rows {
					VCVTPS2PD(p.operand(at(row, k, 4), y), y)
					VFMADD231PD(x, y, sums[j])
				}
			})
			for j, sum := range sums[:n] {
				l.fold(VADDPD, 8, sum, x)
				VMOVSD(sum.AsX(), at(dst, i, 8).Offset(8*j))
			}
		})
	}
	end()
}

const gramTile = "struct{ Four [4]int32; Scales [4]float32; Across, Down []float32; AcrossStride, DownStride int }"

// gram takes four rows, which stay in the L1 cache, against two others at a time.
// After two such pairs it stores a tile of four by four, and then its transpose.
func (l level) gram() {
	r := l.begin("gram", "func(t *"+gramTile+", rows []int16, width int, index []int32, scales []float32)")
	sums, other, x, scratch, tile := r.many(8), r.many(2), r.one(), r.one(), r.many(4)
	field := func(name string) gotypes.Component { return Dereference(Param("t")).Field(name) }
	width := Load(Param("width"), GP64())
	four := rowPointers(address(field("Four").Index(0)), 4, width, fixed)
	store := func(to, stride reg.Register) {
		for _, v := range tile {
			VMOVUPS(v.AsX(), Mem{Base: to})
			LEAQ(at(to, stride, 4), to)
		}
	}
	each(length("index"), 4, func(i reg.Register) {
		for pair := 0; pair < 4; pair += 2 {
			rows := rowPointers(at(base("index"), i, 4).Offset(4*pair), 2, width, fixed)
			zero(sums...)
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
				v := tile[pair+j].AsX()
				VCVTDQ2PS(l.sumFour(fixed, sums[4*j:4*j+4], scratch), v)
				VMULPS(address(field("Scales").Index(0)), v, v)
				VBROADCASTSS(at(base("scales"), i, 4).Offset(4*(pair+j)), scratch.AsX())
				VMULPS(scratch.AsX(), v, v)
			}
		}
		stride, down := Load(field("DownStride"), GP64()), GP64()
		MOVQ(i, down)
		IMULQ(stride, down)
		LEAQ(at(Load(field("Down").Base(), GP64()), down, 4), down)
		store(down, stride)

		transposeFour(tile, sums)
		across := Load(field("Across").Base(), GP64())
		LEAQ(at(across, i, 4), across)
		store(across, Load(field("AcrossStride"), GP64()))
	})
	end()
}

// transposeFour transposes the first four lanes of four registers.
func transposeFour(v, scratch []reg.VecPhysical) {
	for k := 0; k < 4; k += 2 {
		VUNPCKLPS(v[k+1].AsX(), v[k].AsX(), scratch[k].AsX())
		VUNPCKHPS(v[k+1].AsX(), v[k].AsX(), scratch[k+1].AsX())
	}
	for k := range 2 {
		VUNPCKLPD(scratch[k+2].AsX(), scratch[k].AsX(), v[2*k].AsX())
		VUNPCKHPD(scratch[k+2].AsX(), scratch[k].AsX(), v[2*k+1].AsX())
	}
}

// subtract holds as wide a block of dst in registers as fits, and runs down the rows once a block.
func (l level) subtract() {
	r := l.begin("subtract", "func(dst, from, rows []float32, stride int, index []int32, weights []float32)")
	sums, weight := r.many(14), r.one()
	column := counter()
	index, weights, stride := base("index"), base("weights"), Load(Param("stride"), GP64())
	columns := func(n int, p part) {
		from, rows := at(base("from"), column, 4), base("rows")
		LEAQ(at(rows, column, 4), rows)
		for j, sum := range sums[:n] {
			p.load(from.Offset(j*l.bytes), sum)
		}
		each(length("index"), 1, func(i reg.Register) {
			row := GP64()
			MOVLQSX(at(index, i, 4), row)
			IMULQ(stride, row)
			LEAQ(at(rows, row, 4), row)
			VBROADCASTSS(at(weights, i, 4), weight)
			for j, sum := range sums[:n] {
				VFNMADD231PS(p.operand(Mem{Base: row, Disp: j * l.bytes}, sums[1]), weight, sum)
			}
		})
		dst := at(base("dst"), column, 4)
		for j, sum := range sums[:n] {
			p.store(sum, dst.Offset(j*l.bytes))
		}
	}
	for n := len(sums); n > 0; n-- {
		whileFits(column, length("dst"), n*l.lanes(), func() { columns(n, part{lanes: l.lanes()}) })
	}
	ifLeft(column, length("dst"), func() { columns(1, r.tail(length("dst"), l.lanes())) })
	end()
}

// wideDot takes 16 values a step, in as many float64 registers as they fill.
func (l level) wideDot() {
	r := l.begin("wideDot", "func(a, b []float32) (sum float64)")
	sums, x, y := r.many(16*8/l.bytes), r.one(), r.one()
	a, b, n, i := base("a"), base("b"), length("a"), counter()
	add := func(p part, j int) {
		VCVTPS2PD(p.operand(at(a, i, 4).Offset(j*l.bytes/2), x), x)
		VCVTPS2PD(p.operand(at(b, i, 4).Offset(j*l.bytes/2), y), y)
		VFMADD231PD(x, y, sums[j])
	}
	zero(sums...)
	whileFits(i, n, 16, func() {
		for j := range sums {
			add(part{lanes: l.lanes() / 2}, j)
		}
	})
	eachPart(i, n, r.tail(n, l.lanes()/2), func(p part) { add(p, 0) })
	for _, sum := range sums[1:] {
		VADDPD(sum, sums[0], sums[0])
	}
	l.fold(VADDPD, 8, sums[0], x)
	VMOVSD(sums[0].AsX(), address(Return("sum")))
	end()
}

func (l level) widen() {
	r := l.begin("widen", "func(dst []float64, v []float32)")
	x, dst, v, n, i := r.one(), base("dst"), base("v"), length("v"), counter()
	eachPart(i, n, r.tail(n, l.lanes()/2), func(p part) {
		VCVTPS2PD(p.operand(at(v, i, 4), x), x)
		VMOVUPS(x, at(dst, i, 8))
	})
	end()
}
